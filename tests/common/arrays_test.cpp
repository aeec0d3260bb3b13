#include "common/verify/arrays.hpp"

#include <algorithm>

#include "common/device/errors.hpp"
#include "common/verify/elementwise.hpp"
#include "common/verify/windows.hpp"
#include "tests/common/messages.hpp"

namespace ladder::verify {
namespace {

using device::Space;
using std::int64_t;

Fault damage_to(const AnyArray& array) try {
  array.check_intact();
  return std::nullopt;
} catch (const FaultFound& fault) {
  return fault.finding();
}

TEST_CASE("a seed gives the same numbers in every space, beyond the period too") {
  constexpr int64_t size = 2'500'000;
  const std::vector<float> expected =
      Sequence<float>(size, Values::full_mantissa, 7).slice(0, size);
  for (const Space space : {Space::pageable, Space::pinned, Space::device}) {
    const bool is_same =
        Input<float>("a", space, size, {size, Values::full_mantissa, 7}).read() == expected;
    CHECK(is_same);
  }
  CHECK(Sequence<float>(1, Values::full_mantissa, 8)[0] != expected[0]);
}

TEST_CASE("full mantissas do not survive a float, and small integers are never zero") {
  for (const double value : Sequence<double>(99, Values::full_mantissa, 1).slice(0, 99)) {
    CHECK(static_cast<float>(value) != value);
    CHECK(std::abs(value) < 1);
  }
  for (const double value : Sequence<double>(99, Values::small_integers, 1).slice(0, 99)) {
    CHECK(static_cast<int>(value) == value);
    CHECK(value != 0);
  }
}

TEST_CASE("a changed input is found") {
  const Input<double> a("a", Space::pageable, 10, {10, Values::full_mantissa, 1});
  check_passes(damage_to(a));
  const_cast<double*>(a.data())[7] = 0;
  check_says(damage_to(a), "a[7]");
}

TEST_CASE("a write on either side of an array is found") {
  const Output<float> c("c", Space::pageable, 10);
  check_passes(damage_to(c));
  SUBCASE("after") {
    c.data()[10] = 1;
    check_says(damage_to(c), "c[10]");
  }
  SUBCASE("before") {
    c.data()[-1] = 1;
    check_says(damage_to(c), "c[-1]");
  }
  SUBCASE("with what lies beyond an input") {
    const Input<float> a("a", Space::pageable, 10, {10, Values::full_mantissa, 1});
    std::copy_n(a.data(), 11, c.data());
    check_says(damage_to(c), "c[10]");
  }
}

TEST_CASE("too little memory is a refusal, not a crash") {
  for (const Space space : {Space::pageable, Space::pinned, Space::device}) {
    CHECK_THROWS_AS(Output<double>("c", space, int64_t{1} << 45), device::Unavailable);
  }
}

TEST_CASE("wrong elements are located and explained") {
  const Output<float> c("c", Space::pageable, 1027);
  const auto check_ones = [&] { return check_elements<float>(c, [](int64_t) { return 1.0F; }); };
  check_says(check_ones(), "The output was never written");

  std::fill_n(c.data(), 256, 1.0F);
  check_says(check_ones(), "Everything beyond the first 256 elements is never written");
  std::fill_n(c.data(), 1024, 1.0F);
  check_says(check_ones(), "Only the ragged edge is never written");
  c.data()[1024] += 1;
  check_says(check_ones(), "c[1024]: expected 1, got NaN");

  std::fill_n(c.data(), 1027, 1.0F);
  check_passes(check_ones());
  c.data()[40] = 1.0000001F;
  check_says(check_ones(), "c[40]: expected 1, got 1.00000012");
  check_says(check_ones(), "|.X...............................|");
}

TEST_CASE("windows cover both ends of a huge array, and the places where 32 bits overflow") {
  constexpr int64_t size = (int64_t{1} << 32) + 5;
  const std::vector<Window> windows = windows_over(size);
  for (const int64_t index : {int64_t{0}, int64_t{1} << 29, int64_t{1} << 31, size - 1}) {
    CHECK(std::any_of(windows.begin(), windows.end(), [&](Window window) {
      return window.first <= index && index < window.first + window.count;
    }));
  }
  CHECK(windows.front().first == 0);
  CHECK(windows.back().first + windows.back().count == size);
}

}  // namespace
}  // namespace ladder::verify
