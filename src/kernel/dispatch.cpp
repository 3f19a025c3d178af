// This must come before any function.
#include "kernel/unaligned_moves.h"
// The kernels.
#include "kernel/block.h"
#include "kernel/calls.h"
#include "kernel/entrywise.h"
#include "kernel/kernels.h"
#include "kernel/matrix_vector.h"
#include "kernel/narrow.h"
#include "kernel/pack.h"
#include "kernel/secular.h"
#include "kernel/tile.h"

#ifdef __x86_64__
#define LOADSTONE_HAS_AVX2
// The GCC 8 of Rtools40 cannot describe AVX-512 registers to Windows (GCC bug 65782).
#if !defined(_WIN32) || defined(__clang__) || __GNUC__ >= 10
#define LOADSTONE_HAS_AVX512
#endif
#endif

// GCC for ARM hoists loads before it assigns registers, and then spills the tile.
#if defined(__aarch64__) && !defined(__clang__)
#define LOADSTONE_KEEP_ORDER __attribute__((optimize("no-schedule-insns")))
#else
#define LOADSTONE_KEEP_ORDER
#endif

namespace loadstone {
namespace {

// Each entry<Kernel> is the kernel compiled for one instruction set. Its
// argument types are deduced from the member of Kernels that it is assigned to.
struct Baseline {
  static constexpr Index kLanes = 2;
  template <class Kernel, class... Args>
  LOADSTONE_KEEP_ORDER static void entry(Args... args) {
    Kernel::run(args...);
  }
};

#ifdef LOADSTONE_HAS_AVX2
struct Avx2 {
  static constexpr Index kLanes = 4;
  template <class Kernel, class... Args>
  __attribute__((target("avx2,fma"))) static void entry(Args... args) {
    Kernel::run(args...);
  }
};
#endif

#ifdef LOADSTONE_HAS_AVX512
struct Avx512 {
  static constexpr Index kLanes = 8;
  template <class Kernel, class... Args>
  __attribute__((target("avx512f,avx2,fma"))) static void entry(Args... args) {
    Kernel::run(args...);
  }
};
#endif

template <class Set>
Kernels compile(const char* name) {
  constexpr Index kLanes = Set::kLanes;
  Kernels set{};
  set.name = name;
  set.lanes = kLanes;
  set.tile_rows = kTileVectors * kLanes;
  set.tile_cols = simd::tile_cols(kLanes);
  set.tile[0] = Set::template entry<simd::Tile<kLanes, 1>>;
  set.tile[1] = Set::template entry<simd::Tile<kLanes, 2>>;
  set.tile[2] = Set::template entry<simd::Tile<kLanes, 3>>;
  set.pack_along = Set::template entry<simd::PackAlong<kLanes>>;
  set.pack_across = Set::template entry<simd::PackAcross<kLanes>>;
  set.power_sums = Set::template entry<simd::AddPowerSums<kLanes>>;
  set.add_squares = Set::template entry<simd::AddSquares<kLanes>>;
  set.center_each = Set::template entry<simd::CenterEach<kLanes>>;
  set.cap_and_weigh = Set::template entry<simd::CapAndWeigh<kLanes>>;
  set.add_powers = Set::template entry<simd::AddPowers<kLanes>>;
  set.project = Set::template entry<simd::Project<kLanes>>;
  set.subtract_product = Set::template entry<simd::SubtractProduct<kLanes>>;
  set.subtract_outer = Set::template entry<simd::SubtractOuter<kLanes>>;
  set.add_symmetric_product = Set::template entry<simd::AddSymmetricProduct<kLanes>>;
  set.rotate = Set::template entry<simd::Rotate<kLanes>>;
  set.plane_sums = Set::template entry<simd::SumPlane<kLanes>>;
  set.sum_poles = Set::template entry<simd::SumPoles<kLanes>>;
  set.multiply_ratios = Set::template entry<simd::MultiplyRatios<kLanes>>;
  set.divide_by_gaps = Set::template entry<simd::DivideByGaps<kLanes>>;
  set.narrow_scatter = Set::template entry<simd::NarrowScatter<kLanes>>;
  set.narrow_gather = Set::template entry<simd::NarrowGather<kLanes>>;
  set.sparse_scatter = Set::template entry<simd::SparseScatter<kLanes>>;
  set.sparse_gather = Set::template entry<simd::SparseGather<kLanes>>;
  set.packed_scatter = Set::template entry<simd::SparseScatter<kLanes>>;
  set.packed_gather = Set::template entry<simd::SparseGather<kLanes>>;
  set.encode_calls = Set::template entry<simd::EncodeCalls<kLanes>>;
  set.tabulate_calls = Set::template entry<simd::TabulateCalls<kLanes>>;
  set.look_up_calls = Set::template entry<simd::LookUpCalls<kLanes>>;
  set.transpose_calls = Set::template entry<simd::TransposeCalls<kLanes>>;
  set.gather_matches = Set::template entry<simd::AddMatches<kLanes, true>>;
  set.scatter_matches = Set::template entry<simd::AddMatches<kLanes, false>>;
  return set;
}

std::vector<Kernels> detect() {
  std::vector<Kernels> sets{compile<Baseline>("128-bit")};
#ifdef LOADSTONE_HAS_AVX2
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    sets.push_back(compile<Avx2>("avx2"));
#ifdef LOADSTONE_HAS_AVX512
    if (__builtin_cpu_supports("avx512f")) sets.push_back(compile<Avx512>("avx512"));
#endif
  }
#endif
  return sets;
}

const Kernels*& active() {
  static const Kernels* set = &supported_kernels().back();
  return set;
}

}  // namespace

const std::vector<Kernels>& supported_kernels() {
  static const std::vector<Kernels> sets = detect();
  return sets;
}

const Kernels& kernels() { return *active(); }

void use_kernels(Index position) { active() = &supported_kernels().at(position); }

}  // namespace loadstone
