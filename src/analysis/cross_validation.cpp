#include "analysis/cross_validation.h"

#include <atomic>

#include "data/composite.h"
#include "data/summary.h"
#include "runtime/parallel.h"
#include "solver/rank.h"
#include "solver/spectrum.h"

namespace loadstone {
namespace {

// What a fold is predicted from: the other rows, or rows that stand for them.
struct Training {
  const Data& x;
  const Scaling& scaling;  // of the original rows
  double count;
  arma::mat centered_y;
  double mean_y;
};

class Validation {
 public:
  Validation(std::shared_ptr<const Table> x, std::shared_ptr<const Table> y,
             const std::vector<std::vector<Index>>& folds, bool scale, Index max_k)
      : x_(std::move(x)),
        y_(std::move(y)),
        folds_(folds),
        request_{true, scale, {}, {}, true},
        errors_(max_k + 1, folds.size(), arma::fill::zeros) {}

  // A summary of wide data is as large as the data, so each fold reads the other rows.
  arma::mat by_refitting() {
    for (Index fold = 0; fold < folds_.size(); ++fold) {
      std::vector<Index> rows;
      for (Index other = 0; other < folds_.size(); ++other) {
        if (other != fold) rows.insert(rows.end(), folds_[other].begin(), folds_[other].end());
      }
      std::sort(rows.begin(), rows.end());
      const SelectedRows x(x_, rows);
      const Scaling scaling = plan_scaling(column_moments(x), request_);
      const arma::mat y = response(rows);
      const double mean = arma::mean(y.col(0));
      predict_fold(fold,
                   {Data(x, scaling), scaling, static_cast<double>(rows.size()), y - mean, mean});
    }
    return errors_;
  }

  // Node i of a binary tree summarises nodes 2i and 2i + 1, and the leaves are
  // the folds. What lies outside a node is what lies outside its parent, plus
  // its sibling: three merges for each fold, and no subtraction.
  arma::mat by_merging() {
    const Index leaves = folds_.size();
    tree_.resize(2 * leaves);
    const auto joint = std::make_shared<const SideBySide>(x_, y_);
    parallel_for(leaves, [&](Index fold) {
      tree_[leaves + fold] = summarize(SelectedRows(joint, folds_[fold]));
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
    parallel_for(branches, [&](Index i) { descend(branches + i, outside[branches + i]); });
    return errors_;
  }

 private:
  void descend(Index node, const Summary& outside) {
    checkpoint();
    if (node < folds_.size()) {
      descend(2 * node, merge(outside, tree_[2 * node + 1]));
      descend(2 * node + 1, merge(outside, tree_[2 * node]));
      return;
    }
    const Index p = x_->cols();
    const SummaryData rows(outside, p, request_);
    arma::mat y(rows.data().rows(), 1, arma::fill::zeros);
    std::copy_n(outside.factor.colptr(p), outside.factor.n_rows, y.memptr());
    predict_fold(node - folds_.size(),
                 {rows.data(), rows.scaling(), outside.count, std::move(y), outside.means[p].high});
  }

  arma::mat response(const std::vector<Index>& rows) const {
    arma::mat y(rows.size(), 1, arma::fill::none);
    y_->gather(0, rows.data(), rows.size(), y.memptr());
    return y;
  }

  // The scores are orthogonal, so the slope v_j'X'y / s_j^2 serves every k >= j.
  void predict_fold(Index fold, const Training& training) {
    const Index max_k = errors_.n_rows - 1;
    const Spectrum spectrum = decompose(training.x);
    const arma::mat rotation =
        leading_rotation(training.x, spectrum, std::min<Index>(max_k, spectrum.values.n_elem));
    arma::vec magnitudes(rotation.n_rows);
    for (Index j = 0; j < magnitudes.n_elem; ++j) {
      const double offset =
          std::sqrt(training.count) * training.scaling.center[j].high * training.scaling.factor[j];
      magnitudes[j] = training.scaling.norms[j] + std::abs(offset);
    }
    const Index rank = numerical_rank(spectrum.values, rotation, magnitudes);
    const arma::mat moments =
        product(transposed(rotation), product(transposed(training.x), training.centered_y));

    const SelectedRows held_out(x_, folds_[fold]);
    const Data test(held_out, training.scaling);
    const arma::mat observed = response(folds_[fold]);
    for_each_piece({0, test.rows()}, 1920, [&](Range rows) {
      const arma::mat scores = product(Operand(test).row_block(rows), rotation);
      arma::vec residuals = observed.rows(rows.first, rows.end() - 1) - training.mean_y;
      for (Index k = 0; k <= max_k; ++k) {
        errors_.at(k, fold) += dot(residuals.memptr(), residuals.memptr(), rows.size);
        if (k >= rank) continue;
        const double slope = moments[k] / (spectrum.values[k] * spectrum.values[k]);
        kernels().subtract_product(scores.colptr(k), 0, rows.size, 1, &slope, residuals.memptr());
      }
    });
    report_progress(++finished_, folds_.size());
  }

  const std::shared_ptr<const Table> x_;
  const std::shared_ptr<const Table> y_;
  const std::vector<std::vector<Index>>& folds_;
  const ScalingRequest request_;
  std::vector<Summary> tree_;
  arma::mat errors_;
  std::atomic<Index> finished_{0};
};

}  // namespace

arma::mat cross_validate(const std::shared_ptr<const Table>& x,
                         const std::shared_ptr<const Table>& y,
                         const std::vector<std::vector<Index>>& folds, bool scale, Index max_k) {
  Validation validation(x, y, folds, scale, max_k);
  return x->rows() <= x->cols() ? validation.by_refitting() : validation.by_merging();
}

}  // namespace loadstone
