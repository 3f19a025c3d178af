#pragma once

#include "linalg/view.h"

namespace loadstone {

// Whether A B has so few columns that it is best done as matrix-vector products.
bool is_thin_product(const Operand& a, const Operand& b);

// C (=, +=, -=) A B, for such a product.
void multiply_thin(const Operand& a, const Operand& b, const View& c, Update update);

}  // namespace loadstone
