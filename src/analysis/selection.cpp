#include "analysis/selection.h"

#include "linalg/symmetric_eigen.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace loadstone {
namespace {

// Bartlett: the R in the QR of a normal matrix has independent entries, chi on
// the diagonal and normal above it. Drawing it takes no time in the sample size.
arma::mat draw_factor(Index rows, Index cols, double degrees, PrivateRandom& random) {
  arma::mat r(rows, cols, arma::fill::zeros);
  for (Index j = 0; j < cols; ++j) {
    for (Index i = 0; i < std::min(j, rows); ++i) r.at(i, j) = random.normal();
    if (j < rows) r.at(j, j) = std::sqrt(random.chi_squared(degrees - static_cast<double>(j)));
  }
  return r;
}

}  // namespace

arma::mat null_eigenvalues(const arma::vec& sd, double degrees, bool standardize, Index draws,
                           std::uint64_t seed) {
  const auto rank = static_cast<Index>(std::min(degrees, static_cast<double>(sd.n_elem)));
  arma::mat values(rank, draws, arma::fill::none);
  parallel_for(draws, [&](Index draw) {
    report_progress(draw, draws);
    PrivateRandom random(seed + draw);
    arma::mat r = draw_factor(rank, sd.n_elem, degrees, random);
    for (Index j = 0; j < r.n_cols; ++j) {
      View(r).scale_column(j,
                           sd[j] / (standardize ? length(r.colptr(j), rank) : std::sqrt(degrees)));
    }
    values.col(draw) = symmetric_eigen(gram(transposed(r)), 0).values;
  });
  return values;
}

arma::vec mean_partial_correlations(const arma::mat& loadings) {
  const Index p = loadings.n_rows;
  const Kernels& simd = kernels();
  const arma::vec variances = arma::sum(arma::square(loadings), 1);
  // Building the partial covariance up from the last component subtracts nothing.
  arma::mat negated(p, p, arma::fill::zeros);
  arma::vec left(p, arma::fill::zeros);
  arma::vec column_sums(p);
  arma::vec means(loadings.n_cols);
  for (Index k = loadings.n_cols; k-- > 0;) {
    const double* const component = loadings.colptr(k);
    left += arma::square(loadings.col(k));
    const arma::vec precisions = 1.0 / left;
    parallel_pieces({0, p}, 128, [&](Range cols) {
      for (Index j = cols.first; j < cols.end(); ++j) {
        simd.subtract_product(component, 0, j, 1, component + j, negated.colptr(j));
        const Segment above{negated.colptr(j)};
        PowerSums sums;
        simd.power_sums(&above, precisions.memptr(), j, &sums);
        column_sums[j] = sums.square * precisions[j];
      }
    });
    const bool defined = arma::all(left > 1e-20 * variances);
    means[k] = defined ? 2.0 * arma::accu(column_sums) / static_cast<double>(p * (p - 1))
                       : arma::datum::nan;
  }
  return means;
}

}  // namespace loadstone
