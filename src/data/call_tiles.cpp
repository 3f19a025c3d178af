#include "data/call_tiles.h"

#include <cstring>

#include "linalg/product.h"
#include "runtime/parallel.h"

namespace loadstone {

DigitFactors plain_factors(const ByCode& values) {
  DigitFactors factors;
  std::fill_n(factors.of[0], kBlockWidth, values[0]);
  std::fill_n(factors.of[1], kBlockWidth, values[2]);
  std::fill_n(factors.of[2], kBlockWidth, values[3]);
  return factors;
}

struct CallTiles::Tile {
  // The padding keeps the groups of one variant in different sets of the cache.
  static constexpr Index kStride = kTileVariants + 1;

  CallGroup calls[kRunGroups][kStride];
  double tables[kWordTablesSize];
  double rows[kTileVariants * kBlockWidth];
  ByCode values[kTileVariants];
  double corrections[kTileVariants];  // what a missing call has beyond its digit
};

CallTiles::CallTiles(const Calls& calls, const Table& table)
    : calls_(calls), variants_(table.stored_lines()), slots_(table.rows()) {
  const Choice& people = table.stored_positions();
  std::vector<Index> ranks(ceil_div(calls.people, kGroupCalls));
  for (Index i = 0; i < people.size(); ++i) ranks[people[i] / kGroupCalls] = 1;
  for (Index group = 0; group < ranks.size(); ++group) {
    if (ranks[group] == 0) continue;
    ranks[group] = groups_.size();
    groups_.push_back(group);
  }
  marks_.resize(groups_.size());
  for (Index i = 0; i < people.size(); ++i) {
    const Index rank = ranks[people[i] / kGroupCalls];
    const Index call = people[i] % kGroupCalls;
    slots_[i] = rank * kGroupCalls + call;
    marks_[rank].words[call / kWordCalls] |= std::uint64_t{1} << (2 * (call % kWordCalls));
  }
}

void CallTiles::load(Range variants, Range groups, Tile& tile) const {
  constexpr Index kAhead = 6;
  const Index length = calls_.line_bytes();
  for (Index j = 0; j < variants.size; ++j) {
    const std::uint8_t* const line = calls_.line(variants_[variants.first + j]);
    const std::uint8_t* const later =
        calls_.line(variants_[std::min(variants.first + j + kAhead, variants.end() - 1)]);
    for (Index g = 0; g < groups.size; ++g) {
      const Index start = groups_[groups.first + g] * sizeof(CallGroup);
      CallGroup& group = tile.calls[g][j];
      __builtin_prefetch(later + std::min(start + sizeof(CallGroup), length) - 1);
      if (start + sizeof(CallGroup) <= length) {
        std::memcpy(&group, line + start, sizeof(CallGroup));
      } else {
        group = {};
        std::memcpy(&group, line + start, length - start);
      }
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
      for (std::uint64_t& word : group.words) word = __builtin_bswap64(word);
#endif
    }
    __builtin_prefetch(later + groups_[groups.first] * sizeof(CallGroup));
  }
}

void CallTiles::sum_over_people(Range variants, Digits digits, const DigitFactors& factors,
                                const Block& by_slot, const Inspect& inspect, double* out) const {
  const Kernels& simd = kernels();
  const std::unique_ptr<Tile> tile(new Tile);
  for_each_piece({0, groups_.size()}, kRunGroups, [&](Range groups) {
    checkpoint();
    load(variants, groups, *tile);
    for (Index g = 0; g < groups.size; ++g) {
      const Index group = groups.first + g;
      if (inspect) inspect({tile->calls[g], variants.size, &marks_[group]}, group * kGroupCalls);
      simd.encode_calls(tile->calls[g], variants.size, static_cast<std::uint64_t>(digits));
      for (Index word = 0; word < kGroupWords; ++word) {
        if (marks_[group].words[word] == 0) continue;
        const Index slot = group * kGroupCalls + word * kWordCalls;
        simd.tabulate_calls(&factors, 0, by_slot.row(slot), tile->tables);
        simd.look_up_calls(tile->calls[g], word, variants.size, tile->tables, out);
      }
    }
  });
}

void CallTiles::add_variants(Range variants, Range groups, const Terms& terms,
                             const View& out) const {
  const Kernels& simd = kernels();
  const std::unique_ptr<Tile> tile(new Tile);
  const auto add_words = [&](Index j, Range run) {
    DigitFactors factors[kWordCalls];
    std::transform(tile->values + j, tile->values + j + kWordCalls, factors, plain_factors);
    simd.tabulate_calls(factors, 1, tile->rows + j * kBlockWidth, tile->tables);
    for (Index g = 0; g < run.size; ++g) {
      CallGroup* const by_person = &tile->calls[g][j];
      simd.transpose_calls(by_person);
      simd.encode_calls(by_person, kWordCalls, static_cast<std::uint64_t>(Digits::kPlain));
      for (Index word = 0; word < kGroupWords; ++word) {
        if (marks_[run.first + g].words[word] == 0) continue;
        simd.look_up_calls(by_person, word, kWordCalls, tile->tables,
                           out.column((run.first + g) * kGroupCalls + word * kWordCalls));
      }
    }
  };
  for_each_piece(variants, kTileVariants, [&](Range some) {
    checkpoint();
    terms(some, tile->values, tile->rows);
    for (Index j = 0; j < some.size; ++j)
      tile->corrections[j] = tile->values[j][kMissingCode] - tile->values[j][0];
    for (Index j = some.size; j < round_up(some.size, kWordCalls); ++j) {
      tile->values[j] = {};
      std::fill_n(tile->rows + j * kBlockWidth, kBlockWidth, 0.0);
    }
    for_each_piece(groups, kRunGroups, [&](Range run) {
      load(some, run, *tile);
      for (Index g = 0; g < run.size; ++g) {
        const CallStrip strip{tile->calls[g], some.size, &marks_[run.first + g]};
        simd.scatter_matches(&strip, kMissingCode, tile->corrections, tile->rows,
                             out.column((run.first + g) * kGroupCalls));
        std::fill(tile->calls[g] + some.size, tile->calls[g] + kTileVariants, CallGroup{});
      }
      for (Index j = 0; j < some.size; j += kWordCalls) add_words(j, run);
    });
  });
}

// Tasks share out the people if there are enough. Otherwise each needs sums of its own.
void CallTiles::sum_over_variants(Range variants, const Terms& terms, const View& out) const {
  constexpr Index kEnoughTasks = 16;
  const Range all{0, groups_.size()};
  if (all.size >= kEnoughTasks * kRunGroups) {
    parallel_pieces(all, kRunGroups, [&](Range run) { add_variants(variants, run, terms, out); });
    return;
  }
  sum_over_slabs(variants.size, kTileVariants, out, [&](Range slab, const View& partial) {
    add_variants({variants.first + slab.first, slab.size}, all, terms, partial);
  });
}

}  // namespace loadstone
