#pragma once

#include <vector>

#include "kernel/kernels.h"

namespace loadstone {

// The eigenproblem of diag(poles) + rho w w'. Its values are the roots of the secular equation
// 1 / rho + sum(w^2 / (poles - root)) = 0, and vector j is factors[j] weights / (poles - roots[j]).
struct SecularSolution {
  std::vector<Root> roots;
  // The w for which the computed roots are exact, which keeps the vectors orthogonal (Gu and
  // Eisenstat, 1994).
  std::vector<double> weights;
  std::vector<double> factors;
};

// For strictly increasing poles and a positive rho, the larger of order one, and a w of at most
// unit length with no negligible entry.
SecularSolution solve_secular(const std::vector<double>& poles, const std::vector<double>& w,
                              double rho);

// Only the lowest `count` roots, on the calling thread.
std::vector<Root> secular_roots(const std::vector<double>& poles, const std::vector<double>& w,
                                double rho, Index count);

}  // namespace loadstone
