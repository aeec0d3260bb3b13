#include "common/kit/kit.hpp"
#include "sample.hpp"

// In rivals.cu.
void scale_by_cublas(int64_t m, int64_t n, const float* d, const float* a, float* b);

using namespace ladder::kit;

namespace {

// One case of the problem. It serves `ladder check`, `run`, `profile` and `bench`.
void scale_rows(Case& c) {
  const auto [m, n] = c.sizes("m", "n");
  const auto d = c.input<float>("d", m);
  const auto a = c.input<float>("A", {m, n});
  const auto b = c.output<float>("B", {m, n});
  c.call(m, n, d, a, b);
  c.expect(b, [&](int64_t row, int64_t col) { return d(row) * a(row, col); });
  c.moves(d, a, b);
  c.rival({"cublas", "cuBLAS"}, scale_by_cublas);
}

// What all three steps share.
void any_shape(Step& step) {
  step.cases("whole blocks", {{256, 256}})
      .cases("ragged edges", ragged(2, 256))
      .large({{4099, 4097}})
      .timed({{4096, 4096}}, {64, 64});
}

// The rule that makes each step the step that it is.
Rule has_threads(int64_t count, const std::string& each) {
  return [=](Case& c) {
    const int64_t threads = threads_launched(c.seen());
    require_technique(count <= threads && threads < count + 1024,
                      fmt::format("The result is right, but {} threads ran.\n"
                                  "In this step each {} has a thread of its own.",
                                  threads, each));
  };
}

TEST_CASE("step 1: a thread for each row") {
  grade(Step(1, scale_by_row, scale_rows)
            .with(any_shape)
            .inspect({32, 2048})
            .needs(has_threads(32, "row")));
}

TEST_CASE("step 2: a thread for each column") {
  grade(Step(2, scale_by_column, scale_rows)
            .with(any_shape)
            .inspect({32, 2048})
            .needs(has_threads(2048, "column")));
}

TEST_CASE("step 3: a thread for each element") {
  grade(Step(3, scale_by_element, scale_rows)
            .with(any_shape)
            .inspect({32, 2048})
            .needs(has_threads(int64_t{32} * 2048, "element"))
            .earns(coalesced_stores));
}

}  // namespace
