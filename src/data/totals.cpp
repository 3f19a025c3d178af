#include "data/totals.h"

namespace loadstone {
namespace {

constexpr Index kRowsPerSum = 2048;
// A sum that holds in this many columns is no accident.
constexpr Index kMaxColumns = 64;

bool is_blank(const Table& table, Index row) {
  for (Index j = 0; j < std::min(table.cols(), kMaxColumns); ++j) {
    if (!std::isnan(table.cell(row, j))) return false;
  }
  return true;
}

enum class Evidence { kNone, kFor, kAgainst };

Evidence weigh_column(const Table& table, Index row, Index column, double tolerance) {
  const double last = table.cell(row, column);
  if (std::isnan(last)) return Evidence::kNone;
  double scratch[kRowsPerSum];
  double sum = 0.0;
  double magnitude = 0.0;
  Index terms = 0;
  for_each_piece({0, row}, kRowsPerSum, [&](Range rows) {
    const double* const values = table.read(column, rows, scratch);
    for (Index i = 0; i < rows.size; ++i) {
      const double value = std::isnan(values[i]) ? 0.0 : values[i];
      sum += value;
      magnitude += std::abs(value);
      terms += value != 0.0 ? 1U : 0U;
    }
  });
  const double rounding = 1e-12 * magnitude;
  if (!(std::abs(sum - last) <= tolerance * std::abs(last) + rounding)) return Evidence::kAgainst;
  return terms > 1 && std::abs(last) > 1e3 * rounding ? Evidence::kFor : Evidence::kNone;
}

}  // namespace

std::optional<Index> find_total(const Table& table, bool labelled) {
  Index end = table.rows();
  while (end > 0 && is_blank(table, end - 1)) --end;
  if (end < 4) return std::nullopt;
  Index agreeing = 0;
  Index differing = 0;
  for (Index j = 0; j < std::min(table.cols(), kMaxColumns) && (labelled || differing == 0); ++j) {
    const Evidence found = weigh_column(table, end - 1, j, labelled ? 0.02 : 0.002);
    agreeing += found == Evidence::kFor ? 1U : 0U;
    differing += found == Evidence::kAgainst ? 1U : 0U;
  }
  const bool is_total = agreeing > 1 && (labelled ? agreeing > differing : differing == 0);
  return is_total ? std::optional<Index>(end - 1) : std::nullopt;
}

}  // namespace loadstone
