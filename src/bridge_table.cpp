#include "bridge_estimate.h"
#include "bridge_omics.h"
#include "data/indicators.h"
#include "data/sparse_storage.h"

namespace loadstone::bridge {
namespace {

using StoragePointer = std::shared_ptr<const Storage>;

StoragePointer as_dense(SEXP table) {
  SEXP blocks = field(table, "blocks");
  const Index height = as_index(field(table, "height"));
  std::vector<DenseStorage::Line> lines;
  for (R_xlen_t b = 0; b < Rf_xlength(blocks); ++b) {
    SEXP block = VECTOR_ELT(blocks, b);
    const DenseStorage::Line first = numbers_of(block);
    const auto size = static_cast<Index>(Rf_xlength(block));
    for (Index start = 0; start + height <= size && height > 0; start += height) {
      lines.push_back(first.reals != nullptr ? DenseStorage::Line{first.reals + start, nullptr}
                                             : DenseStorage::Line{nullptr, first.integers + start});
    }
  }
  return std::make_shared<const DenseStorage>(height, std::move(lines));
}

StoragePointer as_sparse(SEXP table) {
  SEXP matrix = field(table, "sparse");
  const auto slot = [&](const char* name, int type) {
    SEXP value = Rf_getAttrib(matrix, Rf_install(name));
    if (TYPEOF(value) != type) throw Failure("corrupt");
    return value;
  };
  SEXP shape = slot("Dim", INTSXP);
  SEXP starts = slot("p", INTSXP);
  const R_xlen_t entries = std::min(Rf_xlength(slot("i", INTSXP)), Rf_xlength(slot("x", REALSXP)));
  const R_xlen_t cols = Rf_xlength(starts) - 1;
  if (Rf_length(shape) != 2 || cols < 0 || cols != INTEGER_ELT(shape, 1)) throw Failure("corrupt");
  const int* const start = numbers_of(starts).integers;
  if (start[0] != 0 || !std::is_sorted(start, start + cols + 1) || start[cols] > entries) {
    throw Failure("corrupt");
  }
  const int* const rows = numbers_of(slot("i", INTSXP)).integers;
  const double* const values = numbers_of(slot("x", REALSXP)).reals;
  std::vector<SparseColumn> columns;
  columns.reserve(static_cast<Index>(cols));
  for (R_xlen_t j = 0; j < cols; ++j) {
    columns.push_back(
        {rows + start[j], values + start[j], static_cast<Index>(start[j + 1] - start[j])});
  }
  return std::make_shared<const SparseStorage>(static_cast<Index>(INTEGER_ELT(shape, 0)),
                                               std::move(columns));
}

StoragePointer as_summarized(SEXP table) {
  return summary_storage(std::make_shared<const Summary>(as_summary(field(table, "summary"))));
}

StoragePointer as_indicators(SEXP table) {
  SEXP content = field(table, "indicators");
  const Table coded = as_table(field(content, "coded"));
  std::vector<std::vector<double>> codes(coded.cols());
  for (Index j = 0; j < codes.size(); ++j)
    codes[j] = as_doubles(VECTOR_ELT(field(content, "codes"), static_cast<R_xlen_t>(j)));
  return indicator_storage(coded, codes);
}

}  // namespace

Table as_table(SEXP table) {
  // A kind of storage takes a line here.
  static const std::map<std::string, StoragePointer (*)(SEXP)> kinds{
      {"dense", as_dense},         {"sparse", as_sparse}, {"indicators", as_indicators},
      {"genotypes", as_genotypes}, {"bytes", as_bytes},   {"delayed", as_delayed},
      {"summary", as_summarized},
  };
  Table result(kinds.at(Rcpp::as<std::string>(field(table, "kind")))(table),
               Rf_asLogical(field(table, "transposed")) == TRUE);
  if (SEXP columns = field(table, "columns"); !Rf_isNull(columns))
    result = result.select_columns(as_positions(columns));
  if (SEXP rows = field(table, "rows"); !Rf_isNull(rows))
    result = result.select_rows(as_positions(rows));
  if (result.cols() != as_index(field(table, "p")) || result.rows() != as_index(field(table, "n")))
    throw Failure("corrupt");
  result = result.weighted(as_doubles(field(table, "weights")));
  SEXP copies = field(table, "copies");
  return Rf_isNull(copies) ? result : result.repeated(as_doubles(copies));
}

}  // namespace loadstone::bridge
