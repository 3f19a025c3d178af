#include "data/totals.h"

namespace loadstone {

bool ends_in_total(const Table& table, double tolerance) {
  constexpr Index kChunk = 2048;
  // A sum that holds in this many columns is no accident, and empty ones tell nothing.
  constexpr Index kMaxColumns = 64;
  if (table.rows() < 4) return false;
  Index telling = 0;
  double scratch[kChunk];
  for (Index j = 0; j < std::min(table.cols(), kMaxColumns); ++j) {
    const double last = *table.read(j, {table.rows() - 1, 1}, scratch);
    if (std::isnan(last)) continue;
    double sum = 0.0;
    double magnitude = 0.0;
    Index terms = 0;
    for_each_piece({0, table.rows() - 1}, kChunk, [&](Range rows) {
      const double* const values = table.read(j, rows, scratch);
      for (Index i = 0; i < rows.size; ++i) {
        const double value = std::isnan(values[i]) ? 0.0 : values[i];
        sum += value;
        magnitude += std::abs(value);
        terms += value != 0.0 ? 1U : 0U;
      }
    });
    const double rounding = 1e-12 * magnitude;
    if (!(std::abs(sum - last) <= tolerance * std::abs(last) + rounding)) return false;
    telling += terms > 1 && std::abs(last) > 1e3 * rounding ? 1U : 0U;
  }
  return telling > 1;
}

}  // namespace loadstone
