#include "estimate/sparse_loadings.h"

#include "linalg/symmetric_eigen.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"
#include "solver/krylov.h"
#include "solver/signs.h"

// The adjusted variance of a further component v is v'Rv, where R is the cross-product of what the
// earlier scores leave of the data (Mackey, 2009). The truncated power method (Yuan and Zhang,
// 2013) climbs it from several starts, and exchanges of single variables finish the best.
namespace loadstone {
namespace {

constexpr Index kEigenvectorStarts = 3;

// R = S - D D', with a column of D for each earlier component.
SymmetricOperator deflated(const SymmetricOperator& s, const arma::mat& d) {
  if (d.n_cols == 0) return s;
  return {s.order, s.width, s.cost, [s, d](const View& in, const View& out) {
            s.apply(in, out);
            multiply(d, product(transposed(d), in), out, Update::kSubtract);
          }};
}

CrossProduct deflated(const CrossProduct& s, const arma::mat& d) {
  return {deflated(s.whole, d), s.diagonal - arma::sum(arma::square(d), 1),
          [&s, d](const arma::uvec& chosen) { return deflated(s.among(chosen), d.rows(chosen)); }};
}

arma::mat eigenvectors(const SymmetricOperator& c, Index count, double precision, double trace) {
  constexpr Index kMaxSteps = 20000;
  auto vectors = leading_eigenvectors(c, count, {precision, trace, kMaxSteps, true});
  if (!vectors) throw Failure("precision");
  return *std::move(vectors);
}

// The positions of the `count` largest magnitudes, in order of position. They are compared in
// single precision, so that ties, as on a correlation's diagonal, go to the first and not by
// rounding.
arma::uvec largest(const arma::vec& values, Index count) {
  const double top = std::max(arma::abs(values).max(), std::numeric_limits<double>::min());
  const auto sizes = arma::conv_to<std::vector<float>>::from(arma::vec(arma::abs(values) / top));
  std::vector<float> ranked = sizes;
  const auto last = ranked.begin() + static_cast<std::ptrdiff_t>(count - 1);
  std::nth_element(ranked.begin(), last, ranked.end(), std::greater<>());
  auto ties = std::count(ranked.begin(), last + 1, *last);
  arma::uvec positions(count);
  for (Index i = 0, found = 0; found < count; ++i) {
    if (sizes[i] > *last || (sizes[i] == *last && ties-- > 0)) positions[found++] = i;
  }
  return positions;
}

void truncate(arma::mat& vectors, Index count) {
  parallel_pieces({0, vectors.n_cols}, ceil_div(4096, vectors.n_rows), [&](Range cols) {
    for (Index j = cols.first; j < cols.end(); ++j) {
      arma::vec column = vectors.unsafe_col(j);
      const arma::uvec support = largest(column, count);
      const arma::vec kept = column(support);
      const double norm = length(kept.memptr(), count);
      column.zeros();
      if (norm > 0.0) column(support) = kept / norm;
    }
  });
}

// Leading eigenvectors of R within the span of `leading`; the variances; and single variables,
// those with the most variance in all and in that span. Few variables are all tried.
arma::mat starts(const CrossProduct& r, const arma::mat& leading) {
  constexpr Index kFewVariables = 64;
  constexpr Index kVariableStarts = 6;
  const Index p = r.whole.order;
  const arma::mat mapped = images(r.whole, leading);
  const Index count = std::min<Index>(kEigenvectorStarts, leading.n_cols);
  const Eigen ritz = symmetric_eigen(product(transposed(leading), mapped), count);
  const arma::mat vectors = product(mapped, ritz.vectors);
  const arma::uvec variables =
      p <= kFewVariables ? arma::regspace<arma::uvec>(0, p - 1)
                         : arma::uvec(arma::join_cols(
                               largest(r.diagonal, kVariableStarts),
                               largest(arma::sum(arma::square(vectors), 1), kVariableStarts)));
  arma::mat single(p, variables.n_elem, arma::fill::zeros);
  for (Index j = 0; j < variables.n_elem; ++j) single(variables[j], j) = 1.0;
  return arma::join_rows(vectors, r.diagonal, single);
}

// Repeats v <- truncate(R v), which never lowers v'Rv, and returns the `survivors` best.
arma::mat climb(const CrossProduct& r, arma::mat vectors, Index nonzero, Index max_steps,
                Index survivors) {
  constexpr double kLeastGain = 1e-3;
  arma::vec before(vectors.n_cols, arma::fill::zeros);
  for (Index step = 1;; ++step) {
    truncate(vectors, nonzero);
    arma::mat mapped = images(r.whole, vectors);
    const arma::vec values = arma::sum(vectors % mapped, 0).t();
    if (step == max_steps || arma::all(values - before <= kLeastGain * values.max()))
      return vectors.cols(largest(values, std::min<Index>(survivors, values.n_elem)));
    before = values;
    vectors = std::move(mapped);
  }
}

struct Component {
  arma::uvec support;
  arma::vec vector;
  arma::vec image;  // R v
  double value;     // v'Rv
};

Component best_on(const CrossProduct& r, const arma::uvec& support, double trace) {
  constexpr double kPrecision = 1e-12;
  arma::vec vector(r.whole.order, arma::fill::zeros);
  vector(support) = eigenvectors(r.among(support), 1, kPrecision, trace);
  const arma::vec image = images(r.whole, vector);
  return {support, vector, image, dot(vector.memptr(), image.memptr(), vector.n_elem)};
}

// The support after the most promising exchange of a small loading i for a variable j outside.
// With u the rest of the vector, the value is at least the larger eigenvalue of R on (u, e_j).
arma::uvec exchanged(const CrossProduct& r, const Component& now) {
  const arma::vec sizes = arma::abs(now.vector(now.support));
  const arma::uvec leaving = largest(2.0 - sizes, std::min<Index>(kBlockWidth, sizes.n_elem));
  arma::mat rests = arma::repmat(now.vector, 1, leaving.n_elem);
  for (Index i = 0; i < leaving.n_elem; ++i) rests(now.support[leaving[i]], i) = 0.0;
  truncate(rests, now.support.n_elem);
  const arma::mat mapped = images(r.whole, rests);
  arma::mat bounds(arma::size(mapped));
  for (Index i = 0; i < leaving.n_elem; ++i) {
    const double rest = dot(rests.colptr(i), mapped.colptr(i), rests.n_rows);
    const arma::vec half_gaps = 0.5 * (r.diagonal - rest);
    bounds.col(i) =
        rest + half_gaps + arma::sqrt(arma::square(half_gaps) + arma::square(mapped.col(i)));
  }
  bounds.rows(now.support).zeros();
  const Index best = largest(arma::vectorise(bounds), 1)[0];
  arma::uvec support = now.support;
  if (bounds[best] > 0.0) support[leaving[best / bounds.n_rows]] = best % bounds.n_rows;
  return support;
}

Component next_component(const CrossProduct& r, const arma::mat& leading, Index nonzero,
                         double trace) {
  constexpr double kLeastGain = 1e-4;
  constexpr Index kFirstSteps = 4;
  constexpr Index kLaterSteps = 25;
  const arma::mat promising = climb(r, starts(r, leading), nonzero, kFirstSteps, kBlockWidth);
  const arma::vec start = climb(r, promising, nonzero, kLaterSteps, 1);
  Component now = best_on(r, largest(start, nonzero), trace);
  const auto improves = [&](const arma::uvec& support) {
    if (arma::all(support == now.support)) return false;
    Component next = best_on(r, support, trace);
    if (next.value <= now.value + kLeastGain * std::abs(now.value)) return false;
    now = std::move(next);
    return true;
  };
  while (improves(largest(now.image, nonzero)) || improves(arma::sort(exchanged(r, now)))) continue;
  return now;
}

}  // namespace

AdjustedComponents sparse_loadings(const CrossProduct& s, const std::vector<Index>& nonzero) {
  constexpr double kStartPrecision = 1e-3;
  constexpr double kRounding = 1e-12;
  const Index p = s.whole.order;
  const Index k = nonzero.size();
  const double trace = arma::accu(s.diagonal);
  const arma::mat leading =
      eigenvectors(s.whole, std::min(p, k + kEigenvectorStarts - 1), kStartPrecision, trace);
  arma::mat rotation(p, k);
  arma::mat explained(p, k);
  for (Index j = 0; j < k; ++j) {
    report_progress(j, k);
    const Component found =
        next_component(deflated(s, explained.head_cols(j)), leading, nonzero[j], trace);
    if (!(found.value > kRounding * arma::accu(arma::square(found.vector) % s.diagonal)))
      throw Failure("variance_exhausted", j);
    rotation.col(j) = found.vector;
    explained.col(j) = found.image / std::sqrt(found.value);
  }
  AdjustedComponents result = raise_adjusted_variance(s, std::move(rotation));
  if (std::equal(nonzero.begin() + 1, nonzero.end(), nonzero.begin()))
    result = most_variance_first(s, result.rotation);
  fix_signs(result.rotation);
  return result;
}

}  // namespace loadstone
