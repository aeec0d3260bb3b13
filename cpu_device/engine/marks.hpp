/// @file
/// Marks on values that are suspect, such as a product that wrapped.
///
/// None is a fault by itself: hashes wrap on purpose, and a lane may drop an undefined value. So a
/// mark travels with its value, and observers hear of it only if it reaches an address, a store or
/// a branch. A register has one mark for all its lanes. Where two meet, one is dropped.
#pragma once

#include "cpu_device/engine/instruction.hpp"

namespace ladder::cpu_device::engine {

struct Request;

/// Where two meet, the later in this list is kept.
enum class MarkKind : std::uint8_t {
  wrapped_sum,      ///< It did not fit in a signed 32-bit number. Evidence: the operands.
  wrapped_product,  ///< The same.
  unset_memory,     ///< Copied from local memory that nothing wrote, as a struct's padding is.
  non_finite,  ///< An infinity or a NaN that arithmetic made. Evidence: its bits, and `NonFinite`.
  half_overflow,  ///< The same in half precision. It stays on finite results too.
  long_shift,     ///< Evidence: the type's bits, and the count.
  absent_lane,    ///< From a lane that took no part in a shuffle. Evidence: 32 times the lane
  ///< that asked plus that lane, and the mask.
  widened_unsigned,  ///< A wrapped value that has been made wider.
  widened_signed,
  unset,          ///< From a register that nothing wrote. Its origin's detail may be a declaration.
  unset_used,     ///< Computed from an unset value. Its origin is the first such instruction.
                  ///< Evidence: the unset value's origin.
  bad_subscript,  ///< Evidence: the index. Its origin has a `Bound`.
};

struct Mark {
  Lanes lanes = 0;
  u32 origin : 24 = 0;  ///< The position of the instruction that made it.
  MarkKind kind : 8 = MarkKind::wrapped_sum;

  /// What the `changed` lanes held is replaced by a value with the mark `incoming`.
  void update(Lanes changed, Mark incoming) {
    lanes &= ~changed;
    incoming.lanes &= changed;
    if (incoming.lanes == 0) return;
    if (incoming.origin == origin && incoming.kind == kind) incoming.lanes |= lanes;
    *this = incoming;
  }
};

enum NonFinite : std::uint8_t { infinite, began_as_nan, became_nan };

/// Two numbers that say how a mark came about. `MarkKind` says which.
struct Evidence {
  u64 first = 0;
  u64 second = 0;
  char symbol = 0;  ///< The operation, if it has a sign such as '*'.
};

/// Before an instruction runs: gives its outputs their marks, or tells the observers.
void carry_marks(Warp& warp, const Instruction& instruction);

/// Marks one lane of the instruction's first output.
void add_mark(Warp& warp, const Instruction& instruction, int lane, MarkKind kind,
              Evidence evidence);

/// A shuffle has brought a marked value from one lane to the first output of another.
void pass_mark(Warp& warp, const Instruction& instruction, Mark mark, int from, int to);

/// The value in this row is being stored where other threads or the host can see it.
void review_stored_value(Warp& warp, const Request& request, u32 row);

}  // namespace ladder::cpu_device::engine
