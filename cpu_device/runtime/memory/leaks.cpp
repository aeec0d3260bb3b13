// The system reclaims everything at exit, so leaving one thing behind is only a bad habit. A line
// that leaks again and again would exhaust a GPU in a longer run, and that is a fault.
#include "cpu_device/runtime/memory/leaks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/report/units.hpp"
#include "cpu_device/runtime/api/handles.hpp"
#include "cpu_device/runtime/memory/memory_map.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

struct Leak {
  CallStack stack;
  std::string what;
  int count = 0;
  double bytes = 0;
};

void add_leak(std::vector<Leak>& leaks, const CallStack& stack, const std::string& what,
              size_t bytes) {
  auto leak = std::find_if(leaks.begin(), leaks.end(),
                           [&](const Leak& other) { return other.stack == stack; });
  if (leak == leaks.end()) leak = leaks.insert(leak, {stack, what});
  ++leak->count;
  leak->bytes += static_cast<double>(bytes);
}

void report_memory_leak(const Leak& leak, const Place& place) {
  const std::string subject = leak.count == 1
                                  ? leak.what + " is"
                                  : fmt::format("{} allocations from this line are", leak.count);
  report(
      Kind::leak, place,
      fmt::format("{} never freed ({}).\nWhere is the last use, on every path out of the function?",
                  subject, format_bytes(leak.bytes)),
      leak.count == 1 ? Severity::warning : Severity::error);
}

void report_handle_leak(const Leak& leak, const Place& place) {
  report(
      Kind::leak, place,
      fmt::format("This line creates {} that nothing destroys.", count_of(leak.count, leak.what)),
      leak.count == 1 ? Severity::advice : Severity::warning);
}

}  // namespace

void report_leaks() {
  std::vector<Leak> leaks;
  for (const Buffer* buffer : memory_map().live_buffers()) {
    if (buffer->variable || buffer->is_from_kernel) continue;

    add_leak(leaks, buffer->allocated_at,
             buffer->naming.name.empty() ? "This memory" : buffer->label(), buffer->bytes);
  }
  for (const auto& [handle, resource] : lasting<Resources>().live) {
    add_leak(leaks, resource.created_at, resource.what, 0);
  }
  for (const Leak& leak : leaks) {
    const Place place = leak.stack.place();
    if (place.file.empty()) continue;
    leak.bytes > 0 ? report_memory_leak(leak, place) : report_handle_leak(leak, place);
  }
}

}  // namespace ladder::cpu_device
