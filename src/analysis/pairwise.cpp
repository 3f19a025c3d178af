#include "analysis/pairwise.h"

#include "data/data.h"
#include "data/holes.h"
#include "runtime/failure.h"

namespace loadstone {
namespace {

// z^power where z is observed and 0 where it is not, times a weight for each row.
class Observed final : public ColumnSource {
 public:
  Observed(const Data& data, int power, const std::vector<double>& weights)
      : data_(data), power_(power), weights_(weights) {}

  Index rows() const override { return data_.rows(); }
  Index cols() const override { return data_.cols(); }
  Segment segment(Index column, Range rows, double* scratch) const override {
    const Segment raw = data_.segment(column, rows, scratch);
    for (Index i = 0; i < rows.size; ++i) {
      const double z = raw[i];
      const double value = power_ == 0 ? 1.0 : (power_ == 1 ? z : z * z);
      scratch[i] =
          std::isnan(z) ? 0.0 : value * (weights_.empty() ? 1.0 : weights_[rows.first + i]);
    }
    return {scratch};
  }

 private:
  const Data& data_;
  int power_;
  const std::vector<double>& weights_;
};

// Entry (a, b) sums w z_a^i z_b^j over the rows that have both.
arma::mat joint_sums(const Data& data, int i, int j, const std::vector<double>& weights) {
  const std::vector<double> ones;
  return product(transposed(Observed(data, i, weights)), Observed(data, j, ones));
}

}  // namespace

Pairwise pairwise_covariance(const std::shared_ptr<const Table>& table,
                             const ScalingRequest& request, const std::vector<double>& weights) {
  const Holes holes(*table);
  const Moments moments =
      column_moments(FilledTable(table, holes, mean_fill(*table, holes, weights)), weights);
  const Scaling scaling = plan_scaling(moments, request);
  const Data data(*table, scaling);
  const bool correlate = request.scale && request.given_scale.empty();

  std::vector<double> squared_weights = weights;
  for (double& weight : squared_weights) weight *= weight;
  const arma::mat counts = joint_sums(data, 0, 0, weights);
  // That of cov.wt(), which is n - 1 for unit weights.
  const arma::mat divisors =
      counts - (weights.empty() ? counts : joint_sums(data, 0, 0, squared_weights)) / counts;
  arma::mat cross = joint_sums(data, 1, 1, weights);
  const arma::mat raw_squares = correlate ? joint_sums(data, 2, 0, weights) : arma::mat();
  arma::mat squares = raw_squares;
  if (scaling.removes_means) {
    const arma::mat sums = joint_sums(data, 1, 0, weights);
    cross -= sums % sums.t() / counts;
    if (correlate) squares -= arma::square(sums) / counts;
  }

  Pairwise result{arma::mat(arma::size(cross)), scaling.center, scaling.scale};
  for (Index b = 0; b < cross.n_cols; ++b) {
    for (Index a = 0; a <= b; ++a) {
      const bool varies = !correlate || (squares(a, b) > 1e-13 * raw_squares(a, b) &&
                                         squares(b, a) > 1e-13 * raw_squares(b, a));
      if (!(divisors(a, b) > 1e-12 * counts(a, b)) || !varies) throw Failure("pair", b, a);
      result.covariance(a, b) = result.covariance(b, a) =
          correlate ? cross(a, b) / std::sqrt(squares(a, b) * squares(b, a))
                    : cross(a, b) / divisors(a, b) * scaling.unit * scaling.unit;
    }
    if (correlate) result.scale[b] *= scaling.unit * std::sqrt(squares(b, b) / divisors(b, b));
  }
  return result;
}

}  // namespace loadstone
