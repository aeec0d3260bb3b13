// The compiler speaks of what a launch was rewritten to, which its author has never seen.
#include <fmt/core.h>

#include "common/report/text.hpp"
#include "cpu_device/rewriter/diagnostics.hpp"

namespace ladder::cpu_device {
namespace {

/// `call` is like "(const TypedLaunch<main()::<lambda(auto:2& ...)>, float*, int>) (double*&)".
std::string explain_mismatch(std::string call) {
  std::erase(call, '&');
  const size_t callee_end = call.rfind(">) (");
  const std::string given = call.substr(callee_end + 3);
  if (call.find("::Launcher<") != std::string::npos) {
    return "<<< >>> takes a grid, a block, and optionally bytes of shared memory and a stream. It "
           "is given " +
           given;
  }
  const size_t first = call.find(" ...)>") + 6;
  const std::string taken = call.substr(first, callee_end - first);
  return fmt::format("the kernel takes ({}), and this launch passes {}",
                     taken.starts_with(", ") ? trim(taken.substr(2)) : "", given);
}

}  // namespace

std::string with_plain_launch_errors(const std::string& compiler_output) {
  const std::string mismatch = " error: no match for call to '";
  std::string plain;
  for (std::string line : split_lines(compiler_output)) {
    const auto has = [&](const std::string& part) { return line.find(part) != std::string::npos; };
    if (has("ladder/launch.h:") && has("enable_if<false")) continue;
    if (has(mismatch) && has("ladder::cpu_device::") && has(" ...)>") && has(">) (")) {
      const size_t start = line.find(mismatch);
      const size_t call = start + mismatch.size();
      line = line.substr(0, start) +
             " error: " + explain_mismatch(line.substr(call, line.rfind('\'') - call));
    }
    plain += line + '\n';
  }
  return plain;
}

}  // namespace ladder::cpu_device
