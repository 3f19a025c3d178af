#include "bridge.h"

#include "data/composite.h"
#include "data/holes.h"
#include "runtime/cores.h"
#include "runtime/failure.h"
#include "runtime/parallel.h"

namespace loadstone::bridge {
namespace {

// R leaves by longjmp on errors and interrupts; this turns that into an exception.
template <class Call>
SEXP protect_unwind(const Call& call) {
  return Rcpp::unwindProtect([](void* data) { return (*static_cast<const Call*>(data))(); },
                             const_cast<Call*>(&call));
}

Index thread_count() {
  constexpr double kMaxThreads = 1024.0;
  SEXP option = Rf_GetOption1(Rf_install("loadstone.threads"));
  if (Rf_isNull(option)) return default_threads();
  const double threads = Rf_isNumeric(option) && Rf_length(option) == 1 ? Rf_asReal(option) : 0.0;
  if (!(threads >= 1.0) || threads != std::floor(threads)) throw Failure("threads");
  return static_cast<Index>(std::min(threads, kMaxThreads));
}

void poll(double progress) {
  protect_unwind([&] {
    R_CheckUserInterrupt();
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("loadstone"))));
    SEXP share = PROTECT(Rf_ScalarReal(progress));
    Rf_eval(PROTECT(Rf_lang2(Rf_install("show_progress"), share)), package);
    UNPROTECT(4);
    return R_NilValue;
  });
}

SEXP describe_failure(const Failure& failure) {
  Rcpp::RObject result = named_list({{"kind", to_r(failure.kind.c_str())},
                                     {"column", to_r(static_cast<double>(failure.column + 1))},
                                     {"row", to_r(static_cast<double>(failure.row + 1))}});
  result.attr("class") = "loadstone_failure";
  return result;
}

// R may have to allocate to expand a compact sequence such as 1:n.
DenseTable::Column storage_of(SEXP block) {
  DenseTable::Column storage{nullptr, nullptr};
  const auto locate = [&] {
    if (TYPEOF(block) == REALSXP) {
      storage.reals = REAL_RO(block);
    } else {
      storage.integers = INTEGER_RO(block);
    }
    return R_NilValue;
  };
  if (ALTREP(block) != 0) {
    protect_unwind(locate);
  } else {
    locate();
  }
  return storage;
}

template <class Column>
std::vector<Column> select_columns(std::vector<Column> all, SEXP table) {
  SEXP chosen = field(table, "columns");
  if (Rf_isNull(chosen)) return all;
  std::vector<Column> columns;
  for (const Index j : as_positions(chosen)) columns.push_back(all.at(j));
  return columns;
}

SparseTable as_sparse_table(SEXP table) {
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
  const int* const start = storage_of(starts).integers;
  if (start[0] != 0 || !std::is_sorted(start, start + cols + 1) || start[cols] > entries) {
    throw Failure("corrupt");
  }
  const int* const rows = storage_of(slot("i", INTSXP)).integers;
  const double* const values = storage_of(slot("x", REALSXP)).reals;
  std::vector<SparseTable::Column> columns;
  columns.reserve(static_cast<Index>(cols));
  for (R_xlen_t j = 0; j < cols; ++j) {
    columns.push_back(
        {rows + start[j], values + start[j], static_cast<Index>(start[j + 1] - start[j])});
  }
  return {as_index(field(table, "n")), select_columns(std::move(columns), table)};
}

}  // namespace

SEXP run(const std::function<SEXP()>& body) {
  try {
    const Team team(thread_count(), poll);
    return body();
  } catch (const Failure& failure) {
    return describe_failure(failure);
  } catch (const std::bad_alloc&) {
    return describe_failure(Failure("memory"));
  }
}

SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

Index as_index(SEXP number) { return static_cast<Index>(Rf_asReal(number)); }

std::vector<double> as_doubles(SEXP numbers) {
  return Rf_isNull(numbers) ? std::vector<double>() : Rcpp::as<std::vector<double>>(numbers);
}

std::vector<Index> as_positions(SEXP positions) {
  std::vector<Index> result(static_cast<Index>(Rf_xlength(positions)));
  if (result.empty()) return result;
  const int* const values = storage_of(positions).integers;
  for (Index i = 0; i < result.size(); ++i) result[i] = static_cast<Index>(values[i] - 1);
  return result;
}

Operand as_operand(SEXP matrix) {
  if (TYPEOF(matrix) != REALSXP) throw Failure("altered");
  const auto rows = static_cast<Index>(Rf_nrows(matrix));
  return {storage_of(matrix).reals, rows, static_cast<Index>(Rf_ncols(matrix)), rows};
}

arma::mat as_matrix(SEXP numbers) { return to_matrix(as_operand(numbers)); }

