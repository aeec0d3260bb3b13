#include "common/kit/reads.hpp"

#include <fmt/core.h>

#include "common/kit/counts.hpp"
#include "common/report/text.hpp"
#include "common/report/units.hpp"

namespace ladder::kit {

int sectors_of(const WarpRead& read, int element_bytes) {
  constexpr int warp_lanes = 32;
  constexpr int sector_bytes = 32;
  const int64_t last_byte = (warp_lanes - 1) * read.lane_stride * element_bytes;
  return static_cast<int>(std::min<int64_t>(last_byte / sector_bytes + 1, warp_lanes));
}

void explain_reads(const Case& c, const std::vector<WarpRead>& reads, int element_bytes) {
  std::vector<std::string> parts;
  int64_t meant_in_all = 0;
  for (const WarpRead& read : reads) {
    constexpr std::array patterns = {"broadcast", "coalesced", "uncoalesced"};
    const int sectors = sectors_of(read, element_bytes);
    parts.push_back(fmt::format("{} {} ({})", read.array,
                                patterns[std::min<int64_t>(read.lane_stride, 2)],
                                count_of(sectors, "sector")));
    meant_in_all += sectors;
  }
  c.explain(fmt::format("A warp is meant to read {}.", join(parts, " and ")));
  if (!c.seen().profile) return;
  const double meant = ratio(meant_in_all, std::ssize(reads));
  const Lines loads = global_loads(*c.seen().profile);
  const double sectors = ratio(total(loads, &cpu_device::LineTraffic::cost),
                               total(loads, &cpu_device::LineTraffic::requests));
  if (sectors <= 2 * meant) return;
  c.explain(fmt::format(
      "This code's loads take {:.1f} sectors on average, not {:.1f}: `ladder profile` shows why.",
      sectors, meant));
}

}  // namespace ladder::kit
