#include "analysis/cross_validation.h"

#include <atomic>

#include "analysis/regression.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// The prediction from k components is mean + sum_(j < k) z_j effects_j, where
// z = (t - center) basis are scores that are orthogonal in the training rows.
struct Predictor {
  arma::mat basis;  // empty if the scores are so already
  arma::vec center;
  arma::mat effects;  // a column for each response
  arma::vec means;
};

Predictor predictor_from_scores(const Estimate& fit, const Table& y) {
  const Index rank = std::min(fit.rank(), static_cast<Index>(fit.prepared.size.count) - 1);
  const Table scores = dense_table(fit.components.scores.column_block({0, rank}));
  const Summary joint = summarize(side_by_side(scores.weighted_like(y), y));
  Predictor result{{}, arma::vec(rank), arma::mat(rank, y.cols()), arma::vec(y.cols())};
  for (Index j = 0; j < rank; ++j) result.center[j] = joint.means[j].high;
  for (Index r = 0; r < y.cols(); ++r) {
    LeastSquares part = least_squares(joint, rank, rank + r);
    result.basis = std::move(part.root);
    result.effects.col(r) = part.effects;
    result.means[r] = joint.means[rank + r].high;
  }
  return result;
}

// The scores of a summary are orthogonal, so the slope of each is v_j'X'y / s_j^2.
// The responses are divided by their `units` meanwhile, so that X'y cannot overflow.
Predictor predictor_from_summary(const Estimate& fit, const Summary& joint,
                                 const std::vector<double>& units) {
  const Data& x = *fit.prepared.data;
  const Index rank = fit.rank();
  arma::mat y = joint.factor.tail_cols(units.size());
  for (Index r = 0; r < y.n_cols; ++r) View(y).scale_column(r, 1.0 / units[r]);
  const arma::mat moments = product(Operand(x).row_block({0, y.n_rows}).t(), y);
  const View loadings = fit.components.rotation.column_block({0, rank});
  Predictor result{{}, {}, product(transposed(loadings), moments), arma::vec(y.n_cols)};
  for (Index r = 0; r < y.n_cols; ++r) {
    result.means[r] = joint.means[x.cols() + r].high;
    for (Index j = 0; j < rank; ++j) {
      const double value = fit.components.values[j];
      result.effects.at(j, r) *= units[r] / x.scaling().unit / (value * value);
    }
  }
  return result;
}

class Validator {
 public:
  Validator(const Table& x, const Table& y, const std::vector<std::vector<Index>>& folds,
            const Spec& spec)
      : x_(x),
        y_(y.weighted_like(x)),
        folds_(folds),
        spec_(spec),
        size_(x.size()),
        models_(spec.keep.most + 1),
        sums_(models_ * y.cols(), folds.size(), arma::fill::zeros),
        products_(models_, models_ * y.cols(), arma::fill::zeros) {
    spec_.scaling.constant = Constant::kZero;
    const ColumnMoments moments = column_moments(y_);
    for (const double norm : moments.norms)
      units_.push_back(binary_unit(norm / std::sqrt(size_.weight)));
  }

  void by_refitting() {
    // Folds of large data take their turns, each on all threads, to bound the memory.
    const bool large = x_.rows() * x_.cols() > Index{1} << 22U;
    sum_over_slabs(folds_.size(), large ? folds_.size() : 1, products_,
                   [&](Range slab, const View& products) {
                     for (Index fold = slab.first; fold < slab.end(); ++fold) refit(fold, products);
                   });
  }

  // Node i of a binary tree summarises nodes 2i and 2i + 1, and the leaves are
  // the folds. What lies outside a node is what lies outside its parent, plus
  // its sibling: three merges for each fold, and no subtraction.
  void by_merging() {
    const Index leaves = folds_.size();
    tree_.resize(2 * leaves);
    parallel_for(leaves, [&](Index fold) {
      tree_[leaves + fold] =
          summarize(side_by_side(x_.select_rows(folds_[fold]), y_.select_rows(folds_[fold])));
    });
    for (Index end = leaves; end > 2; end = std::max<Index>(ceil_div(end, 2), 2)) {
      const Index first = std::max<Index>(ceil_div(end, 2), 2);
      parallel_for(end - first, [&](Index i) {
        tree_[first + i] = merge(tree_[2 * (first + i)], tree_[2 * (first + i) + 1]);
      });
    }
    // Nodes m to 2m - 1 cover every leaf once.
    const Index branches = std::min<Index>(leaves, 16);
    std::vector<Summary> outside(2 * branches);
    outside[2] = tree_[3];
    outside[3] = tree_[2];
    for (Index first = 4; first < 2 * branches; first *= 2) {
      parallel_for(std::min(first, 2 * branches - first), [&](Index i) {
        outside[first + i] = merge(outside[(first + i) / 2], tree_[(first + i) ^ 1U]);
      });
    }
    std::vector<arma::mat> products(branches, products_);
    parallel_for(branches, [&](Index i) {
      descend(branches + i, std::move(outside[branches + i]), products[i]);
    });
    for (const arma::mat& part : products) products_ += part;
  }

  Validation result(Index response) const;

