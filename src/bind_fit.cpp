#include "bridge_estimate.h"
#include "estimate/distance.h"
#include "estimate/rank.h"
#include "linalg/lapack.h"
#include "solver/covariance.h"
#include "solver/plan.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

// Allocates in R's memory, and leaves the matrix in `object`.
Destination::Allocate in_r(Rcpp::RObject& object) {
  return [&object](Index rows, Index cols) {
    const Output output(rows, cols);
    object = output.object;
    return Held(output.view);
  };
}

Rcpp::RObject describe_columns(const Estimate& fit) {
  const Scaling& scaling = fit.scaling();
  arma::vec sdev = fit.components.values;
  for (double& value : sdev) value = scaling.sdev(value);
  std::vector<double> column_sd = scaling.norms;
  for (double& value : column_sd) value = scaling.sdev(value);
  return named_list({{"sdev", to_r_vector(sdev)},
                     {"center", to_r(scaling.center)},
                     {"scale", to_r_vector(scaling.scale)},
                     {"column_sd", to_r_vector(column_sd)},
                     {"total_variance", to_r(fit.total_variance())},
                     {"n", to_r(fit.prepared.size.count)},
                     {"n_effective", to_r(fit.prepared.size.effective())}});
}

Rcpp::RObject describe_notes(const Estimate& fit) {
  Fields fields;
  for (const Notes* const notes : {&fit.prepared.notes, &fit.components.notes}) {
    for (const auto& [name, values] : *notes)
      fields.emplace_back(name.c_str(), to_r_vector(values));
  }
  return named_list(fields);
}

Rcpp::RObject describe_model(const std::optional<RowModel>& model) {
  if (!model) return {};
  return named_list({{"vectors", to_r(model->vectors)},
                     {"noise_share", to_r_vector(model->noise_share)},
                     {"center", to_r_vector(model->center)},
                     {"scale", to_r_vector(model->scale)}});
}

// Nothing if the components span every row.
Rcpp::RObject describe_distances(const Estimate& fit) {
  const Components& found = fit.components;
  const bool spanned =
      found.rotation.cols == found.values.n_elem &&
      (fit.scored == fit.prepared.data || found.rotation.cols == found.rotation.rows);
  if (!fit.scored || (found.has_all_values && spanned)) return {};
  return to_r_vector(distances(*fit.scored, found.rotation, found.scores));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_estimate(SEXP table, SEXP spec, bool retx) {
  return run([&] {
    Rcpp::RObject rotation;
    Rcpp::RObject scores;
    const Estimate fit =
        estimate(as_table(table), as_spec(spec), {in_r(rotation), retx ? in_r(scores) : nullptr});
    const Completion completion = fit.prepared.completion();
    return named_list({{"distance", describe_distances(fit)},
                       {"fit", describe_columns(fit)},
                       {"rotation", rotation},
                       {"x", scores},
                       {"method", to_r(fit.components.method.c_str())},
                       {"has_all_values", Rf_ScalarLogical(fit.components.has_all_values ? 1 : 0)},
                       {"variables", to_r_positions(fit.variables)},
                       {"means", to_r_vector(fit.prepared.means)},
                       {"model", describe_model(completion.model)},
                       {"recodings", describe_recodings(completion.recodings)},
                       {"notes", describe_notes(fit)}});
  });
}

// Rough seconds for all the components, and whether the leading k are found faster.
// [[Rcpp::export(rng = false)]]
SEXP core_plan(SEXP table, int k, double patience) {
  return run([&] {
    const Table input = as_table(table);
    const auto data = make_data(input, identity_scaling(input.cols()));
    const bool leading = leading_is_faster(*data, static_cast<Index>(k), patience);
    return named_list({{"seconds", to_r(1e-9 * full_cost(*data))},
                       {"leading", Rf_ScalarLogical(leading ? 1 : 0)}});
  });
}

// `offsets` are the centres over the scales.
// [[Rcpp::export(rng = false)]]
SEXP core_rank(SEXP sdev, SEXP rotation, SEXP column_sd, SEXP offsets) {
  return run([&] {
    const Index rank = numerical_rank(as_matrix(sdev), as_operand(rotation), as_doubles(column_sd),
                                      as_doubles(offsets));
    return Rf_ScalarInteger(static_cast<int>(rank));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_count_to_share(SEXP shares, double share) {
  return run([&] {
    const Index count = count_to_share(arma::sqrt(as_matrix(shares)), 1.0, share);
    return Rf_ScalarInteger(static_cast<int>(count));
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_covariance(SEXP covariance, int rank) {
  return run([&] {
    const Eigen eigen = decompose_covariance(as_matrix(covariance), static_cast<Index>(rank));
    return named_list({{"values", to_r_vector(eigen.values)}, {"vectors", to_r(eigen.vectors)}});
  });
}

// [[Rcpp::export(rng = false)]]
int core_max_order() { return static_cast<int>(kMaxLapackOrder); }
