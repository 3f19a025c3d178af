#include "estimate/imputation.h"

#include "data/summary.h"
#include "estimate/extrapolation.h"
#include "estimate/restored.h"
#include "linalg/orthonormalize.h"
#include "linalg/svd.h"
#include "linalg/symmetric_eigen.h"
#include "runtime/parallel.h"
#include "solver/leading.h"

// In units of each variable's observed standard deviation, about its observed mean, a row is
// mean + W z + noise. The parameters are the columns of one matrix: the mean, the variance that W
// leaves over, and W.
namespace loadstone {
namespace {

constexpr Index kMean = 0;
constexpr Index kResidual = 1;
constexpr Index kLoadings = 2;
// The covariance of two gaps is of order 1 / p beside their variances. Past this it is left out.
constexpr Index kMaxJointWidth = 256;

// The E step.
struct Completed {
  RowModel model;
  arma::vec noise;
  std::vector<double> fill;
  Table table;
  arma::vec means;
  arma::vec variances;  // of the completed rows
  arma::vec lost;       // what the gaps add to those
  arma::mat joint;      // the same as a covariance matrix in units of the noise, if it is wanted
  std::shared_ptr<const Data> whitened;  // its cross-product is a covariance in those units
};

class FactorModel {
 public:
  FactorModel(const Table& table, ColumnMoments observed, const ImputationOptions& options,
              bool joint)
      : table_(table),
        holes_(table),
        by_row_(holes_, table.rows()),
        observed_(std::move(observed)),
        gap_shares_(table.cols(), arma::fill::zeros),
        sd_(table.cols(), arma::fill::zeros),
        inverse_sd_(sd_),
        varies_(sd_),
        precision_(0.01 * options.tolerance),
        joint_(joint) {
    for (Index j = 0; j < table.cols(); ++j) {
      if (!observed_.gap_weights.empty()) gap_shares_[j] = observed_.gap_weights[j] / weight();
      if (is_constant(observed_, j)) continue;
      sd_[j] = observed_.norms[j] / std::sqrt(weight() * (1.0 - gap_shares_[j]));
      inverse_sd_[j] = 1.0 / sd_[j];
      varies_[j] = 1.0;
    }
    k_ = std::min(options.count, std::max<Index>(std::min(table.rows() - 1, table.cols()), 2) - 1);
  }

  arma::mat start() const {
    arma::mat parameters(table_.cols(), kLoadings + k_, arma::fill::zeros);
    parameters.col(kResidual) = varies_;
    return parameters;
  }

  // Of the values, in standard deviations.
  double rounding() const {
    return 4.0 * kEpsilon *
           arma::max(arma::abs(arma::vec(observed_.rounded_means())) % inverse_sd_);
  }

  Completed expect(const arma::mat& parameters) const;
  arma::mat maximize(const Completed& rows, const arma::mat& previous) const;
  // The largest step of a filled value, in standard deviations.
  double largest_change(const std::vector<double>& before, const std::vector<double>& after) const;
  Prepared summarized(const Completed& rows, const ScalingRequest& request) const;
  Prepared restored(const Completed& rows, const ScalingRequest& request) const;

 private:
  double weight() const { return observed_.size.weight; }
  RowModel row_model(const arma::mat& parameters, const arma::vec& noise) const;
  ColumnMoments moments(const arma::vec& means, const arma::vec& variances) const;
  Eigen leading(const Completed& rows) const;

