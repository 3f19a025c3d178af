#include "runtime/random.h"

namespace loadstone {
namespace {

double bell(double x) { return std::exp(-0.5 * x * x); }

// Layers of equal area that cover the right half of the bell (Marsaglia and Tsang, 2000). Layer i
// is edge[i] wide and lies between height[i] and height[i + 1]. The lowest includes the tail.
struct Ziggurat {
  static constexpr Index kLayers = 256;
  static constexpr double kTailStart = 3.6541528853610088;
  static constexpr double kArea = 4.928673233974658e-3;

  std::array<double, kLayers + 1> edge{kArea / bell(kTailStart), kTailStart};
  std::array<double, kLayers + 1> height{0.0, bell(kTailStart)};

  Ziggurat() noexcept {
    for (Index i = 2; i < kLayers; ++i) {
      height[i] = height[i - 1] + kArea / edge[i - 1];
      edge[i] = std::sqrt(-2.0 * std::log(height[i]));
    }
    height[kLayers] = 1.0;
  }
};

const Ziggurat kZiggurat;

// A normal draw, given that it exceeds `start`.
double normal_tail(PrivateRandom& random, double start) {
  while (true) {
    const double excess = -std::log(random.uniform()) / start;
    if (-2.0 * std::log(random.uniform()) > excess * excess) return start + excess;
  }
}

// A gamma draw is nearly d (1 + z / sqrt(9 d))^3 for a normal z and d = shape - 1/3; rejection
// makes that exact for shapes of 1 or more (Marsaglia and Tsang, 2000).
double gamma_draw(PrivateRandom& random, double shape) {
  if (shape < 1.0) {
    const double shrinkage = std::pow(random.uniform(), 1.0 / shape);
    return shrinkage * gamma_draw(random, shape + 1.0);
  }
  const double d = shape - 1.0 / 3.0;
  const double step = 1.0 / std::sqrt(9.0 * d);
  while (true) {
    const double z = random.normal();
    const double root = 1.0 + step * z;
    if (root <= 0.0) continue;
    const double cube = root * root * root;
    const double u = random.uniform();
    if (u < 1.0 - 0.0331 * z * z * z * z ||
        std::log(u) < 0.5 * z * z + d * (1.0 - cube + std::log(cube))) {
      return d * cube;
    }
  }
}

}  // namespace

// The state is four outputs of SplitMix64.
PrivateRandom::PrivateRandom(std::uint64_t seed) {
  for (std::uint64_t& word : state_) {
    seed += 0x9e3779b97f4a7c15U;
    word = (seed ^ (seed >> 30U)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27U)) * 0x94d049bb133111ebU;
    word ^= word >> 31U;
  }
}

Index PrivateRandom::below_large(std::uint64_t count) {
  const std::uint64_t surplus = (0U - count) % count;
  while (true) {
    const std::uint64_t draw = bits();
    if (draw >= surplus) return static_cast<Index>(draw % count);
  }
}

double PrivateRandom::normal() {
  const auto& [edge, height] = kZiggurat;
  while (true) {
    const std::uint64_t draw = bits();
    const Index layer = draw % Ziggurat::kLayers;
    const double x = ((static_cast<double>(draw >> 12U) + 0.5) * 0x1p-51 - 1.0) * edge[layer];
    if (std::abs(x) < edge[layer + 1]) return x;
    if (layer == 0) return std::copysign(normal_tail(*this, Ziggurat::kTailStart), x);
    if (height[layer] + uniform() * (height[layer + 1] - height[layer]) < bell(x)) return x;
  }
}

double PrivateRandom::chi_squared(double degrees) { return 2.0 * gamma_draw(*this, degrees / 2.0); }

}  // namespace loadstone
