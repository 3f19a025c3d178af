#include "analysis/selection.h"

#include "analysis/null_spectrum.h"
#include "runtime/parallel.h"

namespace loadstone {

Index count_leading(const arma::vec& values, const arma::vec& bars) {
  Index count = 0;
  while (count < values.n_elem && values[count] > bars[count] * (1.0 + 1e-12)) ++count;
  return count;
}

Index count_above_average(const arma::vec& shares, Index among) {
  return count_leading(shares, arma::ones(shares.n_elem) / static_cast<double>(among));
}

arma::vec broken_stick(Index pieces) {
  arma::vec lengths(pieces);
  double sum = 0.0;
  for (Index j = pieces; j > 0; --j) {
    sum += 1.0 / static_cast<double>(j);
    lengths[j - 1] = sum / static_cast<double>(pieces);
  }
  return lengths;
}

// The threshold is lambda(beta) / sqrt(mu(beta)) times the median singular value, where mu is the
// median of the Marchenko-Pastur law.
Index count_above_noise(const arma::vec& sdev, double long_side) {
  const double beta = static_cast<double>(sdev.n_elem) / long_side;
  const double lambda = std::sqrt(
      2.0 * (beta + 1.0) + 8.0 * beta / (beta + 1.0 + std::sqrt((beta + 14.0) * beta + 1.0)));
  const double threshold = lambda / std::sqrt(white_spectrum(beta, 1)[0]) * arma::median(sdev);
  return arma::accu(sdev > std::max(threshold, 1e-12 * sdev[0]));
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
