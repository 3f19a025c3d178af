#include "bridge_estimate.h"

#include "estimate/imputation.h"
#include "estimate/ordinal.h"
#include "estimate/pairwise.h"
#include "estimate/rank_correlation.h"
#include "estimate/robust.h"
#include "estimate/sparse_solver.h"

namespace loadstone::bridge {
namespace {

std::string text(SEXP list, const char* name) { return Rcpp::as<std::string>(field(list, name)); }

ScalingRequest as_request(SEXP spec) {
  SEXP center = field(spec, "center");
  SEXP scale = field(spec, "scale");
  const auto given = [](SEXP value) {
    return as_doubles(TYPEOF(value) == REALSXP ? value : R_NilValue);
  };
  const auto is_true = [](SEXP value) {
    return TYPEOF(value) == LGLSXP && Rf_asLogical(value) == TRUE;
  };
  static const std::map<std::string, Constant> constants{
      {"fail", Constant::kFail}, {"drop", Constant::kDrop}, {"zero", Constant::kZero}};
  ScalingRequest request;
  request.center = is_true(center);
  if (is_true(scale)) request.scale = Scale::kStandard;
  if (TYPEOF(scale) == STRSXP) request.scale = Scale::kBinomial;
  request.constant = constants.at(text(spec, "constant"));
  request.clip = number(spec, "clip", HUGE_VAL);
  request.given_center = given(center);
  request.given_scale = given(scale);
  request.is_indicator = as_doubles(field(spec, "is_indicator"));
  return request;
}

// Each strategy is a list with its `name` and its settings, and takes a line here.
template <class Strategy>
using Makers = std::map<std::string, std::shared_ptr<const Strategy> (*)(SEXP)>;

template <class Made, class Strategy = Made, class... Settings>
std::shared_ptr<const Strategy> make(Settings... settings) {
  return std::make_shared<const Made>(std::move(settings)...);
}

std::shared_ptr<const Preparation> as_preparation(SEXP strategy) {
  static const Makers<Preparation> makers{
      {"given", [](SEXP) { return make<AsGiven, Preparation>(); }},
      {"mean", [](SEXP) { return make<MeanFilling, Preparation>(); }},
      {"pairwise", [](SEXP) { return make<Pairwise, Preparation>(); }},
      {"impute",
       [](SEXP s) {
         return make<Imputation, Preparation>(ImputationOptions{
             as_index(field(s, "k")), number(s, "tolerance", ImputationOptions{}.tolerance)});
       }},
      {"robust",
       [](SEXP s) {
         return make<Robust, Preparation>(
             as_preparation(field(s, "inner")),
             RobustOptions{as_index(field(s, "k")), Rf_asReal(field(s, "alpha"))});
       }},
      {"ranks",
       [](SEXP s) {
         return make<ByRank, Preparation>(mid_ranks, as_preparation(field(s, "inner")));
       }},
      {"normal_scores",
       [](SEXP s) {
         return make<ByRank, Preparation>(normal_means, as_preparation(field(s, "inner")));
       }},
      {"spearman", [](SEXP) { return make<PairwiseSpearman, Preparation>(); }},
      {"polychoric",
       [](SEXP s) {
         return make<Polychoric, Preparation>(Rf_asLogical(field(s, "gaps")) == TRUE);
       }},
  };
  return makers.at(text(strategy, "name"))(strategy);
}

std::shared_ptr<const Solver> as_solver(SEXP strategy) {
  static const Makers<Solver> makers{
      {"full", [](SEXP s) { return make<FullSolver, Solver>(as_route(text(s, "method"))); }},
      {"leading",
       [](SEXP s) {
         return make<LeadingSolver, Solver>(Rf_asReal(field(s, "precision")), text(s, "method"));
       }},
      {"sparse",
       [](SEXP s) {
         const std::vector<double> counts = as_doubles(field(s, "nonzero"));
         return make<SparseSolver, Solver>(std::vector<Index>(counts.begin(), counts.end()));
       }},
      {"faster",
       [](SEXP s) {
         return make<FasterSolver, Solver>(Rf_asReal(field(s, "precision")),
                                           Rf_asReal(field(s, "patience")));
       }},
  };
  return makers.at(text(strategy, "name"))(strategy);
}

}  // namespace

Summary as_summary(SEXP summary) {
  const double n = Rf_asReal(field(summary, "n"));
  Summary result{{n, number(summary, "weight", n), number(summary, "weight_squares", n)},
                 as_extended(field(summary, "center"), field(summary, "center_low")),
                 as_matrix(field(summary, "factor"))};
  if (result.means.size() != result.factor.n_cols || !(n >= 0.0)) throw Failure("corrupt");
  // Selecting or reordering columns in R leaves a factor that is no longer triangular.
  if (result.factor.n_rows < result.factor.n_cols) return result;
  if (result.factor.is_square() && result.factor.is_trimatu()) return result;
  return summarize(result.size, result.means, result.factor);
}

Rcpp::RObject describe_summary(const Summary& summary) {
  return named_list({{"n", to_r(summary.size.count)},
                     {"weight", to_r(summary.size.weight)},
                     {"weight_squares", to_r(summary.size.weight_squares)},
                     {"center", to_r(summary.means)},
                     {"factor", to_r(summary.factor)}});
}

Spec as_spec(SEXP spec) {
  const Keep all;
  SEXP rank = field(spec, "rank");
  return {as_request(spec),
          as_preparation(field(spec, "preparation")),
          as_solver(field(spec, "solver")),
          {Rf_isNull(rank) ? all.most : as_index(rank), number(spec, "tol", all.tol),
           number(spec, "threshold", all.share)}};
}

Scaling as_scaling(SEXP scaling) {
  Scaling result =
      fixed_scaling(as_extended(field(scaling, "center"), field(scaling, "center_low")),
                    as_doubles(field(scaling, "scale")));
  result.clip = number(scaling, "clip", HUGE_VAL);
  return result;
}

std::vector<Recoding> as_recodings(SEXP recodings) {
  std::vector<Recoding> result;
  for (R_xlen_t j = 0; j < Rf_xlength(recodings); ++j) {
    SEXP one = VECTOR_ELT(recodings, j);
    result.push_back({as_doubles(field(one, "from")), as_doubles(field(one, "to"))});
    if (result.back().from.size() != result.back().to.size()) throw Failure("altered");
  }
  return result;
}

Rcpp::RObject describe_recodings(const std::vector<Recoding>& recodings) {
  if (recodings.empty()) return {};
  Rcpp::List result(recodings.size());
  for (Index j = 0; j < recodings.size(); ++j) {
    result[static_cast<R_xlen_t>(j)] = named_list(
        {{"from", to_r_vector(recodings[j].from)}, {"to", to_r_vector(recodings[j].to)}});
  }
  return static_cast<SEXP>(result);
}

std::unique_ptr<const Data> as_new_rows(SEXP table, SEXP scaling) {
  Completion completion{as_doubles(field(table, "fill")), std::nullopt,
                        as_recodings(field(table, "recodings"))};
  if (SEXP model = field(table, "model"); !Rf_isNull(model)) {
    completion.model =
        RowModel{as_matrix(field(model, "vectors")), as_matrix(field(model, "noise_share")),
                 as_doubles(field(model, "center")), as_doubles(field(model, "scale"))};
  }
  Scaling fixed = as_scaling(scaling);
  const Table rows = completion.complete(as_table(table), fixed);
  return data_like(rows, std::move(fixed));
}

}  // namespace loadstone::bridge
