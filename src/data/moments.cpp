#include "data/moments.h"

#include "runtime/failure.h"

// With d = (x - shift) factor: mean = shift + sum d / (n factor), and the centred
// sum of squares is sum d^2 - (sum d)^2 / n. One pass is the rule. It is repeated
// for the columns whose squares left the range of a double or whose difference cancelled.
namespace loadstone {
namespace {

enum class Gaps { kFail, kSkip };

[[noreturn]] void fail_at_column(const Table& table, Index column, Gaps gaps) {
  constexpr Index kChunk = 2048;
  double scratch[kChunk];
  for_each_piece({0, table.rows()}, kChunk, [&](Range rows) {
    const double* const values = table.read(column, rows, scratch);
    for (Index i = 0; i < rows.size; ++i) {
      if (std::isinf(values[i])) throw Failure("infinite", column, rows.first + i);
      if (std::isnan(values[i]) && gaps == Gaps::kFail)
        throw Failure("missing", column, rows.first + i);
    }
  });
  throw Failure("range", column);
}

// Scans anew the columns whose shift or factor `revise` changes.
template <class Revise>
void rescan(const Table& table, std::vector<Scan>& scans, const Revise& revise) {
  std::vector<Index> columns;
  std::vector<Scan> revised;
  for (Index j = 0; j < scans.size(); ++j) {
    Scan fresh{scans[j].shift, scans[j].factor};
    if (!revise(scans[j], fresh)) continue;
    columns.push_back(j);
    revised.push_back(fresh);
  }
  if (columns.empty()) return;
  table.storage().scan(table.select_columns(columns), false, revised);
  for (Index i = 0; i < columns.size(); ++i) scans[columns[i]] = revised[i];
}

std::vector<Scan> scan_columns(const Table& table, double weight, Gaps gaps) {
  std::vector<Scan> scans(table.cols());
  if (table.rows() == 0) return scans;
  table.storage().scan(table, true, scans);
  for (Index j = 0; j < scans.size() && gaps == Gaps::kFail; ++j) {
    if (scans[j].gaps > 0) fail_at_column(table, j, gaps);
  }
  rescan(table, scans, [&](const Scan& scan, Scan& fresh) {
    fresh.factor = scan.square <= 1e-200 * weight ? 0x1p600 : 0x1p-600;
    return !(scan.square > 1e-200 * weight && scan.square < 1e200 * weight);
  });
  for (int repeat = 0; repeat < 3; ++repeat) {
    rescan(table, scans, [&](const Scan& scan, Scan& fresh) {
      const double mean = scan.linear / (weight - scan.gap_weight);
      fresh.shift += mean / scan.factor;
      return mean * scan.linear > 0.5 * scan.square && std::isfinite(fresh.shift);
    });
  }
  return scans;
}

ColumnMoments measure(const Table& table, Gaps gaps, Index least_values) {
  const Index p = table.cols();
  ColumnMoments moments{table.size(), std::vector<Extended>(p), std::vector<double>(p), {}};
  const std::vector<Scan> scans = scan_columns(table, moments.size.weight, gaps);
  for (Index j = 0; j < p; ++j) {
    const Scan& scan = scans[j];
    if (scan.gaps > 0) {
      if (table.rows() - scan.gaps < least_values) throw Failure("unobserved", j);
      moments.gap_weights.resize(p);
      moments.gap_weights[j] = scan.gaps < table.rows() ? scan.gap_weight : moments.size.weight;
    }
    if (scan.gaps == table.rows()) continue;
    const double mean = scan.linear / (moments.size.weight - scan.gap_weight);
    moments.means[j] = Extended::sum(scan.shift, mean / scan.factor);
    moments.norms[j] = std::sqrt(std::max(scan.square - mean * scan.linear, 0.0)) / scan.factor;
    if (!std::isfinite(moments.norms[j])) fail_at_column(table, j, gaps);
  }
  return moments;
}

}  // namespace

ColumnMoments ColumnMoments::select(const std::vector<Index>& columns) const {
  return {size, pick(means, columns), pick(norms, columns), pick(gap_weights, columns)};
}

std::vector<double> ColumnMoments::rounded_means() const {
  std::vector<double> rounded(means.size());
  for (Index j = 0; j < means.size(); ++j) rounded[j] = means[j].high;
  return rounded;
}

ColumnMoments Storage::moments(const Table& table) const { return measure(table, Gaps::kFail, 0); }

ColumnMoments column_moments(const Table& table) { return table.storage().moments(table); }

ColumnMoments observed_moments(const Table& table) { return measure(table, Gaps::kSkip, 0); }

ColumnMoments checked_observed_moments(const Table& table) {
  return measure(table, Gaps::kSkip, 2);
}

}  // namespace loadstone
