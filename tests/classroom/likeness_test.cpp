#include "tools/classroom/likeness/likeness.hpp"

#include <doctest/doctest.h>

#include "common/report/text.hpp"
#include "tests/classroom/classroom.hpp"
#include "tools/classroom/likeness/class_likeness.hpp"
#include "tools/classroom/likeness/sim.hpp"

namespace ladder::classroom {
namespace {

/// "al~bea", or "al~" for one who is like the solution.
std::string likenesses_among(const std::vector<Standing>& standings, const std::string& lesson) {
  std::vector<std::string> notices;
  std::set<std::string> pairs;
  for (const Likeness& each :
       likeness_in_class(standings, {.lessons = {{.lesson = lesson}}}, notices)) {
    const std::string other = each.other ? each.other->id : "";
    pairs.insert(other.empty() || each.student.id < other ? each.student.id + '~' + other
                                                          : other + '~' + each.student.id);
  }
  return join({pairs.begin(), pairs.end()}, " ");
}

std::vector<Standing> class_with(const Files& answers) {
  std::vector<Standing> standings;
  for (const auto& [id, source] : answers) {
    standings.push_back(scored(make_student(id, id, "folder"), 8));
    standings.back().results.front().answer.code = Code{source};
  }
  return standings;
}

/// With other names, no comments and another layout.
std::string disguised(const std::string& code) {
  std::string text;
  for (const std::string& line : split_lines(code))
    text += trim(line.substr(0, line.find("//"))) + "\n\n";
  for (const std::string name : {"tile", "row", "col", "sum", "block", "device_", "bytes"}) {
    for (std::size_t at = 0; (at = text.find(name, at)) != std::string::npos; ++at)
      text.replace(at, 2, "my");
  }
  return text;
}

/// Steps 1 and 2 of lesson 04, in two different ways.
constexpr const char* one_way = R"(
template <int T> __global__ void mul(int64_t M, int64_t N, int64_t K, const double* A, const double* B, double* C) {
  __shared__ double As[T][T];
  __shared__ double Bs[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  int64_t r = (int64_t)blockIdx.y * T + ty;
  int64_t c = (int64_t)blockIdx.x * T + tx;
  double acc = 0;
  for (int t = 0; t < (K + T - 1) / T; t++) {
    if (r < M && t * T + tx < K) As[ty][tx] = A[r * K + t * T + tx]; else As[ty][tx] = 0;
    if (c < N && t * T + ty < K) Bs[ty][tx] = B[(t * T + ty) * N + c]; else Bs[ty][tx] = 0;
    __syncthreads();
    for (int i = 0; i < T; i++) acc += As[ty][i] * Bs[i][tx];
    __syncthreads();
  }
  if (r < M && c < N) C[r * N + c] = acc;
}
void launch(int64_t m, int64_t n, int64_t k, const double* a, const double* b, double* c, int threads) {
  if (threads == 64) mul<8><<<dim3((n + 7) / 8, (m + 7) / 8), dim3(8, 8)>>>(m, n, k, a, b, c);
  else mul<32><<<dim3((n + 31) / 32, (m + 31) / 32), dim3(32, 32)>>>(m, n, k, a, b, c);
})";
constexpr const char* another_way = R"(
template <int Side> __global__ void product(int64_t m, int64_t n, int64_t k, const double* a, const double* b, double* c) {
  __shared__ double left[Side][Side];
  __shared__ double right[Side][Side];
  const int64_t row = blockIdx.y * Side + threadIdx.y;
  const int64_t col = blockIdx.x * Side + threadIdx.x;
  double sum = 0.0;
  for (int64_t start = 0; start < k; start += Side) {
    left[threadIdx.y][threadIdx.x] = element_or_zero(a, m, k, row, start + threadIdx.x);
    right[threadIdx.y][threadIdx.x] = element_or_zero(b, k, n, start + threadIdx.y, col);
    __syncthreads();
    for (int i = 0; i < Side; ++i) sum += left[threadIdx.y][i] * right[i][threadIdx.x];
    __syncthreads();
  }
  if (row < m && col < n) c[row * n + col] = sum;
}
void launch(int64_t m, int64_t n, int64_t k, const double* a, const double* b, double* c) {
  const dim3 block(16, 16);
  const dim3 grid(ceil_div(n, 16), ceil_div(m, 16));
  product<16><<<grid, block>>>(m, n, k, a, b, c);
  CUDA_CHECK(cudaGetLastError());
})";

TEST_CASE("Each solution is known under other names, and no starter is") {
  for (const Lesson& lesson : the_course().lessons()) {
    const std::string solution = read_file(the_course().solution_file(lesson));
    const std::string starter = the_course().starter_text(lesson);
    CHECK_MESSAGE(likenesses_among(class_with({{"copy", solution},
                                               {"idle", starter},
                                               {"idler", starter},
                                               {"sly", disguised(solution)}}),
                                   lesson.name) == "copy~ sly~",
                  lesson.name);
  }
}

TEST_CASE("A copy among students is found, and the same idea in other words is not" *
          doctest::skip(!has_sim())) {
  const std::string starter = the_course().starter_text(the_course().lesson("4"));
  const std::string solution = read_file(the_course().solution_file(the_course().lesson("4")));
  const std::string padding = "int pad(int i) { while (i > 1) i /= 2; return -i; }\n";
  const std::string last_steps = solution.substr(solution.find("// ---- Step 2"));
  CHECK(likenesses_among(class_with({{"al", starter + one_way},
                                     {"bea", starter + another_way},
                                     {"cy", disguised(one_way + padding + starter)},
                                     {"dee", padding + padding + disguised(last_steps)}}),
                         "04_tiled_gemm") == "al~cy dee~");
}

TEST_CASE("A short step that everyone writes alike is not flagged") {
  const std::string solution = solution_with({});
  const std::string starter = starter_text();
  const std::string first_step = solution.substr(0, solution.find("// ---- Step 2")) +
                                 starter.substr(starter.find("// ---- Step 2"));
  Files answers;
  for (int i = 0; i < 12; ++i) answers[std::to_string(i)] = first_step;
  CHECK(likenesses_among(class_with(answers), "01_vector_add").empty());
}

TEST_CASE("Those who handed in together are not like one another") {
  std::vector<Standing> standings = class_with({{"al", one_way}, {"bea", one_way}});
  CHECK(likenesses_among(standings, "04_tiled_gemm") == "al~bea");
  for (Standing& member : standings) {
    member.submitter->system = "gradescope";
    member.results.front().answer.revision = 5;
  }
  CHECK(likenesses_among(standings, "04_tiled_gemm").empty());
  for (Standing& member : standings) member.submitter = make_student("Red", "3", "moodle");
  CHECK(likenesses_among(standings, "04_tiled_gemm").empty());
}

}  // namespace
}  // namespace ladder::classroom
