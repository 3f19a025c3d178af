#include "solver/spectrum.h"

#include "linalg/householder.h"
#include "linalg/orthonormalize.h"
#include "linalg/svd.h"
#include "linalg/symmetric_eigen.h"
#include "solver/refine.h"
#include "solver/signs.h"

namespace loadstone {
namespace {

// The SVD of A is that of the R in A = QR.
Spectrum by_svd(const Data& data, Side side) {
  Svd svd = thin_svd(triangular_factor(data.oriented(side)));
  return {side, Route::kSvd, std::move(svd.values), std::move(svd.right)};
}

// Centring leaves n rows with rank n - 1 at most: the last value is exactly zero.
bool ends_in_null(const Data& data) {
  return data.scaling().removes_means && data.rows() <= data.cols();
}

Spectrum by_eigen(const Data& data, Side side, Index wanted) {
  const Operand a = data.oriented(side);
  arma::mat g = uninitialized(a.cols(), a.cols());
  const double entry_error = data.gram(side, g);
  Eigen eigen = symmetric_eigen(std::move(g));
  const Index resolved = count_resolved(eigen.values, entry_error);
  Spectrum spectrum{side, Route::kEigen, arma::sqrt(arma::abs(eigen.values)),
                    std::move(eigen.vectors)};
  // The eigenvector of a lone zero is as good as the others are.
  const Index known_nulls = ends_in_null(data) ? 1 : 0;
  if (resolved > 0 && resolved < std::min(wanted, a.cols() - known_nulls))
    refine(a, resolved, spectrum);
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
  arma::mat weights = spectrum.vectors.head_cols(nonnull);
  for (Index j = 0; j < nonnull; ++j) View(weights).scale_column(j, 1.0 / spectrum.values[j]);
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

Spectrum decompose(const Data& data, Route route, Index wanted) {
  // The refined eigen route is the faster at every size and condition measured.
  const Side side = data.short_side();
  Spectrum spectrum = route == Route::kSvd ? by_svd(data, side) : by_eigen(data, side, wanted);
  if (ends_in_null(data)) spectrum.values.back() = 0.0;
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
    arma::mat weights = to_matrix(rotation);
    weights *= unit;
    data.multiply(Side::kTall, weights, scores);
    return;
  }
  write_wide_rotation(data, spectrum, rotation);
  if (scores.rows > 0) {
    copy(leading, scores);
    for (Index j = 0; j < scores.cols; ++j) scores.scale_column(j, spectrum.values[j] * unit);
  }
  fix_signs(rotation, scores);
}

arma::mat leading_rotation(const Data& data, const Spectrum& spectrum, Index k) {
  arma::mat rotation = uninitialized(data.cols(), k);
  write_components(data, spectrum, rotation);
  return rotation;
}

}  // namespace loadstone
