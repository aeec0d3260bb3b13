// Variables that are never live together share rows, so that a warp's registers stay in the cache.
#include <algorithm>

#include "cpu_device/engine/translation/data_flow.hpp"
#include "cpu_device/engine/translation/passes.hpp"

namespace ladder::cpu_device::engine {

u32 allocate_rows(const Routine& routine, std::vector<u32>& rows, u32 first_row) {
  std::vector<std::pair<size_t, size_t>> spans(routine.registers.size(), {SIZE_MAX, 0});
  const auto include = [&](Reg reg, size_t position) {
    spans[reg] = {std::min(spans[reg].first, position), std::max(spans[reg].second, position)};
  };
  for (const Reg reg : routine.parameters) include(reg, 0);
  for (size_t at = 0; at < routine.steps.size(); ++at) {
    for (const Reg reg : routine.steps[at].inputs) include(reg, at);
    for (const Reg reg : routine.steps[at].outputs) include(reg, at);
  }
  for_each_live_edge(routine, include);

  struct Event {
    size_t position;
    bool is_end;  ///< Starts come first, so that no output shares a row with another's input.
    Reg reg;
    auto operator<=>(const Event&) const = default;  // NOLINT(modernize-use-nullptr)
  };
  std::vector<Event> events;
  for (Reg reg = 0; reg < spans.size(); ++reg) {
    if (rows[reg] != no_row || spans[reg].first == SIZE_MAX) continue;
    events.push_back({spans[reg].first, false, reg});
    events.push_back({spans[reg].second, true, reg});
  }
  std::sort(events.begin(), events.end());

  // Lanes lie differently in narrow and wide registers, so the two never share.
  std::array<std::vector<u32>, 2> spare_by_width;
  for (const Event& event : events) {
    const bool is_wide = routine.registers[event.reg].is_wide;
    std::vector<u32>& spare = spare_by_width[is_wide ? 1 : 0];
    if (event.is_end) {
      spare.push_back(rows[event.reg]);
    } else if (spare.empty()) {
      rows[event.reg] = first_row;
      first_row += is_wide ? 2 : 1;
    } else {
      rows[event.reg] = spare.back();
      spare.pop_back();
    }
  }
  return first_row;
}

}  // namespace ladder::cpu_device::engine
