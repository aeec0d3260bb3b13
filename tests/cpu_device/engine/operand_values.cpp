// The inputs of the generated kernels.
#include "tests/cpu_device/engine/seeded_random.hpp"
#include "tests/cpu_device/engine/test_kernels.hpp"

namespace ladder::cpu_device {
namespace {

constexpr int edge_count = 11;  ///< Two operands take every pair of them, in half of the threads.
constexpr int no_edge = -1;

std::uint64_t ones(int bits) { return bits == 64 ? ~0ULL : (1ULL << bits) - 1; }

std::uint64_t integer(int bits, int edge, SeededRandom& random) {
  const std::uint64_t top = 1ULL << (bits - 1);
  const std::uint64_t edges[edge_count] = {0,   1,       ~0ULL, 2,   top,     top - 1,
                                           255, top + 1, ~6ULL, 128, 0x800000};
  if (edge != no_edge) return edges[edge] & ones(bits);
  const std::uint64_t value = random.next();
  return static_cast<std::int64_t>(value) >> (random.below(2) == 0 ? 0 : random.below(64)) &
         ones(bits);
}

struct Format {
  int exponent_bits;
  int fraction_bits;

  std::uint64_t sign() const { return 1ULL << (exponent_bits + fraction_bits); }
  std::uint64_t power(int exponent) const {
    return (ones(exponent_bits - 1) + exponent) << fraction_bits;
  }

  /// Between 2^lowest and 2^(lowest + count), with either sign.
  std::uint64_t between(int lowest, int count, SeededRandom& random) const {
    const std::uint64_t rest = random.next() & (sign() | ones(fraction_bits));
    return power(lowest + random.below(count)) | rest;
  }

  std::uint64_t any(int edge, SeededRandom& random) const {
    const std::uint64_t infinity = ones(exponent_bits) << fraction_bits;
    const std::uint64_t half_unit = 1ULL << (fraction_bits - 1);
    const std::uint64_t edges[edge_count] = {0,
                                             sign(),
                                             power(0),
                                             sign() | power(1) | half_unit / 2,
                                             infinity,
                                             sign() | infinity,
                                             infinity | half_unit | 5,
                                             infinity - 1,
                                             sign() | 3,
                                             half_unit * 2,
                                             power(-1)};
    if (edge != no_edge) return edges[edge];
    const int kind = random.below(4);
    if (kind == 0) return random.next() & (2 * sign() - 1);
    return kind == 1 && exponent_bits > 5 ? between(-30, 96, random) : between(-4, 12, random);
  }
};

constexpr Format half{5, 10};
constexpr Format bfloat{8, 7};
constexpr Format single{8, 23};
constexpr Format twice{11, 52};

std::uint64_t value_of(char type, int edge, SeededRandom& random) {
  const auto pair = [&](auto make) {
    const std::uint64_t low = make(edge);
    return low | make(no_edge) << 16;
  };
  switch (type) {
    case 'p':
      return random.below(2);
    case 's':
      return random.below(71);
    case 'n':
      return random.below(32);
    case 'h':
      return integer(16, edge, random);
    case 'r':
      return integer(32, edge, random);
    case 'l':
      return integer(64, edge, random);
    case 'e':
      return half.any(edge, random);
    case 'b':
      return bfloat.any(edge, random);
    case 'f':
      return single.any(edge, random);
    case 'd':
      return twice.any(edge, random);
    case 'E':
      return pair([&](int which) { return half.any(which, random); });
    case 'B':
      return pair([&](int which) { return bfloat.any(which, random); });
    case 'G':
      return pair([&](int /*which*/) { return half.between(-3, 6, random); });
    case 'C':
      return pair([&](int /*which*/) { return bfloat.between(-3, 6, random); });
    case 'F':
      return single.between(-3, 6, random);
    case 'T':
      return single.between(-6, 8, random);
    default:
      return twice.between(-3, 6, random);
  }
}

}  // namespace

std::vector<std::uint64_t> operand_values(char type, int operand) {
  SeededRandom random(type * 100 + operand);
  std::vector<std::uint64_t> values;
  for (int thread = 0; thread < TestKernel::threads; ++thread) {
    const int edge = (operand == 1 ? thread / edge_count : thread + operand * (thread / 7));
    const bool has_edge = thread < edge_count * edge_count;
    values.push_back(value_of(type, has_edge ? edge % edge_count : no_edge, random));
  }
  return values;
}

}  // namespace ladder::cpu_device
