#include "analysis/null_spectrum.h"

#include "analysis/replicates.h"
#include "estimate/distributions.h"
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

// One more draw exceeds the i-th of n with probability 1 - i / (n + 1).
arma::vec line_of(const arma::mat& draws) {
  arma::vec line(draws.n_rows);
  for (Index i = 0; i < line.n_elem; ++i) {
    const std::vector<double> sorted = sorted_row(draws, i);
    const auto rank = static_cast<double>(ceil_div(19 * (sorted.size() + 1), 20));
    line[i] = sorted.empty() ? arma::datum::nan : value_at(sorted, rank - 1.0);
  }
  return line;
}

arma::mat shuffled(const Table& table, PrivateRandom& random) {
  arma::mat values = to_matrix(Data(table.weighted({}), identity_scaling(table.cols())));
  std::vector<Index> seen(table.rows());
  for (Index j = 0; j < values.n_cols; ++j) {
    checkpoint();
    double* const column = values.colptr(j);
    Index count = 0;
    for (Index i = 0; i < values.n_rows; ++i) {
      if (std::isnan(column[i])) continue;
      seen[count++] = i;
      std::swap(column[i], column[seen[random.below(count)]]);
    }
  }
  return values;
}

}  // namespace

arma::vec normal_line(const arma::vec& sd, double degrees, Index draws, std::uint64_t seed) {
  const auto rank = static_cast<Index>(std::min(degrees, static_cast<double>(sd.n_elem)));
  const double unit = sd.max();
  return line_of(replicate_all(rank, draws, [&](Index draw) -> arma::vec {
    PrivateRandom random(seed + draw);
    arma::mat r = draw_factor(rank, sd.n_elem, degrees, random);
    for (Index j = 0; j < r.n_cols; ++j)
      View(r).scale_column(j, sd[j] / unit / length(r.colptr(j), rank));
    const arma::vec values = symmetric_eigen(gram(transposed(r)), 0).values;
    return arma::sqrt(arma::clamp(values, 0.0, HUGE_VAL)) * unit;
  }));
}

arma::vec permuted_line(const Table& table, const Spec& spec, Index count, Index draws,
                        std::uint64_t seed) {
  return line_of(replicate_all(count, draws, [&](Index draw) -> arma::vec {
    PrivateRandom random(seed + draw);
    arma::mat values = shuffled(table, random);
    const Estimate fit = estimate(dense_table(values).weighted_like(table), spec);
    return arma::resize(fit.components.values, count, 1) * fit.scaling().sdev(1.0);
  }));
}

// The correlation of two independent variables has excess kurtosis k_a k_b / n, from theirs.
bool tails_matter(const Table& table) {
  constexpr double kMostExcess = 0.02;
  ScalingRequest request;
  request.scale = Scale::kStandard;
  request.constant = Constant::kZero;
  const Data data(table, plan_scaling(column_moments(table), request));
  const auto n = static_cast<double>(table.rows());
  arma::vec excess(table.cols(), arma::fill::zeros);
  parallel_pieces({0, table.cols()}, ceil_div(Index{1} << 16U, table.rows()), [&](Range columns) {
    const arma::mat squares = arma::square(to_matrix(Operand(data).column_block(columns)));
    for (Index j = 0; j < columns.size; ++j) {
      const double sum = arma::accu(squares.col(j));
      const double fourth = dot(squares.colptr(j), squares.colptr(j), table.rows());
      if (sum > 0.0) excess[columns.first + j] = n * fourth / (sum * sum) - 3.0 * (n - 1) / (n + 1);
    }
  });
  const double mean = arma::mean(excess);
  return mean > 0.0 && mean * mean > kMostExcess * n;
}

// With x = 1 + ratio + 2 sqrt(ratio) cos(angle), the density is sin(angle)^2 / x.
arma::vec white_spectrum(double ratio, Index count) {
  constexpr Index kSteps = 2000;
  const double step = kPi / kSteps;
  const auto value = [&](double angle) {
    return 1.0 + ratio + 2.0 * std::sqrt(ratio) * std::cos(angle);
  };
  std::vector<double> shares{0.0};
  for (Index i = 0; i < kSteps; ++i) {
    const double angle = (static_cast<double>(i) + 0.5) * step;
    shares.push_back(shares.back() + std::sin(angle) * std::sin(angle) / value(angle));
  }
  arma::vec spectrum(count);
  for (Index j = 0; j < count; ++j) {
    const double share =
        shares.back() * (static_cast<double>(j) + 0.5) / static_cast<double>(count);
    const auto above = std::upper_bound(shares.begin(), shares.end(), share);
    const double beyond = (*above - share) / (*above - *(above - 1));
    spectrum[j] = value((static_cast<double>(above - shares.begin()) - beyond) * step);
  }
  return spectrum;
}

}  // namespace loadstone
