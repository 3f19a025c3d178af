#include "analysis/groups.h"

#include "analysis/congruence.h"
#include "analysis/replicates.h"
#include "estimate/imputation.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace loadstone {
namespace {

// Writes a group's rows as its own components meet them, but with their gaps.
void write_scaled_rows(const Table& group, const Spec& spec, const View& out) {
  const Estimate fit = estimate(group, spec);
  copy(*fit.data_of(group), out);
  const Holes holes(group);
  for (Index j = 0; j < out.cols; ++j) {
    out.scale_column(j, fit.scaling().unit);
    for (Index h = holes.starts[j]; h < holes.starts[j + 1]; ++h)
      out(holes.rows[h], j) = arma::datum::nan;
  }
}

// Rows from the model, as deviations from its centre.
arma::mat draw_rows(const RowModel& model, Index count, PrivateRandom& random) {
  arma::mat scores(count, model.vectors.n_cols);
  arma::mat rows = uninitialized(count, model.vectors.n_rows);
  scores.imbue([&] { return random.normal(); });
  rows.imbue([&] { return random.normal(); });
  scores.each_row() %= arma::sqrt(1.0 / model.noise_share - 1.0).t();
  multiply(scores, transposed(model.vectors), rows, Update::kAdd);
  rows.each_row() %= arma::rowvec(model.scale);
  return rows;
}

double nearest(const std::vector<double>& sorted, double value) {
  const auto above = std::lower_bound(sorted.begin(), sorted.end() - 1, value);
  return above != sorted.begin() && value - *(above - 1) < *above - value ? *(above - 1) : *above;
}

// Fills the gaps by a draw from a model of all the rows. For a row x and a draw d about zero,
// d + E(x - d | the values of x - d) is distributed as x given its values. Each gap then takes the
// nearest value that its variable has, which keeps categories and zeros.
void fill_by_draw(arma::mat& pool, const Holes& holes, Index k, std::uint64_t seed) {
  // The components just after the k-th decide how far those wander, so the model needs them too.
  constexpr Index kSpareComponents = 2;
  constexpr double kTolerance = 1e-3;
  const RowModel model = *Imputation({k + kSpareComponents, kTolerance})
                              .prepare(dense_table(pool), {})
                              .completion()
                              .model;
  PrivateRandom random(seed);
  const arma::mat draw = draw_rows(model, pool.n_rows, random);
  arma::mat difference = pool - draw;
  const std::vector<double> expected =
      expect_gaps(dense_table(difference), RowHoles(holes, pool.n_rows), model.own_scaling(), model,
                  GapSpread::kNone)
          .fill;
  parallel_for(pool.n_cols, [&](Index j) {
    std::vector<double> values;
    std::copy_if(pool.begin_col(j), pool.end_col(j), std::back_inserter(values),
                 [](double value) { return !std::isnan(value); });
    std::sort(values.begin(), values.end());
    for (Index h = holes.starts[j]; h < holes.starts[j + 1]; ++h)
      pool.at(holes.rows[h], j) = nearest(values, expected[h] + draw.at(holes.rows[h], j));
  });
}

// A group's places: the weights and the gaps of its rows.
class Places {
 public:
  explicit Places(const Table& group) : group_(group), holes_(group) {}

  Index size() const { return group_.rows(); }

  // With the rows in the order of the places or, given a generator, in any order.
  arma::mat loadings(const Table& pool, std::vector<Index> rows, const Spec& spec,
                     PrivateRandom* random) const {
    const bool alike = holes_.size() == 0 && !group_.is_weighted();
    for (Index i = 1; i < rows.size() && random != nullptr && !alike; ++i)
      std::swap(rows[i], rows[random->below(i + 1)]);
    const Table chosen = pool.select_rows(rows);
    if (holes_.size() == 0) return solve(chosen.weighted_like(group_), spec).loadings;
    arma::mat values = to_matrix(Data(chosen, identity_scaling(pool.cols())));
    for (Index j = 0; j < values.n_cols; ++j) {
      for (Index h = holes_.starts[j]; h < holes_.starts[j + 1]; ++h)
        values.at(holes_.rows[h], j) = arma::datum::nan;
    }
    return solve(dense_table(values).weighted_like(group_), spec).loadings;
  }

 private:
  const Table& group_;
  Holes holes_;
};

// For rows that are standardised already, as far as that does not depend on the split.
Spec for_pool(Spec spec) {
  ScalingRequest& request = spec.scaling;
  if (request.scale != Scale::kStandard || !request.given_scale.empty())
    request.scale = Scale::kNone;
  request.given_scale.clear();
  request.clip = HUGE_VAL;
  return spec;
}

}  // namespace

GroupTest compare_groups(const Table& first, const Table& second, const Analysis& analysis,
                         Index times, std::uint64_t seed) {
  const Index n = first.rows() + second.rows();
  const Index k = analysis.count();
  arma::mat values = uninitialized(n, first.cols());
  write_scaled_rows(first, analysis.spec, View(values).row_block({0, first.rows()}));
  write_scaled_rows(second, analysis.spec, View(values).row_block({first.rows(), second.rows()}));
  const Table pool = dense_table(values);
  if (const Holes holes(pool); holes.size() > 0 && times > 0) fill_by_draw(values, holes, k, seed);
  const Spec spec = for_pool(analysis.spec);
  const Places first_places(first);
  const Places second_places(second);

  // The first split is the observed one, and counts as one of the permutations.
  const arma::mat splits = replicate_all(2 * k + 1, times + 1, [&](Index i) -> arma::vec {
    PrivateRandom generator(seed + i);
    PrivateRandom* const random = i == 0 ? nullptr : &generator;
    // Each row joins the first group with the odds of the places that are left.
    std::vector<Index> some;
    std::vector<Index> others;
    for (Index row = 0; row < n; ++row) {
      const Index left = first_places.size() - some.size();
      ((i == 0 ? 0 : generator.below(n - row)) < left ? some : others).push_back(row);
    }
    const arma::mat a = analysis.rotated(first_places.loadings(pool, some, spec, random));
    const arma::mat b = second_places.loadings(pool, others, spec, random);
    const arma::vec matched = congruence(a, align_columns(analysis.rotated(b), a)).diag();
    const arma::vec turned = congruence(a, analysis.turned(b, a)).diag();
    return arma::join_cols(matched, turned, arma::vec{arma::mean(turned)});
  });
  if (std::isnan(splits.at(0, 0))) throw Failure("rotation");
  GroupTest test{splits.col(0), arma::vec(splits.n_rows), count_degenerate(splits)};
  for (Index i = 0; i < splits.n_rows; ++i) {
    const auto as_low = arma::accu(splits.row(i) <= test.congruences[i] + 1e-12);
    test.p_values[i] =
        times == 0 ? arma::datum::nan
                   : static_cast<double>(as_low) / static_cast<double>(times + 1 - test.degenerate);
  }
  return test;
}

}  // namespace loadstone
