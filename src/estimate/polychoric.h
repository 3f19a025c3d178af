#pragma once

#include "linalg/matrix.h"

namespace loadstone {

// Where a standard normal variable is cut to give categories of these sizes, from minus to plus
// infinity.
arma::vec normal_thresholds(const arma::vec& sizes);

// The correlation of a bivariate normal that, cut at the thresholds, makes a table of counts most
// likely (Olsson, 1979). `one_row` is the count that a single row adds.
double polychoric(arma::mat counts, const arma::vec& row_thresholds, arma::vec column_thresholds,
                  double one_row);

}  // namespace loadstone
