/// @file
/// An instruction's name and modifiers. One that nobody takes makes the instruction unsupported,
/// so no modifier is ever ignored by accident.
#pragma once

#include <initializer_list>

#include "cpu_device/ptx/module.hpp"

namespace ladder::cpu_device::engine {

/// Thrown while translating an instruction that the engine lacks.
struct Untranslatable {};

class Opcode {
 public:
  explicit Opcode(std::string_view text) {
    for (size_t start = 0; start <= text.size();) {
      const size_t end = std::min(text.find('.', start), text.size());
      if (start == 0) name = text.substr(0, end);
      if (start != 0) left_.push_back(text.substr(start, end - start));
      start = end + 1;
    }
  }

  bool take(std::string_view modifier) { return std::erase(left_, modifier) > 0; }

  /// The position in the list of the one that it has, or -1.
  int take_any(std::initializer_list<std::string_view> modifiers) {
    for (const std::string_view& modifier : modifiers) {
      if (take(modifier)) return static_cast<int>(&modifier - modifiers.begin());
    }
    return -1;
  }

  int take_one(std::initializer_list<std::string_view> modifiers) {
    const int found = take_any(modifiers);
    if (found < 0) throw Untranslatable();
    return found;
  }

  /// Takes the first modifier that `read` makes something of.
  template <typename Read>
  auto take_first(Read read) -> decltype(read("")) {
    for (auto modifier = left_.begin(); modifier != left_.end(); ++modifier) {
      if (const auto found = read(*modifier)) {
        left_.erase(modifier);
        return found;
      }
    }
    return {};
  }

  ptx::Type take_type() {
    const std::optional<ptx::Type> type = take_first(ptx::type_named);
    if (!type || type->bits > 64) throw Untranslatable();
    return *type;
  }

  ptx::Space take_space() { return take_first(ptx::space_named).value_or(ptx::Space::generic); }

  /// Hints to a cache change no result.
  void drop_cache_hints() {
    std::erase_if(left_, [](std::string_view one) {
      return one.starts_with("L1::") || one.starts_with("L2::");
    });
    take_any({"ca", "cg", "cs", "lu", "wb", "wt"});
  }

  /// Whether the first type that is left is a floating-point one.
  bool is_float() const { return Opcode(*this).take_type().is_float(); }

  void drop_rest() { left_.clear(); }
  bool is_used_up() const { return left_.empty(); }

  std::string_view name;

 private:
  std::vector<std::string_view> left_;
};

}  // namespace ladder::cpu_device::engine
