// Times each factorisation that the package writes itself beside Armadillo's. See
// bench/factorisations.
#include <chrono>
#include <cstdio>
#include <thread>

#include "linalg/cholesky.h"
#include "linalg/householder.h"
#include "linalg/lapack.h"
#include "linalg/orthonormalize.h"
#include "linalg/symmetric_eigen.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

using namespace loadstone;

namespace {

using Job = std::function<void()>;

// The best of three timings of at least 10 ms each, or one of over 0.3 s. The pause lets a threaded
// BLAS go back to sleep.
double seconds(const Job& job) {
  using Clock = std::chrono::steady_clock;
  std::this_thread::sleep_for(std::chrono::milliseconds(120));
  double best = HUGE_VAL;
  for (int round = 0; round < 3 && (round == 0 || best < 0.3); ++round) {
    const auto start = Clock::now();
    double calls = 0.0;
    double elapsed = 0.0;
    for (; elapsed < 0.01; ++calls) {
      job();
      elapsed = std::chrono::duration<double>(Clock::now() - start).count();
    }
    best = std::min(best, elapsed / calls);
  }
  return best;
}

// Alone, as in a fit, and as one of many tasks, as in a resample. There LAPACK needs its lock.
void compare(const char* name, Index rows, Index cols, const Job& ours, const Job& theirs) {
  const double own = seconds(ours);
  const double other = seconds(theirs);
  std::printf("%-16s %6zu x %-5zu %10.3g s %10.3g s %6.1fx", name, rows, cols, own, other,
              other / own);
  if (own < 2e-3) {
    const Index tasks = 2 * static_cast<Index>(1.0 + 1e-3 / own);
    const auto in_tasks = [&](const Job& job) {
      return seconds([&] { parallel_for(tasks, [&](Index) { job(); }); });
    };
    const double locked = in_tasks([&] {
      const auto lock = lock_lapack();
      theirs();
    });
    std::printf("   in tasks %6.1fx", locked / in_tasks(ours));
  }
  std::printf("\n");
}

arma::mat noise(Index rows, Index cols) {
  arma::mat x(rows, cols);
  PrivateRandom(1).fill(x.memptr(), x.n_elem);
  return x;
}

void compare_square(Index n) {
  const arma::mat g = gram(noise(2 * n, n));
  compare(
      "eigen", n, n, [&] { symmetric_eigen(g); },
      [&] {
        arma::vec values;
        arma::mat vectors;
        arma::eig_sym(values, vectors, g);
      });
  compare(
      "Cholesky", n, n,
      [&] {
        arma::mat r = g;
        cholesky(r);
      },
      [&] { const arma::mat r = arma::chol(g); });
  arma::mat r = arma::chol(g);
  compare(
      "invert triangle", n, n, [&] { invert_upper(r); },
      [&] { const arma::mat inverse = arma::inv(arma::trimatu(r)); });
}

// Armadillo's QR always forms Q, so the triangle alone is timed on the LAPACK routine behind it.
void lapack_triangle(arma::mat x) {
  auto rows = static_cast<arma::blas_int>(x.n_rows);
  auto cols = static_cast<arma::blas_int>(x.n_cols);
  arma::blas_int room = 64 * cols;
  arma::blas_int status = 0;
  arma::vec tau(x.n_cols);
  arma::vec work(64 * x.n_cols);
  arma::lapack::geqrf(&rows, &cols, x.memptr(), &rows, tau.memptr(), work.memptr(), &room, &status);
}

void compare_tall(Index rows, Index cols) {
  const arma::mat x = noise(rows, cols);
  compare(
      "triangle of QR", rows, cols, [&] { triangular_factor(x); }, [&] { lapack_triangle(x); });
  compare(
      "orthonormalise", rows, cols,
      [&] {
        arma::mat q = x;
        orthonormalize(q, 0);
      },
      [&] {
        arma::mat q;
        arma::mat r;
        arma::qr_econ(q, r, x);
      });
}

}  // namespace

int main() {
  const Team team(2, [](double) {});
  std::printf("%-31s %12s %12s %7s\n", "", "loadstone", "Armadillo", "ratio");
  for (const Index n : {8U, 50U, 200U, 1000U}) compare_square(n);
  compare_tall(2000, 8);
  compare_tall(100, 50);
  compare_tall(20000, 100);
  compare_tall(3000, 800);
}
