#include "estimate/pairwise.h"

#include "estimate/indefinite.h"
#include "solver/spectrum.h"

namespace loadstone {
namespace {

// z^power where z is observed and 0 where it is not, times a weight for each row.
class Observed final : public ColumnSource {
 public:
  Observed(const Data& data, int power, const std::vector<double>& weights)
      : data_(data), power_(power), weights_(weights) {}

  Index rows() const override { return data_.rows(); }
  Index cols() const override { return data_.cols(); }
  bool is_transposed() const override { return data_.is_transposed(); }
  Segment segment(Index column, Range rows, double* scratch) const override {
    const Segment raw = data_.segment(column, rows, scratch);
    const bool across = is_transposed();
    for (Index i = 0; i < rows.size; ++i) {
      const double z = raw[i];
      const double value = power_ == 0 ? 1.0 : (power_ == 1 ? z : z * z);
      scratch[i] =
          std::isnan(z)
              ? 0.0
              : value * (weights_.empty() ? 1.0 : weights_[across ? column : rows.first + i]);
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

Covariance pairwise_covariance(const Table& table, const Scaling& scaling, bool correlate) {
  const Data data(table.weighted({}), scaling);
  const std::vector<double> weights = table.is_weighted() ? table.weights() : std::vector<double>();
  std::vector<double> squared_weights = weights;
  for (Index i = 0; i < weights.size(); ++i) squared_weights[i] *= weights[i] / table.copies(i);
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

  Covariance result{arma::mat(arma::size(cross), arma::fill::zeros), scaling.scale};
  for (Index b = 0; b < cross.n_cols; ++b) {
    if (scaling.factor[b] == 0.0) continue;
    for (Index a = 0; a <= b; ++a) {
      if (scaling.factor[a] == 0.0) continue;
      const bool varies = !correlate || (squares(a, b) > 1e-13 * raw_squares(a, b) &&
                                         squares(b, a) > 1e-13 * raw_squares(b, a));
      if (!(divisors(a, b) > 1e-12 * counts(a, b)) || !varies) throw Failure("pair", b, a);
      result.matrix(a, b) = result.matrix(b, a) =
          correlate ? cross(a, b) / std::sqrt(squares(a, b) * squares(b, a))
                    : cross(a, b) / divisors(a, b) * scaling.unit * scaling.unit;
    }
    if (correlate) result.scale[b] *= scaling.unit * std::sqrt(squares(b, b) / divisors(b, b));
  }
  return result;
}

}  // namespace

Prepared Pairwise::prepare(const Table& table, const ScalingRequest& request) const {
  const ColumnMoments moments = checked_observed_moments(table);
  if (moments.gap_weights.empty()) {
    Prepared result = prepare_moments(table, moments, request);
    result.completion = [data = result.data] {
      const Spectrum all = decompose(*data);
      return regress_on_row(leading_rotation(*data, all, all.values.n_elem),
                            arma::square(all.values));
    };
    return result;
  }
  const Scaling scaling = plan_scaling(moments, request);
  const bool correlate = request.scale == Scale::kStandard && request.given_scale.empty();
  return prepare_indefinite(pairwise_covariance(table, scaling, correlate), moments, scaling);
}

}  // namespace loadstone
