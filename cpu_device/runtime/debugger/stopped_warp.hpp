/// @file
/// The variables of a warp that stands at a breakpoint, as text.
#pragma once

#include <string>
#include "cpu_device/runtime/checks/checked_launch.hpp"

namespace ladder::cpu_device {

class StoppedWarp {
 public:
  StoppedWarp(const CheckedLaunch& launch, const engine::Warp& warp,
              const engine::Instruction& breakpoint)
      : launch_(launch), warp_(warp), breakpoint_(breakpoint) {}

  /// All that this lane can see. Single values come with those of the other lanes.
  std::string describe(int lane) const;

  /// The value of a variable or an element, such as `tile[2][i]`, or why there is none.
  std::string evaluate(const std::string& expression, int lane) const;

 private:
  /// A variable or a part of one.
  struct Object {
    ptx::Declaration type;
    engine::u64 bits = 0;  ///< Its value, or its generic address.
    bool is_in_memory = false;
    bool is_unset = false;
  };

  Object variable(int number, int lane) const;
  std::optional<Object> variable_named(std::string_view name, int lane) const;
  std::optional<Object> element_of(const Object& whole, std::int64_t index, int lane) const;

  /// Nothing if it is unset, or cannot be read.
  std::optional<engine::u64> value_of(const Object& object, int lane) const;
  std::optional<engine::u64> read(Address address, size_t bytes, int lane) const;
  std::string text_of(const Object& object, int lane, size_t most_elements) const;

  const CheckedLaunch& launch_;
  const engine::Warp& warp_;
  const engine::Instruction& breakpoint_;
};

}  // namespace ladder::cpu_device
