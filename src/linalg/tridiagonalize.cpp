#include "linalg/tridiagonalize.h"

#include "linalg/product.h"
#include "linalg/reflector.h"
#include "linalg/vector.h"
#include "runtime/parallel.h"

// The blocked reduction of Dongarra, Hammarling and Sorensen (1989). A is padded with zeros to a
// multiple of kMaxLanes, and vectors are zero above their first row, so that every loop runs over
// whole, aligned vectors.
namespace loadstone {
namespace {

constexpr Index kMaxPieces = 16;
constexpr Index kMaxStep = 32;

// A zeroed matrix whose columns start on cache lines.
struct Workspace {
  Workspace(Index rows, Index cols) : buffer(rows * cols), view(buffer.data(), rows, cols) {
    view.fill(0.0);
  }

  Buffer buffer;
  View view;
};

class Reduction {
 public:
  // The update A -= sum(v w' + w v') over a panel's reflectors is owed to the rest of A.
  // `pairs_` collects its vectors as v_0, w_0, v_1, w_1, ..., and `swapped_` as w_0, v_0, ...
  Reduction(const View& a, Index step)
      : a_(a),
        pairs_(a.rows, 2 * step),
        swapped_(a.rows, 2 * step),
        partials_(a.rows, kMaxPieces) {}

  void reduce_column(Index j, Index owed, Tridiagonal& out) const {
    const Kernels& simd = kernels();
    const View& pairs = pairs_.view;
    const Range rows = aligned_from(j);
    double weights[2 * kMaxStep];
    for (Index c = 0; c < owed; ++c) weights[c] = pairs(j, c ^ 1U);
    double* const v = a_.column(j);
    simd.subtract_product(&pairs(rows.first, 0), pairs.stride, rows.size, owed, weights,
                          v + rows.first);
    out.diagonal[j] = v[j];
    if (j + 1 == out.diagonal.size()) return;
    const double tau = make_reflector(v[j + 1], v + j + 2, a_.rows - j - 2);
    out.tau[j] = tau;
    out.off_diagonal[j] = v[j + 1];
    v[j + 1] = 1.0;
    std::fill(v + rows.first, v + j + 1, 0.0);
    std::copy_n(v + rows.first, rows.size, &pairs(rows.first, owed));

    // w = tau A v - (tau^2 v'A v / 2) v
    double* const w = pairs.column(owed + 1);
    multiply_updated(rows, owed, j % 2 == 1);
    std::fill(w + rows.first, w + j + 1, 0.0);
    const double along = 0.5 * tau * dot(w + rows.first, v + rows.first, rows.size);
    scale_vector(w + rows.first, rows.size, tau);
    const double factor = tau * along;
    simd.subtract_product(v + rows.first, 0, rows.size, 1, &factor, w + rows.first);
    std::copy_n(w + rows.first, rows.size, &swapped_.view(rows.first, owed));
    std::copy_n(v + rows.first, rows.size, &swapped_.view(rows.first, owed + 1));
  }

  void update_from(Index first, Index owed) const {
    const Range rest{first, a_.rows - first};
    multiply_lower(pairs_.view.block(rest, {0, owed}),
                   Operand(swapped_.view.block(rest, {0, owed})).t(), a_.block(rest, rest),
                   Update::kSubtract);
  }

 private:
  Range aligned_from(Index row) const {
    const Index first = row / kMaxLanes * kMaxLanes;
    return {first, a_.rows - first};
  }

  // Pair column owed + 1 becomes (A - what is owed) v, where v is pair column `owed`. A product
  // that runs backwards starts with what the last one left in the caches.
  void multiply_updated(Range rows, Index owed, bool backwards) const {
    const Kernels& simd = kernels();
    const Index order = rows.size;
    const View pairs = pairs_.view.row_block(rows);
    const View partials = partials_.view.row_block(rows);
    const double* const v = pairs.column(owed);
    double* const w = pairs.column(owed + 1);
    const Index pieces = order < 256 ? 1 : (order < 448 ? 4 : (order < 704 ? 8 : kMaxPieces));
    // Columns from order (1 - sqrt(1 - q)) on hold the share 1 - q of a triangle.
    const auto boundary = [&](Index piece) {
      const double rest = std::sqrt(1.0 - static_cast<double>(piece) / static_cast<double>(pieces));
      const double columns = std::round(static_cast<double>(order) / kMaxLanes * rest) * kMaxLanes;
      return order - static_cast<Index>(columns);
    };
    double weights[2 * kMaxStep];
    parallel_for(pieces, [&](Index task) {
      const Index piece = backwards ? pieces - 1 - task : task;
      const Index first = boundary(piece);
      double* const y = piece == 0 ? w : partials.column(piece);
      std::fill(y + first, y + order, 0.0);
      simd.add_symmetric_product(&a_(rows.first, rows.first), a_.stride, order,
                                 {first, boundary(piece + 1) - first}, v, y);
      const Range mine =
          Range{0, owed}.piece(piece, round_up(ceil_div(owed, pieces), kColumnGroup));
      simd.project(pairs.column(mine.first), pairs.stride, order, mine.size, v,
                   weights + mine.first);
    });
    // A piece reaches only the rows from its first column on.
    double minus_ones[kMaxPieces];
    std::fill_n(minus_ones, pieces, -1.0);
    for (Index piece = 1; piece < pieces; ++piece) {
      const Index first = boundary(piece);
      simd.subtract_product(&partials(first, 1), partials.stride, boundary(piece + 1) - first,
                            piece, minus_ones, w + first);
    }
    for (Index c = 0; c < owed; c += 2) std::swap(weights[c], weights[c + 1]);
    simd.subtract_product(pairs.data, pairs.stride, order, owed, weights, w);
  }

