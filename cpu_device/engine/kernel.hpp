/// @file
/// A kernel that is ready to run, and the addresses that it sees.
#pragma once

#include <deque>
#include <vector>

#include "cpu_device/engine/instruction.hpp"
#include "cpu_device/ptx/module.hpp"

namespace ladder::cpu_device::engine {

// A generic address is the host's own, unless it lies in one of these windows of 4 GiB. Each block
// sees its own memory through the first, and each thread through the second.
constexpr u64 shared_window = u64{0x9} << 60;
constexpr u64 local_window = u64{0xa} << 60;

constexpr u64 window_of(ptx::Space space) {
  if (space == ptx::Space::shared) return shared_window;
  return space == ptx::Space::local || space == ptx::Space::param ? local_window : 0;
}

constexpr bool is_in_window(u64 address, u64 window) { return address >> 32 == window >> 32; }

/// Each shared variable lies in the middle of a slot of its own, so an index that misses it does
/// not land in its neighbour. Slot 0 is the dynamic shared memory.
constexpr int shared_slot_bits = 22;

constexpr u64 shared_offset_of(u64 slot) { return (2 * slot + 1) << (shared_slot_bits - 1); }

constexpr size_t round_up(size_t bytes, size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

/// What the driver keeps of each block's shared memory. Cooperative groups meet there, and count on
/// its starting as zeros.
inline const ptx::Variable reserved_shared{
    .name = "reserved", .space = ptx::Space::shared, .bytes = 1024, .alignment = 16};

/// Where each of a kernel's parameters starts, and then the size of them all.
std::vector<size_t> parameter_offsets_of(const ptx::Function& function);

/// Where an instruction comes from. Calls are inlined, so this holds its whole call stack.
struct Site {
  static constexpr u32 no_caller = ~0U;

  const ptx::Function* function = nullptr;
  const ptx::Statement* statement = nullptr;  ///< Null for what the engine adds.
  u32 caller = no_caller;
};

/// A register that no instruction writes.
struct FixedValue {
  enum class Kind : std::uint8_t { constant, special, parameter };
  Kind kind;
  bool is_wide;
  u32 row;
  u64 value;  ///< The bits; an index into `special_registers`; or an offset among the parameters.
};

/// A function that could not be inlined, because it recurses or is called through a pointer.
struct Subroutine {
  u64 address = 0;  ///< What a pointer to it holds.
  u32 position = 0;
  size_t stack_bytes = 0;
  /// Its registers, with whether each is wide. Its parameters come first.
  std::vector<std::pair<u32, bool>> registers;
  size_t parameter_count = 0;
};

struct Kernel {
  const ptx::Function* function = nullptr;
  std::vector<size_t> parameter_offsets;

  /// The subroutines; then what a warp need compute only once in a launch; then the kernel.
  std::vector<Instruction> code;
  u32 prologue = 0;
  u32 entry = 0;
  std::vector<u32> operand_rows;
  std::deque<std::vector<s64>> jump_tables;
  std::vector<Subroutine> subroutines;
  std::vector<Site> sites;

  std::vector<FixedValue> fixed_values;
  u32 lasting_rows = 0;  ///< The fixed values and the prologue's results, which come first.
  u32 row_count = 0;
  size_t local_bytes = 0;
  std::vector<const ptx::Variable*> shared = {nullptr};  ///< By slot. The first may stay null.

  size_t static_shared_bytes() const {
    size_t bytes = 0;
    for (size_t slot = 1; slot < shared.size(); ++slot) {
      if (shared[slot] != &reserved_shared)
        bytes = round_up(bytes, shared[slot]->alignment) + shared[slot]->bytes;
    }
    return bytes;
  }
};

}  // namespace ladder::cpu_device::engine
