#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "data/extended.h"
#include "data/table.h"
#include "linalg/armadillo.h"

namespace loadstone {

// What is known of a variable after some of its values.
struct Measure {
  Extended mean;
  double norm = 0.0;    // sqrt(sum w (x - mean)^2)
  double weight = 0.0;  // sum w, over the values that are there
  double gap_weight = 0.0;
  Index gaps = 0;

  void add(const Measure& more);
};

// What one pass finds of a table.
struct Measures {
  std::vector<Measure> variables;
  // About the means. Empty unless the storage took it along.
  arma::mat cross_product = {};
  double cross_product_error = 0.0;  // relative to the lengths of the two columns
};

// A storage that is costly to pass over. It measures a table once, and from that answers every
// scan of the same rows, whatever its shifts and whichever variables it leaves out.
class MeasuredStorage : public Storage {
 public:
  // The measures of a table's variables are at `places`.
  struct Recalled {
    std::shared_ptr<const Measures> measures;
    std::vector<Index> places;
  };

  void scan(const Table& table, bool first, std::vector<Scan>& scans) const override;
  std::optional<Recalled> recall(const Table& table) const;

 protected:
  virtual Measures measure(const Table& table) const = 0;
  // Frees what this thread has measured.
  void forget() const;

 private:
  struct Memo {
    bool transposed;
    Choice rows;
    Choice columns;
    std::vector<double> weights;
    std::shared_ptr<const Measures> measures;
  };

  // Each thread has its own, so that what it recalls does not depend on the others' pace.
  mutable std::map<std::thread::id, std::shared_ptr<const Memo>> memos_;
  mutable std::mutex mutex_;
};

}  // namespace loadstone