  View a_;
  Workspace pairs_;
  Workspace swapped_;
  Workspace partials_;
};

constexpr Index kSymmetricTaskEntries = Index{1} << 15U;

double largest_in_lower(const View& a) {
  std::vector<double> largest(a.cols);
  parallel_pieces({0, a.cols}, ceil_div(kSymmetricTaskEntries, a.rows), [&](Range cols) {
    for (Index j = cols.first; j < cols.end(); ++j) {
      double value = 0.0;
      for (Index i = j; i < a.rows; ++i) value = std::max(value, std::abs(a(i, j)));
      largest[j] = value;
    }
  });
  return *std::max_element(largest.begin(), largest.end());
}

}  // namespace

Tridiagonal tridiagonalize(const View& a) {
  const Index n = a.rows;
  const Index padded = round_up(n, kMaxLanes);
  // With an even number of cache lines in each, columns could compete for the same few sets.
  const Index stride = padded | kMaxLanes;
  const std::vector<double> zeros(n);
  Tridiagonal out{binary_unit(largest_in_lower(a)), zeros, zeros, zeros,
                  Buffer(stride * padded),          {}};
  const View work(out.storage.data(), padded, padded, stride);
  out.reflectors = work.block({0, n}, {0, n});
  prepare_pages(work.data, stride * padded);
  const double factor = 1.0 / out.unit;
  parallel_pieces({0, padded}, ceil_div(kSymmetricTaskEntries, n), [&](Range cols) {
    work.column_block(cols).fill(0.0);
    for (Index j = cols.first; j < cols.end(); ++j) {
      for (Index i = j; i < n; ++i) work(i, j) = a(i, j) * factor;
    }
  });

  const Index step = n < 256 ? 8 : kMaxStep;
  const Reduction reduction(work, step);
  for_each_piece({0, n}, step, [&](Range panel) {
    checkpoint();
    for (Index j = panel.first; j < panel.end(); ++j) {
      // The tile also updates some entries above the diagonal.
      std::fill(work.column(j) + j - std::min(j, 2 * kTileVectors * kMaxLanes), &work(j, j), 0.0);
      reduction.reduce_column(j, 2 * (j - panel.first), out);
    }
    if (panel.end() < n) reduction.update_from(panel.end(), 2 * panel.size);
  });
  return out;
}

void apply_reflectors(const Tridiagonal& reduced, const View& z) {
  const Index n = z.rows;
  if (n < 2) return;
  // A block's triangle T costs as much as applying the block to step / 2 vectors.
  const Index step = n < 96 ? 12 : (z.cols < 512 ? 48 : (z.cols < 1200 ? 96 : 144));
  const Range all{0, n - 1};
  const auto rows_of = [&](Range cols) { return Range{cols.first + 1, n - cols.first - 1}; };
  const Workspace triangles(step, all.size);
  parallel_pieces(all, step, [&](Range cols) {
    write_block_reflector(reduced.reflectors.block(rows_of(cols), cols), &reduced.tau[cols.first],
                          triangles.view.block({0, cols.size}, cols));
  });
  const Buffer buffer(2 * z.cols * step);
  for (Index block = ceil_div(all.size, step); block-- > 0;) {
    const Range cols = all.piece(block, step);
    const Operand v = reduced.reflectors.block(rows_of(cols), cols);
    const View target = z.row_block(rows_of(cols));
    const View overlaps(buffer.data(), z.cols, cols.size);
    const View weights(buffer.data() + z.cols * step, z.cols, cols.size);
    // Z -= V ((Z'V) T')'
    multiply(Operand(target).t(), v, overlaps);
    multiply(overlaps, Operand(triangles.view.block({0, cols.size}, cols)).t(), weights);
    multiply(v, Operand(weights).t(), target, Update::kSubtract);
  }
}

}  // namespace loadstone
