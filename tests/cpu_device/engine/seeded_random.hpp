/// @file
/// Random numbers that are the same with every compiler, which those of `<random>` are not.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

namespace ladder::cpu_device {

/// SplitMix64.
class SeededRandom {
 public:
  explicit SeededRandom(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  int below(size_t limit) { return static_cast<int>(next() % limit); }

  template <typename List>
  auto one_of(const List& list) {
    return std::begin(list)[below(std::size(list))];
  }

 private:
  std::uint64_t state_;
};

/// FNV-1a.
inline std::uint64_t digest_of(std::string_view bytes) {
  std::uint64_t digest = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) digest = (digest ^ byte) * 0x100000001b3;
  return digest;
}

}  // namespace ladder::cpu_device
