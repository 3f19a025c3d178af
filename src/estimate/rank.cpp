#include "estimate/rank.h"

#include "runtime/failure.h"

namespace loadstone {

Index numerical_rank(const arma::vec& values, const Operand& rotation,
                     const std::vector<double>& spreads, const std::vector<double>& offsets) {
  // Data that went through a text file keep 15 digits.
  constexpr double kDataRounding = 1e-14;
  constexpr double kSolverRounding = 4e-15;
  const Index p = rotation.rows();
  if (spreads.size() != p || offsets.size() != p || values.n_elem < rotation.cols())
    throw Failure("altered");
  const double unit = binary_unit(values[0]);
  arma::vec inherited(p);
  for (Index j = rotation.cols(); j-- > 0;) {
    for (Index i = 0; i < p; ++i) {
      const double magnitude = spreads[i] > 0.0 ? spreads[i] + std::abs(offsets[i]) : 0.0;
      inherited[i] = *rotation.stored(i, j) * (magnitude / unit);
    }
    const double noise = kDataRounding * length(inherited.memptr(), p) * unit;
    if (values[j] > noise + kSolverRounding * values[0]) return j + 1;
  }
  return 0;
}

}  // namespace loadstone
