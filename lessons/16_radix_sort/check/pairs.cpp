#include "pairs.hpp"

#include <fmt/core.h>

#include <utility>

#include "common/kit/rules.hpp"
#include "common/verify/windows.hpp"

namespace ladder::kit {
namespace {

/// The kit's own random inputs repeat, and keys that repeat are quicker to sort.
template <typename Element>
Input<unsigned> input_of(Case& c, const std::string& name, int64_t n, Element element) {
  return c.input<unsigned>(name, n, Space::device, [&] {
    std::vector<unsigned> elements(n);
    for (int64_t i = 0; i < n; ++i) elements[i] = element(i);
    return elements;
  });
}

}  // namespace

Pairs::Pairs(Case& c, int64_t n, Keys kind)
    : seed_(c.random()),
      kind_(kind),
      keys(input_of(c, "keys", n, [this](int64_t i) { return key_at(i); })),
      values(input_of(c, "values", n, [this](int64_t i) { return disguise(i); })),
      out_keys(c.output<unsigned>("out_keys", n)),
      out_values(c.output<unsigned>("out_values", n)) {}

unsigned Pairs::key_at(int64_t index) const {
  if (kind_ == Keys::all_ones) return 0xffff'ffff;
  const auto bits = static_cast<unsigned>(verify::derive_seed(seed_, index));
  return kind_ == Keys::many_ties ? bits & 0x8001'1081 : bits;
}

int64_t Pairs::origin_of(int64_t place, unsigned key, unsigned value) const {
  const int64_t origin = disguise(value);
  if (origin < keys.size() && key_at(origin) == key) return origin;

  const bool lacks_key = Output<unsigned>::is_unwritten(key);
  require_result(!lacks_key && !Output<unsigned>::is_unwritten(value),
                 fmt::format("{}[{}] was never written.\n"
                             "Is every pair stored, and does each get a place of its own?",
                             lacks_key ? "out_keys" : "out_values", place));
  require_result(origin < keys.size(),
                 fmt::format("Place {} has the key {:#010x} and the value {:#010x}, which is none "
                             "of the input's.\nIs something stored for a thread that has no pair?",
                             place, key, value));
  throw verify::FaultFound(verify::error(
      Kind::wrong_result,
      fmt::format("Place {} has the key {:#010x} beside values[{}], whose key is {:#010x}.\n"
                  "Does each value go wherever its key goes?",
                  place, key, origin, key_at(origin))));
}

std::string Pairs::explain_order(Field field, int64_t place, int64_t first, int64_t second) const {
  const std::string places = fmt::format("Places {} and {}", place - 1, place);
  if (first == second) {
    return fmt::format("{} both have the input's pair {}.\nWhich pair was lost?", places, first);
  }
  const unsigned left = key_at(first);
  const unsigned right = key_at(second);
  if (field.of(left) == field.of(right)) {
    return fmt::format(
        "{} have the input's pairs {} and {}, which tie, so the order is not stable.\n"
        "Does a key's rank count exactly the ties that come before it in the input?",
        places, first, second);
  }
  const std::string found =
      fmt::format("{} have the keys {:#010x} and {:#010x}", places, left, right);
  if (field.bits == 32) {
    return found +
           ", which are out of order.\nWhich digit must the last pass split by, and where "
           "must it write?";
  }
  const std::string part = field.bits == 1 ? fmt::format("bit {}", field.shift)
                                           : fmt::format("the digit at shift {}", field.shift);
  return fmt::format(
      "{}, in which {} is {:#x} and then {:#x}.\n"
      "Which counts must come before a tile's own in the table?",
      found, part, field.of(left), field.of(right));
}

void Pairs::require_stable_order(Field field) const {
  const auto order = [&](int64_t index) { return std::pair(field.of(key_at(index)), index); };
  for (const auto [first, count] : verify::windows_over(keys.size())) {
    const std::vector<unsigned> found_keys = out_keys.read(first, count);
    const std::vector<unsigned> found_values = out_values.read(first, count);
    std::vector<int64_t> origins(count);
    for (int64_t i = 0; i < count; ++i)
      origins[i] = origin_of(first + i, found_keys[i], found_values[i]);
    for (int64_t i = 1; i < count; ++i) {
      if (order(origins[i - 1]) < order(origins[i])) continue;
      require_result(false, explain_order(field, first + i, origins[i - 1], origins[i]));
    }
  }
}

}  // namespace ladder::kit
