#include "cpu_device/runtime/libraries/generators.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "cpu_device/lanes.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/libraries/mrg32k3a.hpp"

namespace ladder::cpu_device {
namespace {

/// A Philox state's words are the block that its position lies in.
void refill_philox(RandomState& state) {
  const uint4 words = philox_block(philox_counter(state), philox_key(state));
  state.words[0] = words.x;
  state.words[1] = words.y;
  state.words[2] = words.z;
  state.words[3] = words.w;
}

constexpr int subsequence_log2 = 67;

using ShiftRegister = std::array<unsigned, register_words>;

ShiftRegister shifted(ShiftRegister words) {
  shift_register(words.data());
  return words;
}

/// Shifting is linear in the register's bits, so many shifts are one matrix: each bit's image.
using Jump = std::array<ShiftRegister, size_t{register_words} * 32>;

ShiftRegister jumped(const Jump& jump, const ShiftRegister& words) {
  ShiftRegister sum{};
  for (int word = 0; word < register_words; ++word) {
    for_each_lane(words[word], [&](int bit) {
      for (int i = 0; i < register_words; ++i) sum[i] ^= jump[word * 32 + bit][i];
    });
  }
  return sum;
}

/// The matrix for 2^`exponent` shifts, by repeated squaring.
const Jump& jump_by_power_of_two(size_t exponent) {
  auto& jumps = lasting<std::vector<Jump>>();
  while (jumps.size() <= exponent) {
    Jump next{};
    for (size_t bit = 0; bit < next.size(); ++bit) {
      ShiftRegister unit{};
      unit[bit / 32] = 1U << bit % 32;
      next[bit] = jumps.empty() ? shifted(unit) : jumped(jumps.back(), jumps.back()[bit]);
    }
    jumps.push_back(next);
  }
  return jumps[exponent];
}

template <typename Change>
void change_register(RandomState& state, Change change) {
  ShiftRegister words{};
  std::copy_n(state.words, register_words, words.begin());
  words = change(words);
  std::copy(words.begin(), words.end(), state.words);
}

/// By `count` times 2^`exponent` shifts.
void jump_xorwow(RandomState& state, std::uint64_t count, size_t exponent) {
  for (; count != 0; count /= 2, ++exponent) {
    if (count % 2 == 0) continue;
    change_register(state, [&](const ShiftRegister& words) {
      return jumped(jump_by_power_of_two(exponent), words);
    });
  }
}

}  // namespace

RandomState seeded_state(Generator generator, unsigned long long seed) {
  // Marsaglia's starting values, disturbed by the seed so that the sequence is that of a GPU.
  const unsigned low = (low_half(seed) ^ 0xaad26b49) * 1099087573U;
  const unsigned high = (high_half(seed) ^ 0xf7dcefdd) * 2591861531U;
  RandomState state{seed,
                    0,
                    0,
                    0,
                    {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high,
                     5783321 + low, 6615241 + low + high},
                    generator,
                    /*spare_float=*/0,
                    /*spare_double=*/0};
  if (generator == Generator::philox) refill_philox(state);
  if (generator == Generator::mrg32k3a) mrg32k3a::seed(state);
  return state;
}

void advance(RandomState& state, unsigned long long subsequences, unsigned long long words) {
  state.subsequence += subsequences;
  state.position += words;
  if (state.generator == Generator::philox) return refill_philox(state);
  if (state.generator == Generator::mrg32k3a) return mrg32k3a::jump(state, subsequences, words);
  jump_xorwow(state, subsequences, subsequence_log2);
  jump_xorwow(state, words, 0);
  state.words[register_words] += counter_step * low_half(words);
}

unsigned next_word(RandomState& state) {
  const size_t in_block = state.position++ % 4;
  if (state.generator == Generator::philox) {
    const unsigned word = state.words[in_block];
    if (in_block == 3) refill_philox(state);
    return word;
  }
  if (state.generator == Generator::mrg32k3a) return mrg32k3a::next_word(state);
  return next_xorwow(state.words);
}

}  // namespace ladder::cpu_device
