/// @file
/// Checks a matrix product, in `float` or `double`. A matrix-vector product is the case n = 1.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "common/verify/mismatch.hpp"

namespace ladder::verify {

/// A is m × k, B is k × n and C is m × n, all row-major.
struct Shape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;

  double multiply_adds() const { return static_cast<double>(m * n) * static_cast<double>(k); }
  std::int64_t largest_size() const { return std::max({m * k, k * n, m * n}); }
};

/// Returns `count` elements of a row-major matrix, from `first` on.
template <typename T>
using Fetch = std::function<std::vector<T>(std::int64_t first, std::int64_t count)>;

/// A product to check, wherever its matrices lie. Several threads may fetch from A or B at once.
template <typename T>
struct Product {
  Shape shape;
  Values values;
  Fetch<T> a;
  Fetch<T> b;
  Fetch<T> c;
  std::function<std::string(std::int64_t)> place_of;  ///< Names an element of C, given its index.
  bool may_only_sample = false;  ///< If it is huge: one on the device is slow to fetch.
  const char* (*question_for)(Cell first_bad) = nullptr;  ///< If set, it replaces the diagnosis.
};

/// How far a sum of `k` products may be from the reference, as a share of the sum of their
/// magnitudes. It allows for any order of summation, with or without fused multiply-adds.
template <typename T>
double relative_tolerance(std::int64_t k, Values values) {
  if (values == Values::small_integers) return 0;
  // The classical bound is k half-epsilons, for the checked sum and again for the reference. For a
  // long sum of floats it would pass anything. There we use that our terms have random signs: the
  // partial sums stay near sqrt(k), and 64 epsilons is over twenty standard deviations of the
  // error.
  const std::int64_t epsilons =
      std::is_same_v<T, float> ? std::min<std::int64_t>(k + 2, 64) : k + 2;
  return static_cast<double>(epsilons) * std::numeric_limits<T>::epsilon();
}

/// C = A B by OpenBLAS, for matrices in host memory.
void multiply_on_host(Shape shape, const double* a, const double* b, double* c);

/// Checks that C = A B. Small integers must match exactly, and other values within
/// a bound for each element that is proportional to |A||B|. Small products are compared in full
/// with OpenBLAS and their faults diagnosed; large ones get Freivalds' test and samples.
template <typename T>
Fault check_product(const Product<T>& product);

/// Its way with a large one: Freivalds' test of every row, if that is affordable, then samples.
template <typename T>
Fault check_large_product(const Product<T>& product);

/// `check_product` for three arrays, in any spaces.
template <typename T>
Fault check_product(Shape shape, const Input<T>& a, const Input<T>& b, const Output<T>& c) {
  return check_product<T>(
      {shape, a.sequence().values(), std::bind_front(&Sequence<T>::slice, &a.sequence()),
       std::bind_front(&Sequence<T>::slice, &b.sequence()),
       [&](auto first, auto count) { return c.read(first, count); },
       std::bind_front(&AnyArray::place_of, &c), c.space() == device::Space::device});
}

}  // namespace ladder::verify
