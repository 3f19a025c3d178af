#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/index.h"

namespace loadstone {

// A run of one column, whose entries count as (value - shift) * factor - offset.
struct Segment {
  const double* values = nullptr;
  double shift = 0.0;
  double factor = 1.0;
  double offset = 0.0;

  double operator[](Index i) const { return (values[i] - shift) * factor - offset; }
};

// For each entry of a run, a centre in two parts and a factor.
struct Centering {
  const double* high;
  const double* low;
  const double* factors;
};

// Segments that are read side by side, and those that will be read next.
struct ColumnGroup {
  const Segment* segments;
  const Segment* next;
  Index rows;
};

// Sums of w d and w d^2 over the entries d of a segment.
struct PowerSums {
  double linear = 0.0;
  double square = 0.0;
};

// Sums of u = x^2 - y^2 and v = 2 x y, and of their products, over two columns.
struct PlaneSums {
  double u = 0.0;
  double v = 0.0;
  double uu = 0.0;
  double vv = 0.0;
  double uv = 0.0;
};

// A root of the secular equation: a pole, and the distance from it.
struct Root {
  double origin = 0.0;
  double offset = 0.0;
};

struct PoleSums {
  double value = 0.0;
  double slope = 0.0;
};

// A compressed column, with increasing row numbers.
struct SparseColumn {
  const int* rows;
  const double* values;
  Index size;

  // The number of entries above a row.
  Index rank_of(Index row) const {
    return static_cast<Index>(std::lower_bound(rows, rows + size, static_cast<int>(row)) - rows);
  }
};

// Entries begin[j] to end[j] of each of `cols` columns.
struct SparseBand {
  const SparseColumn* columns;
  const std::uint32_t* begin;
  const std::uint32_t* end;
  Index cols;
};

struct PackedRun {
  std::uint32_t column;
  std::uint32_t size;
};

// A band whose entries follow each other, in runs of one column. An entry's offset is that of its
// row in a block. Both arrays go on for kAhead more entries.
struct PackedBand {
  static constexpr Index kAhead = 256;
  const PackedRun* runs;
  Index count;
  const std::uint16_t* offsets;
  const double* values;
};

enum class Update { kAssign, kAdd, kSubtract };

constexpr Index kMaxLanes = 8;
constexpr Index kTileVectors = 3;
constexpr Index kMaxTileSize = kTileVectors * kMaxLanes * kMaxLanes;
// Matrix-vector kernels take this many columns at once.
constexpr Index kColumnGroup = 4;
// Narrow products take this many columns of data at once, and at most this many vectors.
constexpr Index kNarrowGroup = 12;
constexpr Index kNarrowWidth = 16;
// The vectors in a block: one row of it is one cache line.
constexpr Index kBlockWidth = 8;
// The fewest vectors that can show an eigenvalue to be repeated.
constexpr Index kPairWidth = 2;

// Genotype calls have two bits. Read as digits in base 3, the four of a byte number an entry of a
// table, and each byte of a word has a table of its own.
constexpr Index kWordCalls = 32;
constexpr Index kGroupWords = 8;
constexpr Index kGroupCalls = kGroupWords * kWordCalls;
constexpr Index kTileVariants = 512;
constexpr Index kCallTableSize = 81 * kBlockWidth;
constexpr Index kWordTablesSize = kWordCalls / 4 * kCallTableSize;

// A call adds a row of a block, times the factors of its digit, entry by entry.
struct DigitFactors {
  double of[3][kBlockWidth];
};

struct alignas(64) CallGroup {
  std::uint64_t words[kGroupWords];
};

// One group of people at each of at most kTileVariants variants.
struct CallStrip {
  const CallGroup* groups;
  Index variants;
  const CallGroup* marks;  // the low bit of each call that counts
};

// `factors` has a number for each variant.
using CallMatches = void(const CallStrip* calls, unsigned code, const double* factors,
                         const double* in, double* out);

// The inner loops, compiled for one instruction set. Each is described where
// its template is defined.
struct Kernels {
  using Tile = void(Index depth, const double* a, const double* b, Index b_step, Update update,
                    double* c, Index c_stride);

  template <class Band>
  using SparseBlock = void(const Band* band, const double* in, double* out);

  const char* name;
  Index lanes;
  Index tile_rows;
  Index tile_cols;
  std::array<Tile*, kTileVectors> tile;  // for 1, 2 and 3 vectors of rows
  void (*pack_along)(const Segment* segment, Index count, Index width, Index stride, double* out);
  void (*pack_across)(const Segment* segments, const Segment* next, Index depth, Index width,
                      double* out);
  void (*power_sums)(const Segment* segment, const double* weights, Index count, PowerSums* sums);
  void (*add_squares)(const Segment* segment, const double* next, Index count, double* sums);
  void (*center_each)(const double* values, const Centering* by, Index count, double* out);
  void (*cap_and_weigh)(const Segment* segment, double limit, const double* weights, Index count,
                        double* out);
  void (*add_powers)(const double* values, double weight, Index count, double* linear,
                     double* square);
  void (*project)(const double* a, Index stride, Index rows, Index cols, const double* x,
                  double* out);
  void (*subtract_product)(const double* a, Index stride, Index rows, Index cols, const double* x,
                           double* y);
  void (*subtract_outer)(double* a, Index stride, Index rows, Index cols, const double* x,
                         const double* y);
  void (*add_symmetric_product)(const double* a, Index stride, Index order, Range columns,
                                const double* x, double* y);
  void (*rotate)(double* x, double* y, Index count, double cosine, double sine);
  void (*plane_sums)(const double* x, const double* y, Index count, PlaneSums* sums);
  void (*sum_poles)(const double* poles, const double* weights, Index count, Root root,
                    PoleSums* sums);
  void (*multiply_ratios)(const double* poles, Index count, Root root, double pole,
                          double* products);
  void (*divide_by_gaps)(const double* poles, const double* weights, Index count, Root root,
                         double* out);
  void (*narrow_scatter)(const ColumnGroup* group, Index width, const double* weights, double* out,
                         Index stride);
  void (*narrow_gather)(const ColumnGroup* group, Index width, const double* in, Index stride,
                        double* sums);
  SparseBlock<SparseBand>* sparse_scatter;
  SparseBlock<SparseBand>* sparse_gather;
  SparseBlock<PackedBand>* packed_scatter;
  SparseBlock<PackedBand>* packed_gather;
  void (*encode_calls)(CallGroup* groups, Index count, std::uint64_t flipped);
  void (*tabulate_calls)(const DigitFactors* factors, Index step, const double* in, double* tables);
  void (*look_up_calls)(const CallGroup* groups, Index word, Index count, const double* tables,
                        double* out);
  void (*transpose_calls)(CallGroup* groups);
  CallMatches* gather_matches;
  CallMatches* scatter_matches;
};

// The sets that this processor can run, narrowest first.
const std::vector<Kernels>& supported_kernels();

// The set in use: the widest, unless use_kernels() chose another.
const Kernels& kernels();

void use_kernels(Index position);

}  // namespace loadstone
