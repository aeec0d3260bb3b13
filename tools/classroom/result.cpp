#include "tools/classroom/result.hpp"

#include <fmt/core.h>

#include <cmath>

#include "common/report/text.hpp"

namespace ladder::classroom {

std::vector<Json> Score::steps() const {
  return report.is_null() ? std::vector<Json>() : report["steps"].items();
}

std::string gist_of(const std::string& message) {
  const std::string first_line = one_line(message.substr(0, message.find('\n')));
  return truncate(first_line.substr(0, first_line.find(". ")), 160);
}

std::string format_score(double score) {
  return fmt::format("{}", std::round(score * 100) / 100 + 0.0);  // The sum is never "-0".
}

std::string score_text(std::optional<double> points, double max_points) {
  return points ? fmt::format("{} of {}", format_score(*points), format_score(max_points)) : "";
}

}  // namespace ladder::classroom
