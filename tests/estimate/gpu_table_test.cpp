/// @file
/// The GPUs' tables, and the occupancy that follows from them.
#include "cpu_device/gpus/gpu_table.hpp"

#include <doctest/doctest.h>

#include "cpu_device/gpus/occupancy.hpp"

namespace ladder::cpu_device {
namespace {

TEST_CASE("only a table that was not measured is called unchecked") {
  CHECK(with_article(load_gpu_table("")) == "an H100");
  CHECK(with_article(load_gpu_table("h200")) == "an H200");
  CHECK(with_article(load_gpu_table("t4")) == "a T4 (unchecked)");
}

TEST_CASE("a table survives being saved") {
  for (const std::string& name : known_gpus()) {
    const Json saved = to_json(load_gpu_table(name));
    CHECK(to_json(gpu_table_from(saved)).line() == saved.line());
  }
}

TEST_CASE("an unknown GPU is refused with the known ones") {
  CHECK_THROWS_WITH(load_gpu_table("h1000"), doctest::Contains("rtx4090"));
}

TEST_CASE("occupancy names what runs out first") {
  const GpuTable h100 = load_gpu_table("h100");
  const auto check = [&](const KernelResources& kernel, int threads, int blocks,
                         const std::string& limit) {
    const Occupancy occupancy = occupancy_of(h100, kernel, threads, 0);
    CHECK(occupancy.blocks == blocks);
    CHECK(occupancy.share == doctest::Approx(blocks * threads / 2048.0));
    CHECK(occupancy.limit == limit);
  };
  check({.registers = 16}, 256, 8, "threads");
  check({.registers = 16}, 32, 32, "blocks");
  check({.registers = 206}, 256, 1, "registers");
  check({.registers = 16, .shared_bytes = 48 << 10}, 256, 4, "shared memory");
}

}  // namespace
}  // namespace ladder::cpu_device
