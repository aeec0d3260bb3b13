/// @file
/// The pairs of one case, and the judge of their order.
#pragma once

#include <cstdint>
#include <string>

#include "common/kit/case.hpp"

namespace ladder::kit {

/// In the order of `key_names`.
enum class Keys { random, many_ties, all_ones };
inline const std::vector<std::string> key_names = {"random keys", "many ties", "all 0xffffffff"};

/// The part of a key that decides the order.
struct Field {
  int shift;
  int bits;

  unsigned of(unsigned key) const { return (key >> shift) & (0xffff'ffff >> (32 - bits)); }
};

/// Each value is its pair's index, disguised. So the output shows where each pair came from, and
/// can be judged without sorting anything.
class Pairs {
  std::uint64_t seed_;
  Keys kind_;

 public:
  Pairs(Case& c, int64_t n, Keys kind);

  /// n pairs of the input in strictly rising order of (field, index) can only be the right result.
  /// Huge outputs are judged by samples.
  /// @throws verify::FaultFound
  void require_stable_order(Field field) const;

  const Input<unsigned> keys;
  const Input<unsigned> values;
  const Output<unsigned> out_keys;
  const Output<unsigned> out_values;

 private:
  unsigned key_at(int64_t index) const;

  /// From an index to its value, or back.
  unsigned disguise(unsigned word) const { return word ^ static_cast<unsigned>(seed_); }

  /// The index in the input of the pair that was found at `place` in the output.
  int64_t origin_of(int64_t place, unsigned key, unsigned value) const;

  /// Why the input's pairs `first` and `second` must not lie at `place` - 1 and `place`.
  std::string explain_order(Field field, int64_t place, int64_t first, int64_t second) const;
};

}  // namespace ladder::kit
