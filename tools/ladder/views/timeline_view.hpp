/// @file
/// When copies and kernels ran: in a terminal, as a chart, and as a trace that Perfetto opens.
#pragma once

#include <string>
#include <vector>

#include "common/report/json.hpp"
#include "cpu_device/inspect.hpp"

namespace ladder {

struct Timeline {
  std::string title{};
  bool measured = false;  ///< On a GPU. The CPU device's is an estimate.
  std::vector<cpu_device::Operation> operations{};
  double possible_overlap = 0;  ///< The share of copies that stream order lets run beside a kernel.
  std::string gpu{};            ///< What an estimate is for: "an H100".
  bool lacks_kernel_times = false;  ///< Some kernel has no estimate, and so takes no time here.
};

/// A lane for uploads, kernels and downloads, and how much of the copying the kernels hid.
std::string timeline_text(const Timeline& timeline);

/// The same, as an SVG document. `timeline` has an operation.
std::string timeline_chart(const Timeline& timeline);

/// The Trace Event format: a process for each timeline, and in it a track for each stream.
Json perfetto_trace(const std::vector<Timeline>& timelines);

}  // namespace ladder
