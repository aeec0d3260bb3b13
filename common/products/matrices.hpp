/// @file
/// What every description of C = A B shares.
#pragma once

#include <string>

#include "common/kit/case.hpp"
#include "common/products/product.hpp"

namespace ladder::kit {

using verify::Shape;

constexpr int64_t word_bytes = sizeof(double);

/// Takes m, n and k. A timed square is labelled by n alone.
Shape take_shape(Case& c);

/// "n=1024" for a square, or else "m=8 n=16 k=4".
std::string label_of(Shape shape);

/// Of A, B and C together.
inline int64_t words_of(Shape shape) { return (shape.m + shape.n) * shape.k + shape.m * shape.n; }

/// OpenBLAS on all cores and a plain loop on one, each on a slice of the product.
void time_cpu_products(CpuRivals& cpu, Shape shape);

}  // namespace ladder::kit
