/// @file
/// Checks a product that is too large to compute a second time.
#pragma once

#include "common/products/product.hpp"

namespace ladder::verify {

/// Freivalds' test of every row, unless the operands are huge and on the device, then samples.
template <typename T>
Fault check_large_product(const Product<T>& product);

}  // namespace ladder::verify
