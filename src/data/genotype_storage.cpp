#include "data/genotype_storage.h"

#include "data/genotype_data.h"
#include "data/measured_storage.h"
#include "runtime/mapped_file.h"

namespace loadstone {
namespace {

constexpr std::array<std::uint8_t, 3> kHeader{0x6C, 0x1B, 0x01};

unsigned code_of(const std::uint8_t* line, Index person) {
  return (static_cast<unsigned>(line[person / 4]) >> (2 * (person % 4))) & 3U;
}

bool has_values_by_code(const Table& table) {
  return !table.is_transposed() && !table.fills_cells();
}

class GenotypeStorage final : public MeasuredStorage {
 public:
  GenotypeStorage(const std::string& path, Index people, Index variants,
                  const std::vector<Index>& swapped)
      : file_(path), calls_{nullptr, people, variants, std::vector<bool>(variants)} {
    if (file_.size() != kHeader.size() + variants * calls_.line_bytes() ||
        !std::equal(kHeader.begin(), kHeader.end(), file_.data())) {
      throw Failure("bed");
    }
    calls_.bytes = file_.data() + kHeader.size();
    for (const Index variant : swapped) calls_.swapped.at(variant) = true;
  }

  Index lines() const override { return calls_.variants; }
  Index line_length() const override { return calls_.people; }

  const double* read(Index line, Range positions, double* scratch) const override {
    const ByCode counts = calls_.counts(line);
    const std::uint8_t* const bytes = calls_.line(line);
    Index i = 0;
    const auto read_one = [&] { scratch[i] = counts[code_of(bytes, positions.first + i)]; };
    for (; i < positions.size && (positions.first + i) % 4 != 0; ++i) read_one();
    for (; i + 4 <= positions.size; i += 4) {
      const std::uint8_t byte = bytes[(positions.first + i) / 4];
#pragma GCC unroll 4
      for (Index call = 0; call < 4; ++call) scratch[i + call] = counts[code_of(&byte, call)];
    }
    for (; i < positions.size; ++i) read_one();
    return scratch;
  }

  void gather(Index line, const Index* positions, Index count, double* out) const override {
    const ByCode counts = calls_.counts(line);
    const std::uint8_t* const bytes = calls_.line(line);
    for (Index i = 0; i < count; ++i) out[i] = counts[code_of(bytes, positions[i])];
  }

  void scan(const Table& table, bool first, std::vector<Scan>& scans) const override {
    if (has_values_by_code(table)) {
      MeasuredStorage::scan(table, first, scans);
    } else {
      Storage::scan(table, first, scans);  // NOLINT(bugprone-parent-virtual-call)
    }
  }

  std::unique_ptr<Data> data(const Table& table, Scaling scaling) const override {
    // Millions of variants make the measures large, and the scaling now stands for them.
    forget();
    if (!has_values_by_code(table) || table.rows() == 0)
      return Storage::data(table, std::move(scaling));
    return std::make_unique<GenotypeData>(table, std::move(scaling), calls_);
  }

 private:
  Measures measure(const Table& table) const override {
    Measures result{std::vector<Measure>(table.cols())};
    tally_codes(calls_, table, [&](Index j, const ByCode& weights, Index gaps) {
      const ByCode counts = filled_counts(calls_, table, j);
      for (Index code = 0; code < 4; ++code) {
        result.variables[j].add(std::isnan(counts[code])
                                    ? Measure{{}, 0.0, 0.0, weights[code], gaps}
                                    : Measure{{counts[code]}, 0.0, weights[code]});
      }
    });
    return result;
  }

  MappedFile file_;
  Calls calls_;
};

class ByteStorage final : public Storage {
 public:
  ByteStorage(const std::uint8_t* bytes, Index rows, Index cols)
      : bytes_(bytes), rows_(rows), cols_(cols) {}

  Index lines() const override { return cols_; }
  Index line_length() const override { return rows_; }
  const double* read(Index line, Range positions, double* scratch) const override {
    std::copy_n(bytes_ + line * rows_ + positions.first, positions.size, scratch);
    return scratch;
  }
  void gather(Index line, const Index* positions, Index count, double* out) const override {
    for (Index i = 0; i < count; ++i) out[i] = bytes_[line * rows_ + positions[i]];
  }

 private:
  const std::uint8_t* bytes_;
  Index rows_;
  Index cols_;
};

}  // namespace

std::shared_ptr<const Storage> genotype_storage(const std::string& path, Index people,
                                                Index variants, const std::vector<Index>& swapped) {
  return std::make_shared<const GenotypeStorage>(path, people, variants, swapped);
}

std::shared_ptr<const Storage> byte_storage(const std::uint8_t* bytes, Index rows, Index cols) {
  return std::make_shared<const ByteStorage>(bytes, rows, cols);
}

}  // namespace loadstone
