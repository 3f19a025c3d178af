#include "data/genotype_data.h"

#include "linalg/matrix.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

// The missing code shares the digit of two first alleles.
constexpr ByCode kFirstAlleles{2.0, 2.0, 1.0, 0.0};

// Calls visit(variants, sums) in parallel, with a row of zeros for each variant.
template <class Visit>
void for_each_tile(Range variants, const Visit& visit) {
  parallel_pieces(variants, kTileVariants, [&](Range some) {
    const Block sums(some.size);
    sums.view().fill(0.0);
    visit(some, sums);
  });
}

}  // namespace

ByCode filled_counts(const Calls& calls, const Table& table, Index variant) {
  ByCode counts = calls.counts(table.stored_lines()[variant]);
  counts[kMissingCode] = table.fill(0, variant);
  return counts;
}

// Each reading sums the weights of its digits 1 and 2, and counts the rows of digit 1. No weight
// is found as a difference, so a code that no one has weighs exactly 0.
void tally_codes(const Calls& calls, const Table& table,
                 const std::function<void(Index, const ByCode&, Index)>& visit) {
  constexpr DigitFactors kTally{{{}, {1.0, 0.0, 1.0}, {0.0, 1.0, 0.0}}};
  const CallTiles tiles(calls, table);
  const Block weights(tiles.slots());
  weights.view().fill(0.0);
  for (Index i = 0; i < table.rows(); ++i) {
    double* const row = weights.row(tiles.slot(i));
    row[0] = row[1] += table.weight(i);
    ++row[2];
  }
  for_each_tile({0, table.cols()}, [&](Range variants, const Block& plain) {
    const Block rest(variants.size);
    rest.view().fill(0.0);
    tiles.sum_over_people(variants, Digits::kPlain, kTally, weights, nullptr, plain.row(0));
    tiles.sum_over_people(variants, Digits::kComplement, kTally, weights, nullptr, rest.row(0));
    for (Index j = 0; j < variants.size; ++j) {
      visit(variants.first + j, {rest.row(j)[1], rest.row(j)[0], plain.row(j)[0], plain.row(j)[1]},
            static_cast<Index>(rest.row(j)[2]));
    }
  });
}

GenotypeData::GenotypeData(const Table& table, Scaling scaling, const Calls& calls)
    : Data(table, std::move(scaling)), calls_(calls), tiles_(calls, table) {}

GenotypeData::Coding GenotypeData::coding(Index variant) const {
  const ByCode counts = filled_counts(calls_, table(), variant);
  const double factor = scaling().factor[variant];
  const double limit = scaling().clip / scaling().unit;
  const auto scaled = [&](double x) {
    return Extended{x}.minus(scaling().center[variant]) * factor;
  };
  Coding result{{}, scaled(counts[3]), (counts[2] - counts[3]) * factor, {}};
  for (unsigned code = 0; code < 4; ++code) {
    result.values[code] = std::clamp(scaled(counts[code]), -limit, limit);
    result.extra[code] = result.values[code] - scaled(counts[code == kMissingCode ? 0 : code]);
  }
  return result;
}

void GenotypeData::to_slots(const Operand& by_row, const Block& by_slot) const {
  by_slot.view().fill(0.0);
  for_each_piece({0, rows()}, 1024, [&](Range some) {
    const arma::mat part = to_matrix(by_row.row_block(some).t());
    for (Index i = 0; i < some.size; ++i) {
      double* const sums = by_slot.row(tiles_.slot(some.first + i));
      for (Index b = 0; b < part.n_rows; ++b)
        sums[b] += root_weight(some.first + i) * part.at(b, i);
    }
  });
}

void GenotypeData::from_slots(const Block& by_slot, const View& by_row) const {
  for (Index i = 0; i < rows(); ++i) {
    const double* const sums = by_slot.row(tiles_.slot(i));
    for (Index b = 0; b < by_row.cols; ++b) by_row(i, b) = root_weight(i) * sums[b];
  }
}

// All variants share the tables, which therefore hold plain counts. Only missing and clipped calls
// have an extra, and they are rare.
void GenotypeData::gather(Range variants, const Block& u, const View& out) const {
  const Kernels& simd = kernels();
  const BlockSum total = sum_rows(u.row(0), u.rows());
  for_each_tile(variants, [&](Range some, const Block& counted) {
    std::vector<Coding> codings(some.size);
    double extra[4][kTileVariants];
    for (Index j = 0; j < some.size; ++j) {
      codings[j] = coding(some.first + j);
      for (Index code = 0; code < 4; ++code) extra[code][j] = codings[j].extra[code];
    }
    std::vector<unsigned> rare_codes;
    for (unsigned code = 0; code < 4; ++code) {
      if (std::any_of(extra[code], extra[code] + some.size, [](double x) { return x != 0.0; }))
        rare_codes.push_back(code);
    }
    const Block extras(some.size);
    extras.view().fill(0.0);
    const auto add_extras = [&](const CallStrip& strip, Index slot) {
      for (const unsigned code : rare_codes)
        simd.gather_matches(&strip, code, extra[code], u.row(slot), extras.row(0));
    };
    tiles_.sum_over_people(some, Digits::kPlain, plain_factors(kFirstAlleles), u, add_extras,
                           counted.row(0));
    for (Index b = 0; b < out.cols; ++b) {
      double* const column = &out(some.first - variants.first, b);
      for (Index j = 0; j < some.size; ++j)
        column[j] =
            codings[j].base * total[b] + codings[j].slope * counted.row(j)[b] + extras.row(j)[b];
    }
  });
}

