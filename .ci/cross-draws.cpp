// Prints draws from a fixed seed, which .ci/cross compares between compilers and libraries.
#include <cstdio>

#include "runtime/random.h"

int main() {
  loadstone::PrivateRandom random(20);
  for (int i = 0; i < 2000; ++i) {
    std::printf("small %llu\n", static_cast<unsigned long long>(random.below(7)));
    std::printf("large %llu\n", static_cast<unsigned long long>(random.below(5000000000U)));
    std::printf("uniform %.17g\n", random.uniform());
    std::printf("normal %.17g\n", random.normal());
    std::printf("chi_squared %.17g\n", random.chi_squared(0.5 + i % 40));
  }
}
