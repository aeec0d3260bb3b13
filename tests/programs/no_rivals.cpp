// The toolchain stands in for the rivals that only a GPU runs. These tests are linked without it.

#include "common/cuda/errors.hpp"
#include "common/products/rivals.hpp"

void ladder::kit::multiply_by_textbook(std::int64_t /*m*/, std::int64_t /*n*/, std::int64_t /*k*/,
                                       const double* /*a*/, const double* /*b*/, double* /*c*/) {
  not_started();
}
