/// @file
/// The charts of a benchmark. Which results go in which chart follows from what they measure and
/// from `charts:` in `lesson.yaml`, so a new lesson finds its place without a change here.
#pragma once

#include <string>
#include <vector>

#include "tools/ladder/bench/bench_report.hpp"

namespace ladder {

struct Chart {
  std::string file_name;
  std::string title;
  std::string svg;
};

/// Those that span the course: the GEMM ladder, the roofline, out-of-core rate by budget, and the
/// machine's latency by working set. A chart with no data is left out.
std::vector<Chart> course_charts(const BenchReport& report);

/// Bandwidth by size, for a lesson that moves bytes, and its last step against the strongest rival.
std::vector<Chart> lesson_charts(const BenchReport& report, const LessonBench& lesson);

}  // namespace ladder
