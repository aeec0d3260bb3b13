#include "common/products/product.hpp"

#include <functional>
#include <limits>
#include <random>

#include "tests/common/messages.hpp"

namespace ladder::verify {
namespace {

using device::Space;
using std::int64_t;

/// A product whose result the test writes by hand.
template <typename T>
struct Trial {
  explicit Trial(Shape size, Values values = Values::full_mantissa, std::uint64_t seed = 1)
      : shape(size),
        a("A", Space::pageable, {size.m, size.k}, {size.m * size.k, values, derive_seed(seed, 0)}),
        b("B", Space::pageable, {size.k, size.n}, {size.k * size.n, values, derive_seed(seed, 1)}),
        c("C", Space::pageable, {size.m, size.n}) {}

  /// Terms `first` to before `last` of one element, added up in type Sum.
  template <typename Sum = T>
  T dot(int64_t row, int64_t col, int64_t first, int64_t last) const {
    Sum sum = 0;
    for (int64_t i = first; i < last; ++i) {
      sum += a.data()[row * shape.k + i] * b.data()[i * shape.n + col];
    }
    return sum;
  }

  T right(int64_t row, int64_t col) const { return dot(row, col, 0, shape.k); }
  T& at(int64_t row, int64_t col) const { return c.data()[row * shape.n + col]; }
  Fault check() const { return check_product(shape, a, b, c); }

  Fault check_with(const std::function<T(int64_t, int64_t)>& element) const {
    for (int64_t i = 0; i < c.size(); ++i) c.data()[i] = element(i / shape.n, i % shape.n);
    return check();
  }

  Fault check_right() const {
    return check_with([&](int64_t row, int64_t col) { return right(row, col); });
  }

  Shape shape;
  Input<T> a;
  Input<T> b;
  Output<T> c;
};

TEST_CASE_TEMPLATE("any order of summation passes, and any one lost term fails", T, float, double) {
  std::mt19937_64 random(1);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  for (int round = 0; round < 40; ++round) {
    const Shape shape = {1 + below(9), 1 + below(9), 1 + below(300)};
    const int64_t cut = below(shape.k);
    const Trial<T> real(shape, Values::full_mantissa, round);
    check_passes(real.check_with([&](int64_t row, int64_t col) {
      return real.dot(row, col, cut, shape.k) + real.dot(row, col, 0, cut);
    }));

    const Trial<T> exact(shape, Values::small_integers, round);
    check_passes(exact.check_right());
    const int64_t row = below(shape.m);
    const int64_t col = below(shape.n);
    exact.at(row, col) -= exact.dot(row, col, cut, cut + 1);
    check_says(exact.check(), exact.c.place_of(row * shape.n + col));
  }
}

TEST_CASE("wrong products of a known shape are named") {
  const Trial<double> trial({9, 9, 9});
  check_says(trial.check(), "The output was never written");
  check_says(trial.check_with([](int64_t, int64_t) { return 0.0; }), "all 0");
  check_says(trial.check_with([](int64_t, int64_t) { return -5e303; }), "never set");
  check_says(trial.check_with([](int64_t, int64_t) { return std::nan(""); }), "got NaN");
  check_says(trial.check_with([&](int64_t i, int64_t j) { return trial.right(j, i); }),
             "transposed");
  check_says(trial.check_with([&](int64_t i, int64_t j) { return trial.dot(i, j, 8, 9); }),
             "only the last term");
  check_says(trial.check_with([&](int64_t i, int64_t j) { return trial.dot(i, j, 0, 8); }),
             "only the first 8 of its 9 terms");
  check_says(trial.check_with([&](int64_t i, int64_t j) { return trial.dot<float>(i, j, 0, 9); }),
             "all that a float holds");
  check_says(trial.check_with([&](int64_t row, int64_t col) {
    double sum = 0;
    for (int64_t i = 0; i < 9; ++i)
      sum += trial.b.data()[row * 9 + i] * trial.a.data()[i * 9 + col];
    return sum;
  }),
             "B times A");
}

TEST_CASE("a ragged edge is drawn") {
  const Trial<double> trial({3, 5, 2});
  for (int64_t i = 0; i < 8; ++i) trial.at(i / 4, i % 4) = trial.right(i / 4, i % 4);
  check_says(trial.check(), "|....-|\n|....-|\n|-----|\n. right   - never written");
  check_says(trial.check(), "Only the ragged edge");
}

TEST_CASE("one wrong element of a large product is found") {
  const Trial<double> trial({1500, 1501, 2});
  check_passes(trial.check_right());
  trial.at(777, 1234) += 1e-6;
  check_says(trial.check(), "C[777][1234]");
  trial.at(333, 5) = std::numeric_limits<double>::quiet_NaN();
  check_says(trial.check(), "C[333][5]");
}

TEST_CASE("the bound for a long sum of floats is sound, and not vacuous") {
  const Trial<float> trial({1, 1, 1 << 22});
  check_passes(trial.check_right());
  trial.at(0, 0) = trial.dot(0, 0, 0, 1 << 21);
  check_says(trial.check(), "C[0][0]");
}

}  // namespace
}  // namespace ladder::verify
