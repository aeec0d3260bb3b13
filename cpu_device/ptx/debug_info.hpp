/// @file
/// What the DWARF sections of `nvcc -G` say about the source: names, shapes and inlined calls.
///
/// They are assembler text whose addresses are PTX labels, which no DWARF library reads.
#pragma once

#include <memory>

#include "cpu_device/ptx/module.hpp"

namespace ladder::ptx {

/// A variable, a parameter or a member, as it was declared.
struct Declaration {
  std::string name;
  Location location;
  size_t element_bytes = 0;     ///< Of an array's elements, what a pointer points at, or itself.
  std::vector<size_t> extents;  ///< Of an array, outermost first. 0 is an unknown one.
  bool is_pointer = false;
  std::string element_type;              ///< "float"; may be empty.
  Family element_family = Family::bits;  ///< `bits` for all but numbers.
  size_t offset = 0;                     ///< Of a member, in its struct.
  /// Those of an element that is a struct. Null for a pointer.
  std::shared_ptr<const std::vector<Declaration>> members;
};

/// The code between two labels. Without them, a whole function.
struct LabelRange {
  std::string_view first;
  std::string_view end;
};

struct InlinedCall {
  LabelRange code;
  Location location;
};

/// Where a variable is kept during some code: in a register, or at an offset from a symbol.
struct Home {
  LabelRange code{};
  std::string name{};
  bool is_register = false;
  std::uint64_t offset = 0;
};

struct Local {
  Declaration declared;
  LabelRange scope;
  std::vector<Home> homes;
};

struct FunctionInfo {
  std::vector<Declaration> parameters;
  std::vector<Local> locals;               ///< With the parameters, and those of inlined calls.
  std::vector<InlinedCall> inlined_calls;  ///< Outer calls come before the calls inside them.
};

struct DebugInfo {
  /// By symbol and offset. A function's locals lie at offsets from its `__local_depot`.
  std::map<std::pair<std::string, std::uint64_t>, Declaration> declarations;
  std::map<std::string, FunctionInfo, std::less<>> functions;

  const Declaration* find(std::string_view symbol, std::uint64_t offset = 0) const;

  /// Empty for a function of which nothing is known.
  const FunctionInfo& function(std::string_view symbol) const;
};

/// Empty for a module without those sections. Throws `Error`.
DebugInfo read_debug_info(const Module& module);

}  // namespace ladder::ptx
