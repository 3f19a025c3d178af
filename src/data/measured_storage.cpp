#include "data/measured_storage.h"

namespace loadstone {
namespace {

std::vector<double> weights_of(const Table& table) {
  return table.is_weighted() ? table.weights() : std::vector<double>();
}

// Where the elements of `part` are in `whole`, if they all are and in the same order.
std::optional<std::vector<Index>> find_in_order(const Choice& part, const Choice& whole) {
  std::vector<Index> places;
  for (Index i = 0; i < whole.size() && places.size() < part.size(); ++i) {
    if (whole[i] == part[places.size()]) places.push_back(i);
  }
  if (places.size() < part.size()) return std::nullopt;
  return places;
}

}  // namespace

// The sum of squares gains w_a w_b / (w_a + w_b) times the squared distance of the means.
void Measure::add(const Measure& more) {
  gap_weight += more.gap_weight;
  gaps += more.gaps;
  if (!(more.weight > 0.0)) return;
  if (weight == 0.0) mean = more.mean;
  const double distance = more.mean.minus(mean);
  const double share = more.weight / (weight + more.weight);
  norm = std::hypot(std::hypot(norm, more.norm), std::sqrt(weight * share) * distance);
  mean = mean.plus(share * distance);
  weight += more.weight;
}

std::optional<MeasuredStorage::Recalled> MeasuredStorage::recall(const Table& table) const {
  std::shared_ptr<const Memo> memo;
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    memo = memos_[std::this_thread::get_id()];
  }
  if (!memo || table.is_filled() || memo->transposed != table.is_transposed() ||
      memo->rows.size() != table.rows() || !find_in_order(table.stored_rows(), memo->rows) ||
      memo->weights != weights_of(table)) {
    return std::nullopt;
  }
  auto places = find_in_order(table.stored_columns(), memo->columns);
  if (!places) return std::nullopt;
  return Recalled{memo->measures, std::move(*places)};
}

void MeasuredStorage::forget() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  memos_.erase(std::this_thread::get_id());
}

void MeasuredStorage::scan(const Table& table, bool first, std::vector<Scan>& scans) const {
  std::optional<Recalled> known = recall(table);
  if (!known) {
    known = {std::make_shared<const Measures>(measure(table)), indices({0, table.cols()})};
    if (!table.is_filled()) {
      const std::lock_guard<std::mutex> lock(mutex_);
      memos_[std::this_thread::get_id()] = std::make_shared<const Memo>(
          Memo{table.is_transposed(), table.stored_rows(), table.stored_columns(),
               weights_of(table), known->measures});
    }
  }
  for (Index j = 0; j < scans.size(); ++j) {
    const Measure& variable = known->measures->variables[known->places[j]];
    Scan& scan = scans[j];
    if (first) scan.shift = variable.mean.high;
    const double d = variable.mean.minus({scan.shift}) * scan.factor;
    const double norm = variable.norm * scan.factor;
    scan.linear = variable.weight * d;
    scan.square = norm * norm + scan.linear * d;
    scan.gap_weight = variable.gap_weight;
    scan.gaps = variable.gaps;
  }
}

}  // namespace loadstone
