// `ladder run --break`, as the program sees it.
#include <doctest/doctest.h>

#include "tests/cpu_device/checked_program.hpp"

namespace ladder::cpu_device {
namespace {

constexpr const char* reversal = R"(#include <cstdio>
  __global__ void reverse(int* out) {
    __shared__ int slots[4];
    const int i = blockIdx.x * 4 + threadIdx.x;
    slots[threadIdx.x] = 10 * i;
    __syncthreads();
    out[i] = slots[3 - threadIdx.x];
  }
  int main() {
    int* out = nullptr;
    cudaMallocManaged(&out, 8 * sizeof(int));
    reverse<<<2, 4>>>(out);
    cudaDeviceSynchronize();
    std::printf("ends with %d\n", out[7]);
    cudaFree(out);
  })";

std::string session_at(int line, const std::string& commands) {
  const toolchain::Build build = build_text("reversal.cu", reversal);
  const std::string place = LADDER_BINARY_DIR "/tests/made programs/reversal.cu:";
  return run_process(
             {.arguments = {"sh", "-c", R"(printf %s "$1" | "$0")", build.executable, commands},
              .environment = {{"LADDER_BREAK", place + std::to_string(line)}},
              .limit_seconds = 120})
      .output;
}

void check_has(const std::string& output, const std::string& words) {
  CHECK_MESSAGE(output.find(words) != std::string::npos, words, " is not in ", output);
}

TEST_CASE("a breakpoint shows locals by lane and shared arrays, for the thread that is picked") {
  const std::string output = session_at(7, "thread 2 block 1\nprint slots[1]\ncontinue\n");
  for (const char* words : {"by lane: 0 1 2 3", "shared slots = {0, 10, 20, 30}", "i = 6\n",
                            "shared slots = {40, 50, 60, 70}", "(ladder) 50\n", "ends with 40"})
    check_has(output, words);
}

TEST_CASE("a breakpoint shows what nothing has set") {
  check_has(session_at(5, "finish\n"), "shared slots = {?, ?, ?, ?}");
}

TEST_CASE("a breakpoint that no kernel reaches says so") {
  check_has(session_at(11, ""), "No kernel reached");
}

}  // namespace
}  // namespace ladder::cpu_device
