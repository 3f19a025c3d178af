#include "bridge.h"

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

SEXP describe_failure(const Failure& failure, const std::vector<Index>& columns) {
  Rcpp::RObject result = named_list({{"kind", to_r(failure.kind.c_str())},
                                     {"column", to_r(static_cast<double>(failure.column + 1))},
                                     {"columns", to_r_positions(columns)},
                                     {"row", to_r(static_cast<double>(failure.row + 1))}});
  result.attr("class") = "loadstone_failure";
  return result;
}

}  // namespace

// R may have to allocate to expand a compact sequence such as 1:n.
DenseStorage::Line numbers_of(SEXP block) {
  DenseStorage::Line storage{nullptr, nullptr};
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

SEXP run(const std::function<SEXP()>& body) {
  try {
    const Team team(thread_count(), poll);
    return body();
  } catch (const ColumnsFailure& failure) {
    return describe_failure(failure, failure.columns);
  } catch (const Failure& failure) {
    return describe_failure(failure, {failure.column});
  } catch (const std::bad_alloc&) {
    return describe_failure(Failure("memory"), {});
  }
}

SEXP field(SEXP list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

double number(SEXP list, const char* name, double otherwise) {
  SEXP value = field(list, name);
  return Rf_isNull(value) ? otherwise : Rf_asReal(value);
}

Index as_index(SEXP count) { return static_cast<Index>(Rf_asReal(count)); }

std::vector<double> as_doubles(SEXP numbers) {
  return Rf_isNull(numbers) ? std::vector<double>() : Rcpp::as<std::vector<double>>(numbers);
}

std::vector<Index> as_positions(SEXP positions) {
  std::vector<Index> result(static_cast<Index>(Rf_xlength(positions)));
  if (result.empty()) return result;
  if (TYPEOF(positions) != INTSXP) throw Failure("corrupt");
  const int* const values = numbers_of(positions).integers;
  for (Index i = 0; i < result.size(); ++i) result[i] = static_cast<Index>(values[i]) - 1;
  return result;
}

Operand as_operand(SEXP matrix) {
  if (TYPEOF(matrix) != REALSXP) throw Failure("altered");
  const auto rows = static_cast<Index>(Rf_nrows(matrix));
  return {numbers_of(matrix).reals, rows, static_cast<Index>(Rf_ncols(matrix)), rows};
}

arma::mat as_matrix(SEXP numbers) { return to_matrix(as_operand(numbers)); }

std::vector<Extended> as_extended(SEXP high, SEXP low) {
  const std::vector<double> highs = as_doubles(high);
  const std::vector<double> lows = as_doubles(low);
  std::vector<Extended> result(highs.size());
  for (Index j = 0; j < highs.size(); ++j) result[j] = {highs[j], j < lows.size() ? lows[j] : 0.0};
  return result;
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

Rcpp::RObject to_r_positions(const std::vector<Index>& positions) {
  Rcpp::RObject result = protect_unwind(
      [&] { return Rf_allocVector(INTSXP, static_cast<R_xlen_t>(positions.size())); });
  std::transform(positions.begin(), positions.end(), INTEGER(result),
                 [](Index i) { return static_cast<int>(i + 1); });
  return result;
}

Rcpp::RObject to_r(double value) { return Rf_ScalarReal(value); }

Rcpp::RObject to_r(const char* text) { return Rf_mkString(text); }

Rcpp::RObject named_list(const Fields& fields) {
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

}  // namespace loadstone::bridge
