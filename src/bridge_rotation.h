#pragma once

#include "analysis/rotation.h"
#include "bridge.h"

namespace loadstone::bridge {

// From the list that rotation_spec() makes in R. Settings that it lacks keep their defaults.
inline RotationSpec as_rotation_spec(SEXP list) {
  RotationSpec spec;
  const auto read = [&](const char* name, auto& setting, const auto& convert) {
    if (SEXP value = field(list, name); !Rf_isNull(value)) setting = convert(value);
  };
  const auto as_flag = [](SEXP value) { return Rf_asLogical(value) == TRUE; };
  spec.method = Rcpp::as<std::string>(field(list, "method"));
  read("normalize", spec.normalize, as_flag);
  read("oblique", spec.oblique, as_flag);
  read("gam", spec.gamma, Rf_asReal);
  read("kappa", spec.kappa, Rf_asReal);
  read("delta", spec.delta, Rf_asReal);
  read("zeros", spec.zeros, as_index);
  read("eps", spec.tolerance, Rf_asReal);
  read("maxit", spec.max_iterations, as_index);
  read("Tmat", spec.start, as_matrix);
  read("randomStarts", spec.random_starts, as_index);
  return spec;
}

}  // namespace loadstone::bridge
