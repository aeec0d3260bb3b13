// No hook sees arithmetic. But unoptimised code has one instruction for each operation in the
// source, and its basic blocks lie end to end, each starting with a call of the coverage hook. So
// the disassembly says how many operations follow each such call.
#include "cpu_device/runtime/profile/flops.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "cpu_device/runtime/memory/program_image.hpp"

namespace ladder::cpu_device {
namespace {

int flops_of(std::string_view instruction) {
  const std::string_view mnemonic = instruction.substr(0, instruction.find_first_of(" \t"));
  for (const std::string_view arithmetic : {"addss", "addsd", "subss", "subsd", "mulss", "mulsd",
                                            "divss", "divsd", "fadd", "fsub", "fmul", "fdiv"}) {
    if (mnemonic == arithmetic) return 1;
  }
  for (const std::string_view fused : {"<fma@", "<fmaf@", "fmadd"}) {
    if (instruction.find(fused) != std::string_view::npos) return 2;
  }
  return 0;
}

}  // namespace

std::int64_t count_flops(const std::unordered_map<Address, std::int64_t>& basic_block_runs) {
  if (basic_block_runs.empty()) return 0;
  constexpr Address longest_block_bytes = 1 << 16;
  const Address load_address = program_load_address();
  const auto [first, last] = std::minmax_element(basic_block_runs.begin(), basic_block_runs.end());
  const std::string command = fmt::format(
      "objdump -d --no-show-raw-insn --start-address={} --stop-address={} /proc/{}/exe 2>/dev/null",
      first->first - load_address, last->first - load_address + longest_block_bytes, getpid());
  FILE* const listing = popen(command.c_str(), "r");
  if (listing == nullptr) return 0;

  std::int64_t flops = 0;
  std::int64_t runs = 0;
  bool follows_conversion = false;
  std::array<char, 4096> text{};
  while (std::fgets(text.data(), text.size(), listing) != nullptr) {
    const std::string_view line = text.data();
    const size_t tab = line.find(":\t");
    if (tab == std::string_view::npos ||
        line.find("<__sanitizer_cov_trace_pc") != std::string_view::npos) {
      runs = 0;
      continue;
    }
    const auto block =
        basic_block_runs.find(load_address + std::strtoull(text.data(), nullptr, 16));
    if (block != basic_block_runs.end()) runs = block->second;
    // Converting an unsigned integer has a branch, with no hook, that doubles the result.
    const bool doubles_conversion = follows_conversion && line.ends_with("%xmm0,%xmm0\n");
    if (!doubles_conversion) flops += runs * flops_of(line.substr(tab + 2));
    follows_conversion = line.substr(tab + 2).starts_with("cvtsi2");
  }
  pclose(listing);
  return flops;
}

}  // namespace ladder::cpu_device
