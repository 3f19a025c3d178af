#include "estimate/recoding.h"

#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

class RecodedStorage final : public Storage {
 public:
  RecodedStorage(Table table, std::vector<Recoding> recodings)
      : table_(std::move(table)), recodings_(std::move(recodings)) {
    // Up to 256 MB of results are kept, which saves a search for each value in each later pass.
    constexpr Index kMaxKept = Index{1} << 25U;
    const Index n = table_.rows();
    if (n * table_.cols() > kMaxKept) return;
    kept_.resize(n * table_.cols());
    parallel_for(table_.cols(), [&](Index j) { recode(j, {0, n}, kept_.data() + j * n); });
  }

  Index lines() const override { return table_.cols(); }
  Index line_length() const override { return table_.rows(); }
  const double* read(Index line, Range positions, double* scratch) const override {
    if (!kept_.empty()) return &kept_[line * table_.rows() + positions.first];
    recode(line, positions, scratch);
    return scratch;
  }

 private:
  void recode(Index column, Range rows, double* out) const {
    const double* const values = table_.read(column, rows, out);
    std::transform(values, values + rows.size, out, std::cref(recodings_[column]));
  }

  Table table_;
  std::vector<Recoding> recodings_;
  std::vector<double> kept_;
};

}  // namespace

double Recoding::operator()(double value) const {
  if (!std::isfinite(value) || from.empty()) return value;
  const Index above = count_at_most(from, std::max(value, from.front()));
  if (value <= from[above - 1] || above == from.size()) return to[above - 1];
  const double share = (value - from[above - 1]) / (from[above] - from[above - 1]);
  return to[above - 1] + share * (to[above] - to[above - 1]);
}

Table recoded(const Table& table, std::vector<Recoding> recodings) {
  if (recodings.size() != table.cols()) throw Failure("altered");
  return Table(std::make_shared<const RecodedStorage>(table, std::move(recodings)))
      .weighted_like(table);
}

}  // namespace loadstone
