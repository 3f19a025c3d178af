#include "data/block_storage.h"

#include "data/block_data.h"
#include "data/holes.h"
#include "linalg/matrix.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// The same cells as `like`, with its weights and fill, in a block that starts at a row and column.
Table in_block(std::shared_ptr<const Storage> block, const Table& like, Index row, Index column) {
  const auto from = [](const Choice& chosen, Index first) {
    std::vector<Index> places(chosen.size());
    for (Index i = 0; i < places.size(); ++i) places[i] = chosen[i] - first;
    return places;
  };
  Table part = Table(std::move(block), like.is_transposed())
                   .select_rows(from(like.stored_rows(), row))
                   .select_columns(from(like.stored_columns(), column))
                   .weighted_like(like);
  if (!like.is_filled()) return part;
  const Holes holes(part);
  std::vector<double> fill(holes.size());
  for (Index j = 0; j < part.cols(); ++j) {
    for (Index h = holes.starts[j]; h < holes.starts[j + 1]; ++h)
      fill[h] = like.fill(holes.rows[h], j);
  }
  return part.filled(holes, fill);
}

std::vector<Measure> as_measures(const Table& part, const ColumnMoments& moments) {
  std::vector<Measure> measures(part.cols());
  for (Index j = 0; j < part.cols(); ++j)
    measures[j] = {moments.means[j], moments.norms[j], moments.size.weight};
  if (moments.gap_weights.empty()) return measures;
  const Holes holes(part);
  for (Index j = 0; j < part.cols(); ++j) {
    measures[j].gap_weight = moments.gap_weights[j];
    measures[j].weight -= moments.gap_weights[j];
    measures[j].gaps = holes.of_column(j).size;
  }
  return measures;
}

// Adds some rows to the cross-product of those before, unless they have gaps or their squares are
// near the ends of a double's range. It gains their own and, as in Measure, that of the means.
bool add_cross_product(const Table& part, const ColumnMoments& moments, arma::mat& room,
                       Measures& total) {
  const Index p = part.cols();
  const auto is_moderate = [](double x) {
    return x == 0.0 || (std::abs(x) > 1e-100 && std::abs(x) < 1e100);
  };
  const std::vector<double> means = moments.rounded_means();
  if (!moments.gap_weights.empty() || !std::all_of(means.begin(), means.end(), is_moderate) ||
      !std::all_of(moments.norms.begin(), moments.norms.end(), is_moderate)) {
    return false;
  }
  const auto data = make_data(part, unit_length_scaling(moments));
  const double unit = data->scaling().unit;
  total.cross_product_error =
      std::max(total.cross_product_error, data->gram(Side::kTall, room) * unit * unit);
  const double before = total.variables[0].weight;
  const double root = std::sqrt(before * (moments.size.weight / (before + moments.size.weight)));
  std::vector<double> apart(p);
  for (Index j = 0; j < p; ++j) apart[j] = root * moments.means[j].minus(total.variables[j].mean);
  parallel_pieces({0, p}, 64, [&](Range columns) {
    for (Index j = columns.first; j < columns.end(); ++j) {
      const double length = moments.norms[j] * unit * unit;
      for (Index i = j; i < p; ++i)
        total.cross_product.at(i, j) +=
            room.at(i, j) * moments.norms[i] * length + apart[i] * apart[j];
    }
  });
  return true;
}

}  // namespace

const double* BlockStorage::read(Index line, Range positions, double* scratch) const {
  const Index step = layout_.step;
  for (Index at = positions.first; at < positions.end();) {
    const Index block = (layout_.cuts_lines ? line : at) / step;
    const Range run = layout_.cuts_lines
                          ? positions
                          : Range{at % step, std::min(step - at % step, positions.end() - at)};
    const auto stored = cache_.part(block, run.size);
    double* const out = scratch + (at - positions.first);
    const double* const values = stored->read(layout_.cuts_lines ? line % step : line, run, out);
    if (values != out) std::copy_n(values, run.size, out);
    at += run.size;
  }
  return scratch;
}

void BlockStorage::gather(Index line, const Index* positions, Index count, double* out) const {
  const Index step = layout_.step;
  if (layout_.cuts_lines) {
    cache_.part(line / step, count)->gather(line % step, positions, count, out);
    return;
  }
  std::vector<Index> places;
  for (Index i = 0; i < count; i += places.size()) {
    const Index block = positions[i] / step;
    places.clear();
    for (Index e = i; e < count && positions[e] / step == block; ++e)
      places.push_back(positions[e] % step);
    cache_.part(block, places.size())->gather(line, places.data(), places.size(), out + i);
  }
}

void BlockStorage::pass(const Table& table, const Visit& visit) const {
  const Choice& cut = layout_.cuts_lines ? table.stored_lines() : table.stored_positions();
  std::vector<std::vector<Index>> members(blocks());
  for (Index i = 0; i < cut.size(); ++i) members[cut[i] / layout_.step].push_back(i);
  const bool by_rows = cuts_rows(table);
  for (Index block = 0; block < blocks(); ++block) {
    const std::vector<Index>& mine = members[block];
    if (mine.empty()) continue;
    report_progress(block, blocks());
    checkpoint();
    const Index first = layout_.range(block).first;
    const Table part = by_rows
                           ? in_block(cache_.whole(block), table.select_rows(mine), first, 0)
                           : in_block(cache_.whole(block), table.select_columns(mine), 0, first);
    try {
      visit(part, mine);
    } catch (Failure& failure) {
      Index& place = by_rows ? failure.row : failure.column;
      if (place < mine.size()) place = mine[place];
      throw;
    }
  }
}

std::vector<std::vector<Index>> BlockStorage::gaps(const Table& table) const {
  std::vector<std::vector<Index>> found(table.lines());
  pass(table, [&](const Table& part, const std::vector<Index>& members) {
    const std::vector<std::vector<Index>> some = part.storage().gaps(part);
    for (Index line = 0; line < some.size(); ++line) {
      std::vector<Index>& all = found[layout_.cuts_lines ? members[line] : line];
      for (const Index position : some[line])
        all.push_back(layout_.cuts_lines ? position : members[position]);
    }
  });
  for (std::vector<Index>& positions : found) std::sort(positions.begin(), positions.end());
  return found;
}

// A tall table will be asked for its cross-product next, so this pass takes that along.
Measures BlockStorage::measure(const Table& table) const {
  const Index p = table.cols();
  const bool by_rows = cuts_rows(table);
  Measures total{std::vector<Measure>(p)};
  if (by_rows && !table.is_filled() && p <= std::min(table.rows(), kMaxOrder))
    total.cross_product.zeros(p, p);
  arma::mat room = uninitialized(total.cross_product.n_rows, total.cross_product.n_cols);
  pass(table, [&](const Table& part, const std::vector<Index>& members) {
    if (part.size().weight == 0.0) return;
    const ColumnMoments moments = observed_moments(part);
    if (!total.cross_product.empty() && !add_cross_product(part, moments, room, total))
      total.cross_product.reset();
    const std::vector<Measure> more = as_measures(part, moments);
    for (Index j = 0; j < more.size(); ++j) total.variables[by_rows ? j : members[j]].add(more[j]);
  });
  mirror_lower(total.cross_product);
  return total;
}

std::unique_ptr<Data> BlockStorage::data(const Table& table, Scaling scaling) const {
  return std::make_unique<BlockData>(table, std::move(scaling), *this);
}

}  // namespace loadstone
