/// @file
/// The memory that a copy or a library call is given.
#pragma once

#include <optional>
#include <string>

#include "cpu_device/runtime/memory/memory_map.hpp"
#include "cpu_device/runtime/streams/queue.hpp"

namespace ladder::cpu_device {

enum class Side { host, device, either };

struct Operand {
  Rows rows;
  Buffer* buffer = nullptr;  ///< Null for pageable host memory.

  bool is_on_device() const { return buffer != nullptr && !buffer->is_on_host(); }
  bool is_pageable() const { return buffer == nullptr; }

  /// Lets the runtime touch it, while the result lives.
  Unguarded unguarded() const { return {buffer, rows.hull()}; }

  void set_written(bool written = true) const;

  /// Adds it to what the submission uses.
  void add_to(Submission& submission, Access access) const;
};

/// Checks that the rows lie within one live buffer on that side, or else throws a `Failure`.
/// `role` is what the message calls them: "the source", "A".
Operand resolve(const Rows& rows, Side side, const std::string& role);

/// Reports an operand of a library call that has not been written.
void check_written(const Operand& operand, const std::string& call, const std::string& role);

}  // namespace ladder::cpu_device
