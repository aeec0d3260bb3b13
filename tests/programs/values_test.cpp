#include "common/program/values.hpp"

#include <doctest/doctest.h>

#include <random>

#include "common/kit/case.hpp"

namespace ladder {
namespace {

TEST_CASE("counts are read as people write them") {
  CHECK(parse_count("4096") == 4096);
  CHECK(parse_count("1e11") == 100'000'000'000);
  CHECK(parse_count("10^3") == 1000);
  CHECK(parse_count("2^28") == 1 << 28);
  CHECK(parse_count("384M") == 384 << 20);
  CHECK(parse_count("1.5GiB") == 1536 << 20);
  CHECK(parse_count("64kb") == 64 << 10);
}

TEST_CASE("what is not a whole number is refused") {
  for (const std::string text : {"", "-5", "+5", " 5", "1.5", "1e30", "2^9999", "2^", "^0", "1^x",
                                 "nan", "inf", "0x10", "12abc", "M", "1e", "."}) {
    CAPTURE(text);
    CHECK(!parse_count(text));
  }
}

TEST_CASE("a shape has one size, or one for each dimension") {
  CHECK(parse_extents("64", 3) == std::vector<std::int64_t>{64, 64, 64});
  CHECK(parse_extents("2^20X8", 2) == std::vector<std::int64_t>{1 << 20, 8});
  for (const std::string text : {"4x4", "4x4x4x4", "4xx4", "4x4x", "x", "4x-4x4"}) {
    CAPTURE(text);
    CHECK(!parse_extents(text, 3));
  }
}

TEST_CASE("the bytes in a label can be typed back as an option") {
  CHECK(kit::short_bytes(384 << 20) == "384MiB");
  std::mt19937_64 random(1);
  for (int i = 0; i < 1000; ++i) {
    const auto bytes = static_cast<std::int64_t>((random() % 5000) << (random() % 36));
    REQUIRE(parse_count(kit::short_bytes(bytes)) == bytes);
  }
}

}  // namespace
}  // namespace ladder