  const Table& table_;
  Holes holes_;
  RowHoles by_row_;
  ColumnMoments observed_;
  arma::vec gap_shares_;
  arma::vec sd_;  // zero for a constant
  arma::vec inverse_sd_;
  arma::vec varies_;
  double precision_;
  bool joint_;
  Index k_ = 1;
};

// In units of the noise the covariance is I + W W', with eigenvalues 1 + |W q|^2.
RowModel FactorModel::row_model(const arma::mat& parameters, const arma::vec& noise) const {
  arma::mat whitened = parameters.tail_cols(k_);
  whitened.each_col() /= arma::sqrt(noise);
  RowModel model{product(whitened, symmetric_eigen(gram(whitened)).vectors), arma::vec(k_)};
  for (Index c = 0; c < k_; ++c) {
    const double size = length(model.vectors.colptr(c), table_.cols());
    model.noise_share[c] = 1.0 / (1.0 + size * size);
    if (size > 0.0) model.vectors.col(c) /= size;
  }
  for (Index j = 0; j < table_.cols(); ++j) {
    model.center.push_back(observed_.means[j].plus(parameters.at(j, kMean) * sd_[j]).high);
    model.scale.push_back(sd_[j] * std::sqrt(noise[j]));
  }
  return model;
}

ColumnMoments FactorModel::moments(const arma::vec& means, const arma::vec& variances) const {
  ColumnMoments result{observed_.size, observed_.means, observed_.norms, {}};
  for (Index j = 0; j < table_.cols(); ++j) {
    if (sd_[j] == 0.0) continue;
    result.means[j] = observed_.means[j].plus(means[j] * sd_[j]);
    result.norms[j] = std::sqrt(variances[j] * weight()) * sd_[j];
  }
  return result;
}

Completed FactorModel::expect(const arma::mat& parameters) const {
  // Left alone, a variable can take a factor for itself: its noise creeps to zero and never
  // settles. A pull towards the average noise stops that.
  constexpr double kPull = 0.1;
  constexpr double kLeastNoise = 1e-12;
  const Index p = table_.cols();
  const arma::vec residual = arma::clamp(parameters.col(kResidual), 0.0, HUGE_VAL);
  const double average = arma::accu(residual) / std::max(arma::accu(varies_), 1.0);
  const arma::vec noise = (1.0 - kPull) * residual + (kPull * average + kLeastNoise);
  RowModel model = row_model(parameters, noise);
  Scaling scaling = model.own_scaling();
  Expectation gaps = expect_gaps(table_, by_row_, scaling, model,
                                 joint_ ? GapSpread::kCovariances : GapSpread::kVariances);
  gaps.spread /= weight();
  // The pull is for the weights of the variables: a gap's own noise is its variable's residual.
  const arma::vec diagonal = joint_ ? arma::vec(gaps.spread.diag()) : arma::vec(gaps.spread);
  const arma::vec common = arma::clamp(diagonal - gap_shares_, 0.0, HUGE_VAL);
  const arma::vec lost = varies_ % (noise % common + residual % gap_shares_);
  if (joint_) gaps.spread.diag() = lost / noise;

  arma::vec means(p, arma::fill::zeros);
  arma::vec variances = varies_ % (1.0 - gap_shares_);
  for (Index j = 0; j < p; ++j) {
    for (Index h = holes_.starts[j]; h < holes_.starts[j + 1]; ++h) {
      const double z = Extended{gaps.fill[h]}.minus(observed_.means[j]) * inverse_sd_[j];
      const double share = table_.weight(holes_.rows[h]) / weight();
      means[j] += share * z;
      variances[j] += share * z * z;
    }
    variances[j] -= means[j] * means[j];
    scaling.center[j] = observed_.means[j].plus(means[j] * sd_[j]);
    scaling.factor[j] /= std::sqrt(weight());
    scaling.norms.push_back(std::sqrt(variances[j] / noise[j]));
  }
  scaling.removes_means = true;
  const Table filled = table_.filled(holes_, gaps.fill);
  return {std::move(model),
          noise,
          std::move(gaps.fill),
          filled,
          means,
          variances,
          lost,
          std::move(gaps.spread),
          make_data(filled, std::move(scaling))};
}

// Of the expected covariance in units of the noise.
Eigen FactorModel::leading(const Completed& rows) const {
  const Index p = table_.cols();
  if (joint_) {
    arma::mat covariance(p, p);
    rows.whitened->gram(Side::kTall, covariance);
    Eigen eigen = symmetric_eigen(covariance + rows.joint, k_);
    eigen.values.resize(k_);
    return eigen;
  }
  Eigen eigen{{}, uninitialized(p, k_)};
  arma::mat scores = uninitialized(table_.rows(), k_);
  eigen.values =
      arma::square(find_leading(*rows.whitened, precision_, "auto", eigen.vectors, scores).values);
  const arma::vec added = rows.lost / rows.noise;
  for (Index c = 0; c < k_; ++c)
    eigen.values[c] += arma::accu(arma::square(eigen.vectors.col(c)) % added);
  return eigen;
}

// Given the noise, the most likely W is V sqrt(l - s), where s is the mean of the other
// eigenvalues (Tipping and Bishop, 1999).
arma::mat FactorModel::maximize(const Completed& rows, const arma::mat& previous) const {
  const Eigen eigen = leading(rows);
  const arma::vec variances = rows.variances + rows.lost;
  const arma::vec shares = noise_shares(eigen.values, arma::accu(variances / rows.noise),
                                        static_cast<Index>(arma::accu(varies_)));
  arma::mat loadings = eigen.vectors.each_col() % (varies_ % arma::sqrt(rows.noise));
  for (Index c = 0; c < k_; ++c)
    loadings.col(c) *= std::sqrt(std::max(eigen.values[c], 0.0) * (1.0 - shares[c]));
  // Only W W' counts. Turned to face the last W, the steps are smooth enough to extrapolate.
  const Svd turn = thin_svd(product(transposed(loadings), arma::mat(previous.tail_cols(k_))));
  return arma::join_rows(rows.means, variances - arma::sum(arma::square(loadings), 1),
                         product(loadings, product(turn.left, transposed(turn.right))));
}

double FactorModel::largest_change(const std::vector<double>& before,
                                   const std::vector<double>& after) const {
  double largest = 0.0;
  for (Index j = 0; j < table_.cols(); ++j) {
    for (Index h = holes_.starts[j]; h < holes_.starts[j + 1]; ++h) {
      largest = std::max(largest, std::abs(after[h] - before[h]) * inverse_sd_[j]);
    }
  }
  return largest;
}

Prepared FactorModel::summarized(const Completed& rows, const ScalingRequest& request) const {
  const Summary completed = summarize(rows.table);
  arma::mat gaps = semidefinite_factor(rows.joint, column_lengths(rows.joint));
  for (Index j = 0; j < gaps.n_cols; ++j)
    gaps.col(j) *= rows.model.scale[j] * std::sqrt(completed.size.divisor());
  const auto summary = std::make_shared<const Summary>(
      summarize(completed.size, completed.means, arma::join_cols(completed.factor, gaps)));
  return AsGiven().prepare(Table(summary_storage(summary)), request);
}

Prepared FactorModel::restored(const Completed& rows, const ScalingRequest& request) const {
  const double divisor = observed_.size.divisor();
  const ColumnMoments whole = moments(rows.means, rows.variances + rows.lost * divisor / weight());
  Scaling scaling = plan_scaling(whole, request);
  const arma::vec lost = rows.lost % arma::square(sd_ % arma::vec(scaling.factor)) * divisor;
  for (Index j = 0; j < lost.n_elem && !scaling.clips(); ++j)
    scaling.norms[j] = std::sqrt(std::max(scaling.norms[j] * scaling.norms[j] - lost[j], 0.0));
  arma::mat scores = uninitialized(table_.rows(), k_);
  rows.whitened->multiply(Side::kTall, rows.model.vectors, scores);
  Prepared result{restore_noise(make_data(rows.table, std::move(scaling)), scores, lost),
                  whole.size, whole.rounded_means()};
  result.alters_rows = true;
  return result;
}

}  // namespace

Prepared Imputation::prepare(const Table& table, const ScalingRequest& request) const {
  constexpr Index kMaxIterations = 10000;
  // Where noise is nearly absent, the rows' systems amplify rounding, and the values only jitter.
  constexpr Index kPatience = 300;
  const ColumnMoments observed = checked_observed_moments(table);
  const bool complete = observed.gap_weights.empty();
  // This fails at once on what cannot be scaled.
  const bool clips = plan_scaling(observed, request).clips();
  const bool joint = !clips && table.cols() <= kMaxJointWidth &&
                     static_cast<double>(table.cols()) <= observed.size.count;
  const FactorModel model(table, observed, options_, joint);
  const double rounding = model.rounding();
  arma::mat parameters = model.start();
  Extrapolation extrapolation;
  std::vector<double> before;
  arma::vec noise;
  for (Index iteration = 1; iteration <= kMaxIterations; ++iteration) {
    checkpoint();
    Completed rows = model.expect(parameters);
    const double change = iteration == 1 ? HUGE_VAL
                                         : std::max(model.largest_change(before, rows.fill),
                                                    arma::abs(rows.noise - noise).max());
    const double jitter = iteration > kPatience ? kEpsilon / rows.model.noise_share.min() : 0.0;
    if (change <= options_.tolerance + rounding + jitter) {
      Prepared result = complete ? prepare_moments(table, observed, request)
                        : joint  ? model.summarized(rows, request)
                                 : model.restored(rows, request);
      result.completion = [fitted = std::move(rows.model)] { return Completion{{}, fitted}; };
      result.notes = {{"iterations", {static_cast<double>(iteration)}},
                      {"change", {change}},
                      {"cells", std::move(rows.fill)}};
      return result;
    }
    parameters = extrapolation.next(parameters, model.maximize(rows, parameters));
    before = std::move(rows.fill);
    noise = rows.noise;
  }
  throw Failure("imputation");
}

}  // namespace loadstone
