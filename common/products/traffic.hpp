/// @file
/// What an out-of-core product must upload, given a budget of device memory.
#pragma once

#include <cstdint>

#include "common/products/product.hpp"

namespace ladder {

/// No classical schedule uploads fewer than about 2mnk / √S words, with S words of memory, nor
/// fewer than A and B hold.
double least_upload_bytes(verify::Shape shape, std::int64_t budget_bytes);

/// CUSUMMA uploads A once, and B once for each strip of C.
double cusumma_upload_bytes(verify::Shape shape, std::int64_t strips);

/// The fewest strips that the budget allows, or 0 if it cannot hold even one row of C.
std::int64_t fewest_strips(verify::Shape shape, std::int64_t budget_bytes);

/// The side of the tile with which cuBLASXt's tiles fill the budget, rounded down by up to a ninth.
int cublasxt_block(verify::Shape shape, std::int64_t budget_bytes);

}  // namespace ladder