void GenotypeData::scatter(Range variants, const Operand& w, const Block& out) const {
  const auto terms = [&](Range some, ByCode* values, double* block) {
    for (Index j = 0; j < some.size; ++j) values[j] = coding(some.first + j).values;
    std::fill_n(block, some.size * kBlockWidth, 0.0);
    copy(w.row_block({some.first - variants.first, some.size}).t(),
         View(block, w.cols(), some.size, kBlockWidth));
  };
  tiles_.sum_over_variants(variants, terms, out.view());
}

Index GenotypeData::stretch() const {
  return std::clamp<Index>((Index{1} << 28U) / calls_.line_bytes(), 4096, 1U << 17U);
}

void GenotypeData::gather_columns(Range variants, const Operand& u, const View& out) const {
  const Block by_slot(tiles_.slots());
  for_each_piece({0, u.cols()}, kBlockWidth, [&](Range columns) {
    to_slots(u.column_block(columns), by_slot);
    gather(variants, by_slot, out.column_block(columns));
  });
}

void GenotypeData::multiply(Side side, const Operand& w, const View& out) const {
  if (side == Side::kWide) {
    gather_columns({0, cols()}, w, out);
    return;
  }
  const Block by_slot(tiles_.slots());
  for_each_piece({0, w.cols()}, kBlockWidth, [&](Range columns) {
    by_slot.view().fill(0.0);
    scatter({0, cols()}, w.column_block(columns), by_slot);
    from_slots(by_slot, out.column_block(columns));
  });
}

void GenotypeData::visit_wide_product(const Operand& w, const VisitPiece& visit) const {
  for_each_piece({0, cols()}, stretch(), [&](Range variants) {
    arma::mat piece = uninitialized(variants.size, w.cols());
    gather_columns(variants, w, piece);
    visit(variants, piece);
  });
}

// X X'U is a sum over stretches of the file, so a file beyond memory is read once for it.
NormalProduct GenotypeData::normal_product(Side side, Index /*width*/) const {
  if (side == Side::kTall) {
    return [this](const View& in, const View& out) {
      arma::mat middle = uninitialized(rows(), in.cols);
      multiply(Side::kTall, in, middle);
      multiply(Side::kWide, middle, out);
    };
  }
  const auto u = std::make_shared<const Block>(tiles_.slots());
  const auto sums = std::make_shared<const Block>(tiles_.slots());
  const auto room = std::make_shared<const Block>(std::min(stretch(), cols()));
  return [this, u, sums, room](const View& in, const View& out) {
    to_slots(in, *u);
    sums->view().fill(0.0);
    for_each_piece({0, cols()}, stretch(), [&](Range variants) {
      const View middle(room->row(0), variants.size, in.cols);
      gather(variants, *u, middle);
      scatter(variants, middle, *sums);
    });
    from_slots(*sums, out);
  };
}

std::vector<double> GenotypeData::row_squares(Side side) const {
  const auto squared = [&](Index variant) {
    ByCode values = coding(variant).values;
    for (double& value : values) value *= value;
    return values;
  };
  std::vector<double> squares(oriented(side).rows());
  if (side == Side::kWide) {
    tally_codes(calls_, table(), [&](Index j, const ByCode& weights, Index /*gaps*/) {
      const ByCode values = squared(j);
      for (Index code = 0; code < 4; ++code)
        squares[j] += weights[code] > 0.0 ? weights[code] * values[code] : 0.0;
    });
    return squares;
  }
  const Block sums(tiles_.slots());
  sums.view().fill(0.0);
  const auto terms = [&](Range some, ByCode* values, double* block) {
    for (Index j = 0; j < some.size; ++j) values[j] = squared(some.first + j);
    std::fill_n(block, some.size * kBlockWidth, 1.0);
  };
  tiles_.sum_over_variants({0, cols()}, terms, sums.view());
  for (Index i = 0; i < rows(); ++i) squares[i] = table().weight(i) * *sums.row(tiles_.slot(i));
  return squares;
}

// The calls are the file's memory, so they earn the solver none for A'A, and 80 MB for a basis.
Costs GenotypeData::costs(Side side) const {
  const double product =
      static_cast<double>(cols()) * (0.09 * static_cast<double>(tiles_.slots()) + 40.0);
  return {0.0, product, product, Data::costs(side).gram, 10.0 * 0x1p20};
}

}  // namespace loadstone