DenseTable as_dense_table(SEXP table) {
  SEXP blocks = field(table, "blocks");
  const Index height = as_index(field(table, "height"));
  std::vector<DenseTable::Column> columns;
  for (R_xlen_t b = 0; b < Rf_xlength(blocks); ++b) {
    SEXP block = VECTOR_ELT(blocks, b);
    const DenseTable::Column first = storage_of(block);
    const auto size = static_cast<Index>(Rf_xlength(block));
    for (Index start = 0; start + height <= size && height > 0; start += height) {
      columns.push_back(first.reals != nullptr
                            ? DenseTable::Column{first.reals + start, nullptr}
                            : DenseTable::Column{nullptr, first.integers + start});
    }
  }
  DenseTable whole(height, select_columns(std::move(columns), table));
  if (whole.cols() != as_index(field(table, "p"))) throw Failure("corrupt");
  return whole;
}

std::shared_ptr<const Table> as_table(SEXP table) {
  std::shared_ptr<const Table> result;
  if (Rf_isNull(field(table, "sparse"))) {
    result = std::make_shared<const DenseTable>(as_dense_table(table));
  } else {
    result = std::make_shared<const SparseTable>(as_sparse_table(table));
  }
  if (SEXP rows = field(table, "rows"); !Rf_isNull(rows)) {
    result = std::make_shared<const SelectedRows>(result, as_positions(rows));
  }
  if (SEXP fill = field(table, "fill"); Rf_xlength(fill) > 0) {
    result = std::make_shared<const FilledTable>(result, Holes(*result), as_doubles(fill));
  }
  return result;
}

ScalingRequest as_request(SEXP request) {
  SEXP center = field(request, "center");
  SEXP scale = field(request, "scale");
  const auto flag = [](SEXP value) {
    return TYPEOF(value) == LGLSXP && Rf_asLogical(value) == TRUE;
  };
  const auto given = [](SEXP value) {
    return as_doubles(TYPEOF(value) == LGLSXP ? R_NilValue : value);
  };
  return {flag(center), flag(scale), given(center), given(scale)};
}

std::vector<Extended> as_extended(SEXP high, SEXP low) {
  const std::vector<double> highs = as_doubles(high);
  const std::vector<double> lows = as_doubles(low);
  std::vector<Extended> result(highs.size());
  for (Index j = 0; j < highs.size(); ++j) result[j] = {highs[j], j < lows.size() ? lows[j] : 0.0};
  return result;
}

Scaling as_scaling(SEXP scaling) {
  return fixed_scaling(as_extended(field(scaling, "center"), field(scaling, "center_low")),
                       as_doubles(field(scaling, "scale")));
}

std::uint64_t as_seed(SEXP draws) {
  std::uint64_t seed = 0;
  for (const double draw : as_doubles(draws))
    seed = (seed << 32U) | static_cast<std::uint64_t>(draw * 0x1p32);
  return seed;
}

Output::Output(Index rows, Index cols)
    : object(protect_unwind(
          [&] { return Rf_allocMatrix(REALSXP, static_cast<int>(rows), static_cast<int>(cols)); })),
      view(REAL(object), rows, cols) {
  prepare_pages(view.data, rows * cols);
}

Rcpp::RObject to_r(const Operand& matrix) {
  const Output output(matrix.rows(), matrix.cols());
  copy(matrix, output.view);
  return output.object;
}

Rcpp::RObject to_r_vector(const double* values, Index count) {
  SEXP result =
      protect_unwind([&] { return Rf_allocVector(REALSXP, static_cast<R_xlen_t>(count)); });
  std::copy_n(values, count, REAL(result));
  return result;
}

Rcpp::RObject to_r(const std::vector<Extended>& values) {
  const Output output(values.size(), 2);
  for (Index j = 0; j < values.size(); ++j) {
    output.view(j, 0) = values[j].high;
    output.view(j, 1) = values[j].low;
  }
  return output.object;
}

Rcpp::RObject to_r(double value) { return Rf_ScalarReal(value); }

Rcpp::RObject to_r(const char* text) { return Rf_mkString(text); }

Rcpp::RObject named_list(std::initializer_list<std::pair<const char*, Rcpp::RObject>> fields) {
  const auto count = static_cast<R_xlen_t>(fields.size());
  const Rcpp::Shield<SEXP> list(Rf_allocVector(VECSXP, count));
  const Rcpp::Shield<SEXP> names(Rf_allocVector(STRSXP, count));
  R_xlen_t i = 0;
  for (const auto& [name, value] : fields) {
    SET_STRING_ELT(names, i, Rf_mkChar(name));
    SET_VECTOR_ELT(list, i++, value);
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  return static_cast<SEXP>(list);
}

Rcpp::RObject describe_fit(const Scaling& scaling, const arma::vec& singular_values) {
  std::vector<double> sdev(singular_values.n_elem);
  for (Index j = 0; j < sdev.size(); ++j) sdev[j] = scaling.sdev(singular_values[j]);
  std::vector<double> column_sd = scaling.norms;
  for (double& sd : column_sd) sd = scaling.sdev(sd);
  const double total = scaling.sum_of_squares() / scaling.divisor * scaling.unit * scaling.unit;
  return named_list({{"sdev", to_r_vector(sdev)},
                     {"center", to_r(scaling.center)},
                     {"scale", to_r_vector(scaling.scale)},
                     {"column_sd", to_r_vector(column_sd)},
                     {"total_variance", to_r(total)}});
}

}  // namespace loadstone::bridge
