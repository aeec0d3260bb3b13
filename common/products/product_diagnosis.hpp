/// @file
/// Recognises wrong matrix products that are right answers to another question.
#pragma once

#include <string>
#include <vector>

#include "common/products/product.hpp"

namespace ladder::verify {

/// A product on the host, in double precision whatever it was computed in.
struct HostProduct {
  Shape shape;
  std::vector<double> a;
  std::vector<double> b;
  std::vector<double> c;
  std::vector<double> tolerances;  ///< For each element of C.
  bool is_exact = false;           ///< The inputs are small integers.
};

/// Names what C holds in place of A B, if one account fits the wrong cells. Empty if none does.
std::string diagnose_values(const HostProduct& product, const CellGrid& grid);

}  // namespace ladder::verify
