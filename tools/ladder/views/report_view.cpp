#include "tools/ladder/views/report_view.hpp"

#include <fmt/core.h>

#include "common/report/serialize.hpp"

namespace ladder {

std::string step_title(const Json& step) {
  return fmt::format("step {}: {}", step["step"].integer(), step["title"].text());
}

std::string explanation_of(const Json& part) {
  std::string text = part.member_or("reason", "").text();  // A lesson has none.
  for (const Json& json : part["findings"].items()) {
    if (const std::optional<Finding> finding = finding_from(json)) text += describe(*finding);
  }
  return text;
}

}  // namespace ladder