 private:
  void refit(Index fold, const View& products) {
    checkpoint();
    std::vector<Index> rows;
    const std::vector<Index> all = indices({0, x_.rows()});
    std::set_difference(all.begin(), all.end(), folds_[fold].begin(), folds_[fold].end(),
                        std::back_inserter(rows));
    const Estimate fit =
        estimate(x_.select_rows(rows), spec_, {Destination::allocate, Destination::allocate});
    predict_fold(fold, fit, predictor_from_scores(fit, y_.select_rows(rows)), products);
  }

  void descend(Index node, Summary outside, const View& products) {
    checkpoint();
    if (node < folds_.size()) {
      descend(2 * node, merge(outside, tree_[2 * node + 1]), products);
      descend(2 * node + 1, merge(outside, tree_[2 * node]), products);
      return;
    }
    const auto joint = std::make_shared<const Summary>(std::move(outside));
    const Estimate fit =
        estimate(Table(summary_storage(joint)).select_columns(indices({0, x_.cols()})), spec_);
    predict_fold(node - folds_.size(), fit, predictor_from_summary(fit, *joint, units_), products);
  }

  // A row's loss is its squared error times its weight over the mean weight.
  void predict_fold(Index fold, const Estimate& fit, const Predictor& predictor,
                    const View& products) {
    const Table y = y_.select_rows(folds_[fold]);
    const Index rank = predictor.effects.n_rows;
    arma::mat scores = uninitialized(y.rows(), rank);
    project(*fit.data_of(x_.select_rows(folds_[fold])),
            fit.components.rotation.column_block({0, rank}), scores);
    if (!predictor.basis.is_empty()) {
      scores.each_row() -= predictor.center.t();
      multiply_in_place(scores, predictor.basis);
    }
    for (Index r = 0; r < y.cols(); ++r) {
      for_each_piece({0, y.rows()}, 1920, [&](Range rows) {
        arma::vec residuals(rows.size);
        arma::vec weights(rows.size);
        const double* const observed = y.read(r, rows, residuals.memptr());
        for (Index i = 0; i < rows.size; ++i) {
          residuals[i] = observed[i] - predictor.means[r];
          weights[i] = std::sqrt(y.weight(rows.first + i) * size_.count / size_.weight) / units_[r];
        }
        arma::mat losses(rows.size, models_, arma::fill::none);
        for (Index k = 0; k < models_; ++k) {
          losses.col(k) = arma::square(residuals % weights);
          sums_.at(r * models_ + k, fold) += arma::accu(losses.col(k));
          if (k >= rank) continue;
          kernels().subtract_product(&scores.at(rows.first, k), 0, rows.size, 1,
                                     &predictor.effects.at(k, r), residuals.memptr());
        }
        multiply_lower(transposed(losses), losses, products.column_block({r * models_, models_}),
                       Update::kAdd);
      });
    }
    report_progress(++finished_, folds_.size());
  }

  const Table x_;
  const Table y_;
  const std::vector<std::vector<Index>>& folds_;
  Spec spec_;
  const SampleSize size_;
  const Index models_;
  std::vector<double> units_;  // of the responses
  arma::mat sums_;             // of the losses of each model, for each response, by fold
  arma::mat products_;         // of the losses of two models, for each response
  std::vector<Summary> tree_;
  std::atomic<Index> finished_{0};
};

// A standard error of a mean square m is carried through the root as se / (2 sqrt(m)).
Validation Validator::result(Index response) const {
  const Index first = response * models_;
  const double n = size_.count;
  const arma::vec mse = arma::sum(sums_.rows(first, first + models_ - 1), 1) / n;
  const Index best = mse.index_min();
  const auto product_of = [&](Index a, Index b) {
    return products_.at(std::max(a, b), first + std::min(a, b)) / n;
  };
  Validation found{arma::sqrt(mse) * units_[response], arma::vec(models_), arma::vec(models_),
                   best};
  for (Index k = models_; k-- > 0;) {
    double spread = 0.0;
    for (Index fold = 0; fold < folds_.size(); ++fold) {
      const auto size = static_cast<double>(folds_[fold].size());
      spread += size * std::pow(sums_.at(first + k, fold) / size - mse[k], 2);
    }
    const double excess = mse[k] - mse[best];
    const double variance =
        product_of(k, k) - 2.0 * product_of(k, best) + product_of(best, best) - excess * excess;
    const double paired = std::sqrt(std::max(variance, 0.0) / (n - 1.0));
    const double carry = mse[k] > 0.0 ? units_[response] : 0.0;
    const double root = mse[k] > 0.0 ? std::sqrt(mse[k]) : 1.0;
    found.se[k] =
        carry * std::sqrt(spread / n / static_cast<double>(folds_.size() - 1)) / (2.0 * root);
    found.paired_se[k] = carry * paired / (root + std::sqrt(mse[best]));
    // Once the fit is exact, errors differ only by rounding.
    if (excess <= paired + 1e-20 * mse[0]) found.choice = k;
  }
  return found;
}

}  // namespace

std::vector<Validation> cross_validate(const Table& x, const Table& y,
                                       const std::vector<std::vector<Index>>& folds,
                                       const Spec& spec, bool by_merging) {
  Validator validator(x, y, folds, spec);
  if (by_merging) {
    validator.by_merging();
  } else {
    validator.by_refitting();
  }
  std::vector<Validation> results;
  for (Index response = 0; response < y.cols(); ++response)
    results.push_back(validator.result(response));
  return results;
}

}  // namespace loadstone
