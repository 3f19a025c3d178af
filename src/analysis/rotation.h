#pragma once

#include <optional>
#include <string>

#include "linalg/matrix.h"

// A rotation is a matrix T: the loadings A become A T, and scores Z of unit
// variance become Z T^-T. Everything here may be called from any thread.
namespace loadstone {

struct RotationSpec {
  std::string method = "none";
  bool normalize = true;  // rows count equally whatever their length (Kaiser)

  bool oblique = false;        // procrustes
  double gamma = 0.0;          // oblimin
  double kappa = 0.0;          // cfT and cfQ
  double delta = 0.01;         // geomin
  std::optional<Index> zeros;  // simplimax; by default, one for each variable

  // For the methods that use gradient projection.
  std::optional<double> tolerance;
  std::optional<Index> max_iterations;
  arma::mat start;  // the first axes, in place of the default starts
  Index random_starts = 0;
};

bool is_oblique(const RotationSpec& spec);

// The T that makes `loadings` T simple, its columns ordered by variance and signed
// by the sign rule. The identity for "none" and "procrustes". Throws if unconverged.
arma::mat find_rotation(const arma::mat& loadings, const RotationSpec& spec);

// The T that brings `loadings` T closest to `target`; oblique if the spec is.
arma::mat target_rotation(const arma::mat& loadings, const arma::mat& target,
                          const RotationSpec& spec);

// Whether an oblique rotation of `loadings` gives `target` to about two decimals,
// and no orthogonal one does.
bool is_oblique_image(const arma::mat& loadings, const arma::mat& target);

// The correlations of the rotated components, (T'T)^-1. Exactly I if T is orthogonal.
arma::mat component_correlations(const arma::mat& t);

// The same for the pattern of a maximum-likelihood factor analysis.
arma::mat factor_correlations(const arma::mat& pattern, const arma::mat& correlation,
                              const arma::vec& uniquenesses);

// The variance of each component, diag(Phi L'L). These add up to that of the
// unrotated components also if the rotation is oblique.
arma::vec pattern_variances(const arma::mat& pattern, const arma::mat& phi);

// The columns of `loadings` in the order and with the signs that fit `target` best.
arma::mat align_columns(const arma::mat& loadings, const arma::mat& target);

}  // namespace loadstone
