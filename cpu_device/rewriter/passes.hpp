/// @file
/// The edits that make CUDA into C++. The headers in `include/ladder` show what each produces.
#pragma once

#include <string>
#include <string_view>

#include "cpu_device/rewriter/tokens.hpp"

namespace ladder::cpu_device {

/// `kernel<<<grid, block>>>(arguments)`, and `__launch_bounds__`.
void rewrite_launches(Tokens& tokens);

/// Passes the variable's name along with `cudaMalloc(&variable, ...)` and its relatives.
void name_allocations(Tokens& tokens);

/// Passes the size of a variable that `cudaMemcpy` or `cudaMemset` is given by name.
void size_copied_objects(Tokens& tokens);

/// Declarations of `__shared__`, `__device__`, `__constant__` and `__managed__` variables.
void rewrite_variables(Tokens& tokens);

/// Has the compiler warn of a local array whose first use is `+=` or the like, which by itself it
/// mostly overlooks.
void mark_unset_arrays(Tokens& tokens);

/// Adds checks to the unsigned products and the byte counts that must not wrap.
void watch_arithmetic(Tokens& tokens);

/// Makes it a finding when device code calls a host function, or the host calls device code.
void mark_calls_across_sides(Tokens& tokens);

/// Inline PTX, and the headers of libraries that the CPU device lacks.
void refuse_unsupported(Tokens& tokens);

/// Text that stops the compiler with `message`, unless the preprocessor skips it.
std::string compile_error(std::string_view message);

/// The same, in the words that `unsupported_feature` looks for.
std::string refusal(std::string_view feature);

/// Makes every edit.
void rewrite_tokens(Tokens& tokens);

}  // namespace ladder::cpu_device
