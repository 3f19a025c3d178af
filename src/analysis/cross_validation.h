#pragma once

#include <memory>

#include "data/table.h"
#include "linalg/matrix.h"

namespace loadstone {

// Sums of squared prediction errors of principal component regression, with a
// row for each k from 0 to `max_k` and a column for each fold. The centring, the
// scaling and the components are found without the fold. `y` has one column.
arma::mat cross_validate(const std::shared_ptr<const Table>& x,
                         const std::shared_ptr<const Table>& y,
                         const std::vector<std::vector<Index>>& folds, bool scale, Index max_k);

}  // namespace loadstone
