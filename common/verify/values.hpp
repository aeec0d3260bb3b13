/// @file
/// Seeded random inputs, the same on every machine.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace ladder::verify {

enum class Values {
  small_integers,  ///< ±1 to ±4. Their sums of products are exact in any order, and must match.
  full_mantissa,   ///< Uniform in (-1, 1), or any integer. Every bit is used, so a narrower type
                   ///< shows.
};

/// The `index`th of a family of unrelated seeds.
std::uint64_t derive_seed(std::uint64_t seed, std::uint64_t index);

/// One value of a random sequence that never repeats, and that nobody need keep.
double value_at(Values values, std::uint64_t seed, std::int64_t index);

/// The content of an input. A random one repeats after about a million values, so
/// that gigabytes of it can be made by copying and looked up without being kept. The period is
/// odd: an index that wraps at 2^31 or 2^32 lands on a different value.
template <typename T>
class Sequence {
 public:
  Sequence(std::int64_t size, Values values, std::uint64_t seed);
  explicit Sequence(std::vector<T> elements) : period_(std::move(elements)) {}

  T operator[](std::int64_t index) const { return period_[index % std::ssize(period_)]; }
  std::vector<T> slice(std::int64_t first, std::int64_t count) const;
  std::span<const T> period() const { return period_; }
  Values values() const { return values_; }

 private:
  std::vector<T> period_;
  Values values_ = Values::full_mantissa;
};

}  // namespace ladder::verify
