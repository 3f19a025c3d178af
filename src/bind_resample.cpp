#include "analysis/bootstrap.h"
#include "analysis/groups.h"
#include "bridge_estimate.h"
#include "bridge_rotation.h"

using namespace loadstone;
using namespace loadstone::bridge;

namespace {

Analysis as_analysis(SEXP analysis) {
  return {as_spec(field(analysis, "spec")), as_rotation_spec(field(analysis, "rotation"))};
}

// `solution` is a result of pca_rotate().
Reference as_reference(SEXP solution, SEXP shares) {
  SEXP fit = field(solution, "pca");
  arma::mat unrotated = as_matrix(field(fit, "rotation"));
  const arma::vec sdev = as_matrix(field(fit, "sdev")).head_rows(unrotated.n_cols);
  unrotated.each_row() %= sdev.t();
  return {std::move(unrotated), as_matrix(field(solution, "rotmat")),
          as_matrix(field(solution, "loadings")), arma::square(sdev), as_matrix(shares)};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
SEXP core_bootstrap(SEXP table, SEXP analysis, SEXP solution, SEXP shares, int times, double level,
                    SEXP seed) {
  return run([&] {
    const Bootstrap found =
        bootstrap(as_table(table), as_analysis(analysis), as_reference(solution, shares),
                  {static_cast<Index>(times), level, as_seed(seed)});
    std::vector<Index> first;
    std::vector<Index> last;
    for (const Range run : found.runs) {
      first.push_back(run.first);
      last.push_back(run.end() - 1);
    }
    return named_list({{"loadings", to_r(found.loadings)},
                       {"eigenvalues", to_r(found.eigenvalues)},
                       {"shares", to_r(found.shares)},
                       {"first", to_r_positions(first)},
                       {"last", to_r_positions(last)},
                       {"degenerate", to_r(static_cast<double>(found.degenerate))}});
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_compare_groups(SEXP first, SEXP second, SEXP analysis, int times, SEXP seed) {
  return run([&] {
    const GroupTest test = compare_groups(as_table(first), as_table(second), as_analysis(analysis),
                                          static_cast<Index>(times), as_seed(seed));
    return named_list({{"congruences", to_r_vector(test.congruences)},
                       {"p_values", to_r_vector(test.p_values)},
                       {"degenerate", to_r(static_cast<double>(test.degenerate))}});
  });
}
