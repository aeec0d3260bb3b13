/// @file
/// The right convolution, and the wrong ones that are worth naming.
#pragma once

#include "common/kit/case.hpp"

namespace ladder::kit {

/// Holds each pixel of `out` to the sum in double precision. A sum of k products, in any order, is
/// within (k + 2) ε times the sum of their sizes, and no pixel of the image is larger than 1.
void expect_convolution(const Case& c, const Input<float>& filter, const Input<float>& in,
                        const Output<float>& out);

}  // namespace ladder::kit
