#include "common/kit/step.hpp"

namespace ladder::kit {

Cases ragged(int dimensions, int64_t tile) {
  Cases cases = {Sizes(dimensions, 1), Sizes(dimensions, 2), Sizes(dimensions, 3), {}};
  const Sizes primes = {5, 7, 11, 13};
  Sizes several;
  for (int i = 0; i < dimensions; ++i) {
    cases[3].push_back(primes[i % primes.size()]);
    several.push_back((2 + i) * tile + primes[i % primes.size()]);
  }
  for (const int64_t edge : {tile - 1, tile + 1}) {
    for (int i = 0; i < dimensions; ++i) cases.emplace_back(dimensions, tile)[i] = edge;
  }
  cases.push_back(several);
  return cases;
}

}  // namespace ladder::kit
