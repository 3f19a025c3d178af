#include "data/sparse_storage.h"

#include "data/reordered.h"
#include "data/sparse_data.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

constexpr Index kLinesPerScan = 256;

// The sums over the stored entries of one variable.
struct Tally {
  Extended linear;
  Extended square;
  Extended weight;
  Index count = 0;
  double gap_weight = 0.0;
  Index gaps = 0;

  void add(double value, double row_weight, const Scan& scan) {
    ++count;
    // Only a shift makes the zeros count, whose weight is the rest.
    if (scan.shift != 0.0) weight.add(row_weight);
    if (std::isnan(value)) {
      gap_weight += row_weight;
      ++gaps;
      return;
    }
    const double d = (value - scan.shift) * scan.factor;
    linear.add(row_weight * d);
    square.add(row_weight * d * d);
  }

  void add(const Tally& other) {
    const auto join = [](Extended& sum, const Extended& part) {
      sum.add(part.high);
      sum.low += part.low;
    };
    join(linear, other.linear);
    join(square, other.square);
    join(weight, other.weight);
    count += other.count;
    gap_weight += other.gap_weight;
    gaps += other.gaps;
  }
};

Tally tally_line(const Table& table, const SparseColumn& line, const Scan& scan) {
  Tally tally;
  if (!table.is_weighted()) {
    for_each_piece({0, line.size}, 2048, [&](Range part) {
      const Segment segment{line.values + part.first, scan.shift, scan.factor};
      PowerSums sums;
      kernels().power_sums(&segment, nullptr, part.size, &sums);
      tally.linear.add(sums.linear);
      tally.square.add(sums.square);
    });
    tally.count = line.size;
    tally.weight = {static_cast<double>(line.size)};
    if (!std::isnan(tally.square.high)) return tally;
    tally = {};
  }
  for (Index e = 0; e < line.size; ++e)
    tally.add(line.values[e], table.weight(static_cast<Index>(line.rows[e])), scan);
  return tally;
}

std::vector<Tally> tally_variables(const Table& table, const SparseLines& lines,
                                   const std::vector<Scan>& scans) {
  const bool across = table.is_transposed();
  // Across the lines, each slab of them needs tallies of its own.
  const Index slabs = across ? std::clamp<Index>((Index{1} << 19U) / table.cols(), 2, 16) : 1;
  const Index step =
      across ? std::max(ceil_div(table.lines(), slabs), kLinesPerScan) : kLinesPerScan;
  std::vector<std::vector<Tally>> tallies(across ? ceil_div(table.lines(), step) : 1,
                                          std::vector<Tally>(table.cols()));
  parallel_pieces({0, table.lines()}, step, [&](Range piece) {
    EntryBuffer buffer;
    std::vector<Tally>& mine = tallies[across ? piece.first / step : 0];
    for (Index j = piece.first; j < piece.end(); ++j) {
      const SparseColumn line = lines.whole(j, buffer);
      if (!across) {
        mine[j] = tally_line(table, line, scans[j]);
        continue;
      }
      const double weight = table.weight(j);
      for (Index e = 0; e < line.size; ++e) {
        const auto variable = static_cast<Index>(line.rows[e]);
        mine[variable].add(line.values[e], weight, scans[variable]);
      }
    }
  });
  for (Index slab = 1; slab < tallies.size(); ++slab) {
    for (Index j = 0; j < table.cols(); ++j) tallies[0][j].add(tallies[slab][j]);
  }
  return std::move(tallies[0]);
}

}  // namespace

SparseStorage::SparseStorage(Index rows, std::vector<SparseColumn> columns)
    : rows_(rows), columns_(std::move(columns)) {
  parallel_pieces({0, columns_.size()}, kLinesPerScan, [&](Range piece) {
    for (Index j = piece.first; j < piece.end(); ++j) {
      const SparseColumn& column = columns_[j];
      if (column.size == 0) continue;
      const int* const end = column.rows + column.size;
      if (column.rows[0] < 0 || static_cast<Index>(end[-1]) >= rows_ ||
          std::adjacent_find(column.rows, end, std::greater_equal<>()) != end) {
        throw Failure("corrupt");
      }
    }
  });
}

const double* SparseStorage::read(Index line, Range positions, double* scratch) const {
  const SparseColumn& source = columns_[line];
  std::fill_n(scratch, positions.size, 0.0);
  for (Index entry = source.rank_of(positions.first); entry < source.size; ++entry) {
    const auto row = static_cast<Index>(source.rows[entry]);
    if (row >= positions.end()) break;
    scratch[row - positions.first] = source.values[entry];
  }
  return scratch;
}

void SparseStorage::gather(Index line, const Index* positions, Index count, double* out) const {
  constexpr Index kShortStep = 64;
  const SparseColumn& source = columns_[line];
  const auto row = [&](Index entry) { return static_cast<Index>(source.rows[entry]); };
  for (Index i = 0, entry = 0; i < count; ++i) {
    const Index wanted = positions[i];
    if (i == 0 || wanted < positions[i - 1] || wanted > positions[i - 1] + kShortStep)
      entry = source.rank_of(wanted);
    while (entry < source.size && row(entry) < wanted) ++entry;
    out[i] = entry < source.size && row(entry) == wanted ? source.values[entry] : 0.0;
  }
}

void SparseStorage::scan(const Table& table, bool first, std::vector<Scan>& scans) const {
  const SparseLines lines(table, columns_);
  if (lines.repeats()) {
    Storage::scan(table, first, scans);
    return;
  }
  Extended weight;
  for (Index i = 0; i < table.rows(); ++i) weight.add(table.weight(i));
  const std::vector<Tally> tallies = tally_variables(table, lines, scans);
  for (Index j = 0; j < scans.size(); ++j) {
    const Tally& tally = tallies[j];
    Scan& scan = scans[j];
    const bool has_zeros = tally.count < table.rows();
    const double zeros = has_zeros ? weight.minus(tally.weight) : 0.0;
    const double d = has_zeros ? -scan.shift * scan.factor : 0.0;
    scan.linear = tally.linear.value() + zeros * d;
    scan.square = tally.square.value() + zeros * d * d;
    scan.gap_weight = tally.gap_weight;
    scan.gaps = tally.gaps;
  }
}

std::vector<std::vector<Index>> SparseStorage::gaps(const Table& table) const {
  const SparseLines lines(table, columns_);
  if (lines.repeats()) return Storage::gaps(table);
  std::vector<std::vector<Index>> found(table.lines());
  parallel_pieces({0, table.lines()}, kLinesPerScan, [&](Range piece) {
    EntryBuffer buffer;
    for (Index j = piece.first; j < piece.end(); ++j) {
      const SparseColumn line = lines.whole(j, buffer);
      for (Index e = 0; e < line.size; ++e) {
        if (std::isnan(line.values[e])) found[j].push_back(static_cast<Index>(line.rows[e]));
      }
      std::sort(found[j].begin(), found[j].end());
    }
  });
  return found;
}

std::unique_ptr<Data> SparseStorage::data(const Table& table, Scaling scaling) const {
  if (!table.stored_positions().is_increasing()) return reordered_data(table, std::move(scaling));
  return std::make_unique<SparseData>(table, std::move(scaling), columns_);
}

}  // namespace loadstone
