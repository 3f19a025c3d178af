#include "data/indicators.h"

#include <numeric>
#include <optional>

#include "data/sparse_storage.h"
#include "runtime/parallel.h"

namespace loadstone {
namespace {

struct Entries {
  std::vector<int> rows;
  std::vector<double> values;
};

// The codes are in increasing order.
std::vector<Entries> indicators(const double* values, Index n, const std::vector<double>& codes) {
  std::vector<Entries> levels(codes.size());
  const auto add = [](Entries& level, Index row, double value) {
    level.rows.push_back(static_cast<int>(row));
    level.values.push_back(value);
  };
  for (Index i = 0; i < n; ++i) {
    if (std::isnan(values[i])) {
      for (Entries& level : levels) add(level, i, values[i]);
    } else if (const auto code = std::lower_bound(codes.begin(), codes.end(), values[i]);
               code != codes.end() && *code == values[i]) {
      add(levels[static_cast<Index>(code - codes.begin())], i, 1.0);
    }
  }
  return levels;
}

// What a sparse storage points into.
struct Owner {
  Table table;
  std::vector<int> all_rows = {};
  std::vector<std::vector<double>> copies = {};  // of the numbers that are not stored as doubles
  std::vector<std::vector<Entries>> levels = {};
  std::optional<SparseStorage> storage = {};
};

}  // namespace

std::shared_ptr<const Storage> indicator_storage(const Table& table,
                                                 const std::vector<std::vector<double>>& codes) {
  const Index n = table.rows();
  const auto owner = std::make_shared<Owner>(Owner{table});
  owner->all_rows.resize(n);
  std::iota(owner->all_rows.begin(), owner->all_rows.end(), 0);
  owner->copies.resize(table.cols());
  owner->levels.resize(table.cols());
  std::vector<const double*> numbers(table.cols());
  parallel_for(table.cols(), [&](Index j) {
    std::vector<double> scratch(n);
    numbers[j] = table.read(j, {0, n}, scratch.data());
    if (!codes[j].empty()) {
      owner->levels[j] = indicators(numbers[j], n, codes[j]);
    } else if (numbers[j] == scratch.data()) {
      owner->copies[j] = std::move(scratch);
    }
  });
  std::vector<SparseColumn> columns;
  for (Index j = 0; j < table.cols(); ++j) {
    if (codes[j].empty()) columns.push_back({owner->all_rows.data(), numbers[j], n});
    for (const Entries& level : owner->levels[j])
      columns.push_back({level.rows.data(), level.values.data(), level.rows.size()});
  }
  return {owner, &owner->storage.emplace(n, std::move(columns))};
}

}  // namespace loadstone
