#include "solver/spectrum.h"

#include "linalg/computed_columns.h"
#include "linalg/householder.h"
#include "linalg/lapack.h"
#include "linalg/orthonormalize.h"
#include "linalg/svd.h"
#include "solver/eigen_route.h"
#include "solver/signs.h"

namespace loadstone {
namespace {

// The SVD of A is that of the R in A = QR.
Spectrum by_svd(const Data& data, Side side) {
  Svd svd = thin_svd(triangular_factor(data.oriented(side)));
  return {side, Route::kSvd, std::move(svd.values), std::move(svd.right)};
}

// Centring takes one from the rank that n rows can have.
Index highest_rank(const Data& data) {
  return std::min(data.rows() - (data.scaling().removes_means ? 1 : 0), data.cols());
}

Spectrum by_eigen(const Data& data, Index wanted, Index vectors) {
  // For data that are barely wide, X'X costs less than making X'U orthonormal.
  const bool nearly_tall = 4 * data.cols() <= 5 * data.rows() && data.cols() <= kMaxLapackOrder;
  const Index count = std::min(data.rows(), data.cols());
  // The eigenvectors of values that must be zero are as good as the others are.
  Spectrum spectrum =
      decompose_by_eigen(data, nearly_tall ? Side::kTall : Side::kWide,
                         std::min(wanted, highest_rank(data)), std::min(vectors, count));
  spectrum.values = arma::vec(spectrum.values.begin(), count);
  return spectrum;
}

// For wide data, v_j = X'u_j / s_j. Dividing by a small s_j magnifies rounding
// errors, and by a zero gives nothing, so those columns are orthonormalised.
void write_wide_rotation(const Data& data, const Spectrum& spectrum, const View& rotation) {
  constexpr double kNullShare = 2e-14;
  constexpr double kSafeShare = 0.1;
  constexpr double kPermittedLoss = 2e-13;
  const Index nonnull = count_kept(spectrum.values, rotation.cols, kNullShare);
  const Index safe = count_kept(spectrum.values, rotation.cols, kSafeShare);
  arma::mat weights = to_matrix(Operand(spectrum.vectors).column_block({0, nonnull}));
  for (Index j = 0; j < nonnull; ++j)
    scale_vector(weights.colptr(j), weights.n_rows, 1.0 / spectrum.values[j]);
  const View computed = rotation.column_block({0, nonnull});
  data.multiply(Side::kWide, weights, computed);
  rotation.column_block({nonnull, rotation.cols - nonnull}).fill(0.0);
  const bool sound = safe == nonnull || orthogonality_loss(computed) <= kPermittedLoss;
  orthonormalize(rotation, sound ? nonnull : safe);
}

}  // namespace

Route as_route(const std::string& name) {
  if (name == "auto") return Route::kAuto;
  return name == "svd" ? Route::kSvd : Route::kEigen;
}

const char* route_name(Route route) { return route == Route::kSvd ? "svd" : "eigen"; }

Index count_kept(const arma::vec& values, Index limit, double share) {
  Index count = 0;
  while (count < limit && (share < 0.0 || values[count] > share * values[0])) ++count;
  return count;
}

Spectrum decompose(const Data& data, Route route, Index wanted, Index vectors) {
  Spectrum spectrum =
      route == Route::kSvd ? by_svd(data, data.short_side()) : by_eigen(data, wanted, vectors);
  if (highest_rank(data) < spectrum.values.n_elem) spectrum.values.back() = 0.0;
  return spectrum;
}

void write_components(const Data& data, const Spectrum& spectrum, const View& rotation,
                      const View& scores) {
  const Operand leading = Operand(spectrum.vectors).column_block({0, rotation.cols});
  const double unit = data.scaling().unit;
  if (spectrum.side == Side::kTall) {
    copy(leading, rotation);
    fix_signs(rotation);
    if (scores.rows == 0) return;
    const ComputedColumns weights(rotation.rows, rotation.cols, [&](Index j, Range rows, double*) {
      return Segment{&rotation(rows.first, j), 0.0, unit};
    });
    data.multiply(Side::kTall, weights, scores);
    return;
  }
  write_wide_rotation(data, spectrum, rotation);
  if (scores.rows > 0) {
    copy(leading, scores);
    for (Index j = 0; j < scores.cols; ++j)
      scale_vector(scores.column(j), scores.rows, spectrum.values[j] * unit);
  }
  fix_signs(rotation, scores);
}

arma::mat leading_rotation(const Data& data, const Spectrum& spectrum, Index k) {
  arma::mat rotation = uninitialized(data.cols(), k);
  write_components(data, spectrum, rotation);
  return rotation;
}

}  // namespace loadstone
