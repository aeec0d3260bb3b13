/// @file
/// Rivals for matrix products, besides cuBLAS itself. Only a GPU has them.
#pragma once

#include <cstdint>

#include "common/timing/clock.hpp"

namespace ladder::kit {

/// The textbook 32 × 32 tile, on the device. A handout lacks it, since it answers a lesson.
void multiply_by_textbook(std::int64_t m, std::int64_t n, std::int64_t k, const double* a,
                          const double* b, double* c);

/// cuBLASXt with tiles of `block` × `block`, pinning whatever is pageable for itself. The matrices
/// are on the host.
timing::Action multiply_by_cublasxt(std::int64_t m, std::int64_t n, std::int64_t k, const double* a,
                                    const double* b, double* c, int block);

}  // namespace ladder::kit
