#include "common/kit/reads.hpp"

#include <fmt/core.h>

#include "common/kit/counts.hpp"

namespace ladder::kit {

void explain_reads(const Case& c, const std::vector<timing::WarpRead>& reads, int element_bytes) {
  c.explain(timing::explain_coalescing(reads, element_bytes));
  if (!c.seen().profile) return;
  int64_t meant_in_all = 0;
  for (const timing::WarpRead& read : reads)
    meant_in_all += timing::sectors_of(read, element_bytes);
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
