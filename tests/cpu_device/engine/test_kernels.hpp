/// @file
/// Generated kernels. record.cpp runs them on a GPU, and the tests on the engine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace ladder::cpu_device {

/// Each runs as one block. Its two parameters point at tables with a column for each thread.
struct TestKernel {
  static constexpr int threads = 256;
  static constexpr int input_rows = 24;
  static constexpr int output_rows = 12;

  std::string name;
  std::string body;  ///< PTX, between the shared opening and `ret`.
  std::vector<std::uint64_t> inputs;
  char approximate_type = 0;  ///< The letter of an inexact result, as in forms.txt; else 0.
};

/// One for each form in the text of forms.txt.
std::vector<TestKernel> kernels_of_forms(const std::string& forms);

/// Branches, loops, calls, barriers, shuffles and every kind of memory, mixed at random.
TestKernel random_program(int seed);

/// Those of the forms, and then the random programs.
std::vector<TestKernel> all_test_kernels(const std::string& forms);

/// A module in which the kernels are called k0, k1 and so on.
std::string module_of(const std::vector<TestKernel>& kernels);

/// What h100.txt keeps of a kernel's outputs: a digest, or samples of an approximation.
std::string summary_of(const TestKernel& kernel, const std::vector<std::uint64_t>& outputs);

/// Values of the type with this letter, for the operand with this number. Edge cases come first.
std::vector<std::uint64_t> operand_values(char type, int operand);

}  // namespace ladder::cpu_device
