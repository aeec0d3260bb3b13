#include "tools/toolchain/build_json.hpp"

#include "common/report/serialize.hpp"

namespace ladder::toolchain {
namespace {

std::vector<Finding> findings_from(const Json& json) {
  std::vector<Finding> findings;
  for (const Json& item : json.items()) {
    if (const std::optional<Finding> finding = finding_from(item)) findings.push_back(*finding);
  }
  return findings;
}

template <typename Names>
Json names_json(const Names& names) {
  return Json::array({names.begin(), names.end()});
}

}  // namespace

Json request_json(const BuildRequest& request) {
  return Json::object({{"source", request.source.string()},
                       {"device", static_cast<int>(request.device)},
                       {"product", static_cast<int>(request.product)},
                       {"lesson", request.lesson},
                       {"check", request.check.library.string()},
                       {"functions", names_json(request.functions)},
                       {"optional_functions", names_json(request.optional_functions)},

                       {"warnings_as_errors", request.warnings_as_errors}});
}

BuildRequest request_from(const Json& json) {
  return {.source = json["source"].text(),
          .device = static_cast<Device>(json["device"].integer()),
          .product = static_cast<Product>(json["product"].integer()),
          .lesson = json["lesson"].text(),
          .check = {json["check"].text()},
          .functions = json["functions"].texts(),
          .optional_functions = json["optional_functions"].texts(),

          .warnings_as_errors = json["warnings_as_errors"].flag()};
}

Json build_json(const Build& build) {
  Json::Members obstacles;
  for (const auto& [function, obstacle] : build.obstacles) {
    obstacles.emplace_back(function, Json::object({{"errors", to_json(obstacle.errors)},
                                                   {"unsupported", obstacle.unsupported}}));
  }
  Json::Members remarks;
  for (const auto& [function, findings] : build.findings_by_function)
    remarks.emplace_back(function, to_json(findings));
  return Json::object({{"executable", build.executable.string()},
                       {"findings", to_json(build.findings)},
                       {"unsupported", build.unsupported},
                       {"obstacles", Json::object(obstacles)},
                       {"findings_by_function", Json::object(remarks)},
                       {"omitted_functions", names_json(build.omitted_functions)}});
}

Build build_from(const Json& json) {
  Build build;
  build.executable = json["executable"].text();
  build.findings = findings_from(json["findings"]);
  build.unsupported = json["unsupported"].text();
  for (const auto& [function, obstacle] : json["obstacles"].members()) {
    build.obstacles[function] = {findings_from(obstacle["errors"]), obstacle["unsupported"].text()};
  }
  for (const auto& [function, findings] : json["findings_by_function"].members()) {
    build.findings_by_function[function] = findings_from(findings);
  }
  for (const std::string& function : json["omitted_functions"].texts()) {
    build.omitted_functions.insert(function);
  }
  return build;
}

}  // namespace ladder::toolchain
