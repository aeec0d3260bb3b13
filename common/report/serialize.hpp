/// @file
/// Findings and measurements as they appear in JSON reports.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/report/finding.hpp"
#include "common/report/json.hpp"
#include "common/report/measurement.hpp"

namespace ladder {

/// Every report has this as `"format"`. It changes when a member changes its meaning.
constexpr int report_format = 1;

/// An object of `format`, `device` and then `members`.
Json make_report(const std::string& device, Json::Members members);

inline Json to_json(const std::string& text) { return text; }
Json to_json(const Finding& finding);
Json to_json(const Measurement& measurement);

template <typename Item>
Json to_json(const std::vector<Item>& items) {
  return Json::array(items, [](const Item& item) { return to_json(item); });
}

/// Nothing if the kind or the severity is unknown.
std::optional<Finding> finding_from(const Json& json);
Measurement measurement_from(const Json& json);

}  // namespace ladder
