#include "cpu_device/runtime/libraries/mrg32k3a.hpp"

#include <array>

namespace ladder::cpu_device::mrg32k3a {
namespace {

constexpr int order = 3;
constexpr int subsequence_log2 = 76;

/// A step is linear in the last three values, so many steps are one matrix.
using Matrix = std::array<std::array<std::uint64_t, order>, order>;

class Recurrence {
 public:
  /// `weights` multiply the last three values, oldest first.
  Recurrence(std::uint64_t modulus, const std::array<std::uint64_t, order>& weights)
      : modulus_(modulus) {
    jumps_[0] = {{{0, 1, 0}, {0, 0, 1}, weights}};
    for (size_t i = 1; i < jumps_.size(); ++i) jumps_[i] = squared(jumps_[i - 1]);
  }

  std::uint64_t modulus() const { return modulus_; }

  /// By `count` times 2^`exponent` steps.
  void advance(unsigned* values, std::uint64_t count, size_t exponent) const {
    for (; count != 0; count /= 2, ++exponent) {
      if (count % 2 == 0) continue;
      const std::array<std::uint64_t, order> before = {values[0], values[1], values[2]};
      for (int i = 0; i < order; ++i) values[i] = dot(jumps_[exponent][i], before);
    }
  }

 private:
  unsigned dot(const std::array<std::uint64_t, order>& left,
               const std::array<std::uint64_t, order>& right) const {
    std::uint64_t sum = 0;
    for (int i = 0; i < order; ++i) sum += left[i] * right[i] % modulus_;
    return static_cast<unsigned>(sum % modulus_);
  }

  Matrix squared(const Matrix& matrix) const {
    Matrix square{};
    for (int row = 0; row < order; ++row) {
      for (int col = 0; col < order; ++col) {
        square[row][col] = dot(matrix[row], {matrix[0][col], matrix[1][col], matrix[2][col]});
      }
    }
    return square;
  }

  std::uint64_t modulus_;
  std::array<Matrix, subsequence_log2 + 64> jumps_{};  ///< By each power of two.
};

const std::array<Recurrence, 2>& recurrences() {
  constexpr std::uint64_t first = mrg32k3a_modulus;
  constexpr std::uint64_t second = 4294944443;
  static const std::array<Recurrence, 2> both = {Recurrence(first, {first - 810728, 1403580, 0}),
                                                 Recurrence(second, {second - 1370589, 0, 527612})};
  return both;
}

}  // namespace

void seed(RandomState& state) {
  // L'Ecuyer's starting value, scaled by the seed's halves in turn, as on a GPU.
  constexpr std::uint64_t start = 12345;
  const std::array<std::uint64_t, 2> halves = {(state.seed & 0xffffffff) ^ 0x55555555,
                                               (state.seed >> 32) ^ 0xaaaaaaaa};
  for (int i = 0; i < 2 * order; ++i) {
    const std::uint64_t scale = state.seed == 0 ? 1 : halves[i % 2];
    state.words[i] = static_cast<unsigned>(start * scale % recurrences()[i / order].modulus());
  }
}

void jump(RandomState& state, std::uint64_t subsequences, std::uint64_t steps) {
  unsigned* values = state.words;
  for (const Recurrence& recurrence : recurrences()) {
    recurrence.advance(values, subsequences, subsequence_log2);
    recurrence.advance(values, steps, 0);
    values += order;
  }
}

unsigned next_word(RandomState& state) {
  jump(state, 0, 1);
  const std::uint64_t modulus = recurrences()[0].modulus();
  const std::uint64_t difference =
      (modulus + state.words[order - 1] - state.words[2 * order - 1]) % modulus;
  return static_cast<unsigned>(difference == 0 ? modulus : difference);
}

}  // namespace ladder::cpu_device::mrg32k3a
