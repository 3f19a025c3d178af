// Runs the solvers on every set of kernels that the processor has, and prints their results for
// .ci/cross to compare between platforms. Fails if the sets or the thread counts disagree.
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "data/sparse_storage.h"
#include "linalg/householder.h"
#include "runtime/cores.h"
#include "runtime/parallel.h"
#include "runtime/random.h"
#include "solver/leading.h"
#include "solver/spectrum.h"

using namespace loadstone;

namespace {

using Results = std::vector<std::pair<const char*, double>>;

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s, on %s\n", what, kernels().name);
  std::exit(1);
}

// Noise, with a factor on the first columns and units that fall over `digits` orders of magnitude.
arma::mat dense(Index rows, Index cols, double digits) {
  PrivateRandom random(rows);
  arma::mat x(rows, cols);
  for (Index i = 0; i < rows; ++i) {
    const double factor = 4.0 * random.normal();
    for (Index j = 0; j < cols; ++j) {
      const double unit =
          std::pow(10.0, -digits * static_cast<double>(j) / static_cast<double>(cols));
      x.at(i, j) = (random.normal() + (j < 9 ? factor : 0.0) + 3.0) * unit;
    }
  }
  return x;
}

std::unique_ptr<const Data> centred(const Table& table) {
  return make_data(table, plan_scaling(column_moments(table), {}));
}

void add_fit(const char* name, const Table& table, Results& results) {
  const auto data = centred(table);
  const Spectrum spectrum = decompose(*data);
  for (const double value : spectrum.values) results.emplace_back(name, value / spectrum.values[0]);
  for (const double loading : leading_rotation(*data, spectrum, 1))
    results.emplace_back(name, loading);
}

void add_leading(const char* name, const Table& table, Index k, Results& results) {
  const auto data = centred(table);
  arma::mat rotation(data->cols(), k);
  arma::mat scores(data->rows(), k);
  const Leading leading = find_leading(*data, 1e-9, "krylov", rotation, scores);
  for (const double value : leading.values) results.emplace_back(name, value / leading.values[0]);
}

// With falling column weights, so that few steps converge.
void add_sparse(const char* name, int rows, Index cols, double density, Results& results) {
  PrivateRandom random(cols);
  std::vector<std::vector<int>> positions(cols);
  std::vector<std::vector<double>> values(cols);
  std::vector<SparseColumn> columns;
  for (Index j = 0; j < cols; ++j) {
    for (int i = 0; i < rows; ++i) {
      if (random.uniform() > density) continue;
      positions[j].push_back(i);
      values[j].push_back(random.uniform() * (j < 12 ? 30.0 + static_cast<double>(j) : 1.0));
    }
    columns.push_back({positions[j].data(), values[j].data(), values[j].size()});
  }
  const auto storage = std::make_shared<const SparseStorage>(static_cast<Index>(rows), columns);
  add_leading(name, Table(storage), 12, results);
}

Results compute(Index threads) {
  const Team team(threads, [](double) {});
  Results results;
  arma::mat square = dense(270, 261, 0.0);
  arma::mat graded = dense(700, 45, 9.0);
  arma::mat wide = dense(37, 300, 14.0);
  add_fit("square", dense_table(square), results);
  add_fit("graded", dense_table(graded), results);
  add_fit("wide", dense_table(wide), results);
  add_leading("leading", dense_table(graded), 5, results);
  add_sparse("sparse", 3000, 150, 0.1, results);
  add_sparse("packed", 6000, 300, 0.3, results);
  const arma::mat r = triangular_factor(graded);
  for (Index j = 0; j < r.n_cols; ++j)
    results.emplace_back("triangle", std::abs(r.at(j, j) / r[0]));
  return results;
}

void check_control_groups(const std::string& root) {
  const auto write = [&](const std::string& path, const char* text) {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << text;
  };
  write("/proc/self/cgroup", "0::/jobs/one\n");
  write("/sys/fs/cgroup/jobs/one/cpu.max", "max 100000\n");
  require(quota_cores(root) > 1000000, "no quota");
  write("/sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  require(quota_cores(root) == 3, "the quota of an outer group");
  write("/proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/a\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "500000\n");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  require(quota_cores(root) == 5, "a quota of version 1");
}

}  // namespace

// The argument, if any, is an empty folder for a mock of Linux's control groups.
int main(int count, char** arguments) {
  if (count > 1) check_control_groups(arguments[1]);
  const Results widest = compute(1);
  require(compute(3) == widest, "the same bits on three threads");
  for (Index set = 0; set + 1 < supported_kernels().size(); ++set) {
    use_kernels(set);
    const Results results = compute(2);
    for (Index i = 0; i < results.size(); ++i)
      require(std::abs(results[i].second - widest[i].second) <= 1e-12, results[i].first);
  }
  for (const Kernels& set : supported_kernels())
    std::fprintf(stderr, "%s %dx%d\n", set.name, static_cast<int>(set.tile_rows),
                 static_cast<int>(set.tile_cols));
  for (const auto& [name, value] : widest) std::printf("%s %.17g\n", name, value);
}
