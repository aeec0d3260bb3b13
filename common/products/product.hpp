/// @file
/// Checks a matrix product, in `float` or `double`. A matrix-vector product is the case n = 1.
#pragma once

#include <cstdint>
#include <string>

#include "common/verify/arrays.hpp"

namespace ladder::verify {

/// A is m × k, B is k × n and C is m × n, all row-major.
struct Shape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  double multiply_adds() const { return static_cast<double>(m * n) * static_cast<double>(k); }
};

/// How far a sum of `k` products may be from the reference, as a share of the sum of their
/// magnitudes. It allows for any order of summation, with or without fused multiply-adds.
template <typename T>
double relative_tolerance(std::int64_t k, Values values);

/// C = A B by OpenBLAS, for matrices in host memory.
void multiply_on_host(Shape shape, const double* a, const double* b, double* c);

/// Checks that C = A B. Small integers must match exactly, and other values within
/// a bound for each element that is proportional to |A||B|. Small products are compared in full
/// with OpenBLAS and their faults diagnosed; large ones get Freivalds' test and samples.
/// The three arrays may be in any spaces.
template <typename T>
Fault check_product(Shape shape, const Input<T>& a, const Input<T>& b, const Output<T>& c);

}  // namespace ladder::verify
