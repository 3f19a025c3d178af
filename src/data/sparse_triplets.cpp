#include "data/sparse_triplets.h"

#include "linalg/matrix.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// Neighbours share a row or a column, so each would wait for the sum that the
// last one stored. Transposing square tiles of the list sets them apart.
template <class Entry>
void set_neighbours_apart(std::vector<Entry>& entries) {
  constexpr Index kSide = 16;
  for (Index tile = 0; tile + kSide * kSide <= entries.size(); tile += kSide * kSide) {
    for (Index j = 1; j < kSide; ++j) {
      for (Index i = 0; i < j; ++i)
        std::swap(entries[tile + i * kSide + j], entries[tile + j * kSide + i]);
    }
  }
}

}  // namespace

SparseTriplets::SparseTriplets(const SparseParts& parts, Side side, Index entries)
    : u_(parts.u(side)), w_(parts.w(side)), pairs_(w_.size()) {
  // Each slab clears and adds a whole image, which takes entries to repay.
  constexpr Index kLeastEntries = 4096;
  const Index slabs = entries < 2 * kLeastEntries ? 1 : (entries < 16 * w_.size() ? 2 : 4);
  slabs_.resize(slabs);
  parallel_for(slabs, [&](Index position) {
    Slab& slab = slabs_[position];
    slab.rows = Range{0, u_.size()}.piece(position, ceil_div(u_.size(), slabs));
    slab.entries.reserve(entries / slabs + entries / 16);
    parts.for_each_entry(side, slab.rows, [&](Index row, Index column, double value) {
      slab.entries.push_back(
          {static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column), value});
    });
    set_neighbours_apart(slab.entries);
    slab.middle.resize(slab.rows.size);
    slab.image.resize(w_.size());
  });
}

// T = S V - u (w'V), then S'T and u'T.
void SparseTriplets::multiply_slab(const Pair& along_w, Slab& slab) const {
  const double* const u = u_.data() + slab.rows.first;
  const Pair* const in = pairs_.data();
  Pair* const middle = slab.middle.data();
  Pair* const image = slab.image.data();
  const Pair start = -along_w;
  for (Index i = 0; i < slab.rows.size; ++i) middle[i] = start * u[i];
  for (const Entry entry : slab.entries) middle[entry.row] += in[entry.column] * entry.value;
  std::fill(slab.image.begin(), slab.image.end(), Pair{});
  for (const Entry entry : slab.entries) image[entry.column] += middle[entry.row] * entry.value;
  Pair total{};
  for_each_piece({0, slab.rows.size}, 32, [&](Range run) {
    Pair sum{};
    for (Index i = run.first; i < run.end(); ++i) sum += middle[i] * u[i];
    total += sum;
  });
  slab.along_u = total;
}

// A'T = S'T - w (u'T)
void SparseTriplets::multiply_normal(const View& in, const View& out) {
  constexpr Index kTaskRows = 8192;
  const Index order = w_.size();
  const double* const first = in.column(0);
  const double* const last = in.column(in.cols - 1);
  parallel_pieces({0, order}, kTaskRows, [&](Range rows) {
    for (Index i = rows.first; i < rows.end(); ++i) pairs_[i] = Pair{first[i], last[i]};
  });
  const Pair along_w{dot(w_.data(), first, order), dot(w_.data(), last, order)};
  parallel_for(slabs_.size(), [&](Index slab) { multiply_slab(along_w, slabs_[slab]); });
  Pair along_u{};
  for (const Slab& slab : slabs_) along_u += slab.along_u;
  parallel_pieces({0, order}, kTaskRows, [&](Range rows) {
    for (Index i = rows.first; i < rows.end(); ++i) {
      Pair sum = -along_u * w_[i];
      for (const Slab& slab : slabs_) sum += slab.image[i];
      out(i, 0) = sum[0];
      out(i, out.cols - 1) = sum[1];
    }
  });
}

}  // namespace loadstone
