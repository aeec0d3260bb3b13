#include "common/report/serialize.hpp"

#include <algorithm>

namespace ladder {
namespace {

// Both lists are in the order of their enumerations.
std::vector<std::string> span_names() { return {"kernel", "end-to-end"}; }
std::vector<std::string> baseline_kind_names() { return {"library", "textbook", "cpu"}; }

Json baseline_json(const Baseline& baseline) {
  return Json::object({{"name", baseline.name},
                       {"detail", baseline.detail},
                       {"span", span_names().at(static_cast<size_t>(baseline.span))},
                       {"seconds", baseline.seconds},
                       {"kind", baseline_kind_names().at(static_cast<size_t>(baseline.kind))}});
}

Baseline baseline_from(const Json& json) {
  const std::vector<std::string> kinds = baseline_kind_names();
  const std::string name = json["name"].text();
  // Reports of 0.2.0 have no `kind`. There, all but a library have their kind as their name.
  const bool name_is_kind = std::count(kinds.begin(), kinds.end(), name) > 0;
  const Json kind = json.member_or("kind", name_is_kind ? name : kinds.front());
  return {.name = name,
          .detail = json["detail"].text(),
          .span = static_cast<Span>(json["span"].one_of(span_names())),
          .seconds = json["seconds"].number(),
          .kind = static_cast<BaselineKind>(kind.one_of(kinds))};
}

Json parameter_json(const Parameter& parameter) {
  return Json::object({{"name", parameter.name},
                       {"value", parameter.value},
                       {"text", parameter.text},
                       {"choice", parameter.is_choice}});
}

Parameter parameter_from(const Json& json) {
  return {json["name"].text(), json["value"].number(), json["text"].text(), json["choice"].flag()};
}

Json tradeoff_json(const Tradeoff& tradeoff) {
  if (tradeoff.figure.empty()) return {};
  return Json::object({{"setting", tradeoff.setting},
                       {"setting_bytes", tradeoff.setting_bytes},
                       {"figure", tradeoff.figure},
                       {"value", tradeoff.value},
                       {"rival_value", tradeoff.rival_value}});
}

Tradeoff tradeoff_from(const Json& json) {
  if (json.is_null()) return {};
  return {.setting = json["setting"].text(),
          .setting_bytes = json["setting_bytes"].number(),
          .figure = json["figure"].text(),
          .value = json["value"].number(),
          .rival_value = json["rival_value"].number()};
}

}  // namespace

Json make_report(const std::string& device, Json::Members members) {
  members.insert(members.begin(), {{"format", report_format}, {"device", device}});
  return Json::object(members);
}

Json to_json(const Finding& finding) {
  return Json::object({{"kind", name_of(finding.kind)},
                       {"severity", name_of(finding.severity)},
                       {"file", finding.file},
                       {"line", finding.line},
                       {"message", finding.message}});
}

Json to_json(const Measurement& measurement) {
  return Json::object({{"step", measurement.step},
                       {"case", measurement.label},
                       {"kernel_seconds", measurement.kernel_seconds},
                       {"end_to_end_seconds", measurement.end_to_end_seconds},
                       {"spread", measurement.spread},
                       {"estimated", measurement.is_estimate},
                       {"flops", measurement.flops},
                       {"bytes", measurement.bytes},
                       {"samples", measurement.samples},
                       {"baselines", Json::array(measurement.baselines, baseline_json)},
                       {"explanation", measurement.explanation},
                       {"tradeoff", tradeoff_json(measurement.tradeoff)},
                       {"parameters", Json::array(measurement.parameters, parameter_json)}});
}

std::optional<Finding> finding_from(const Json& json) {
  const std::optional<Kind> kind = kind_named(json["kind"].text());
  const std::optional<Severity> severity = severity_named(json["severity"].text());
  if (!kind || !severity) return std::nullopt;
  return Finding{*kind, *severity, json["file"].text(), json["line"].small_integer(),
                 json["message"].text()};
}

Measurement measurement_from(const Json& json) {
  std::vector<Baseline> baselines;
  for (const Json& baseline : json["baselines"].items()) {
    baselines.push_back(baseline_from(baseline));
  }
  std::vector<Parameter> parameters;
  for (const Json& parameter : json.member_or("parameters", Json::array({})).items()) {
    parameters.push_back(parameter_from(parameter));
  }
  return {.step = json["step"].small_integer(),
          .label = json["case"].text(),
          .kernel_seconds = json["kernel_seconds"].number(),
          .end_to_end_seconds = json["end_to_end_seconds"].number(),
          .spread = json["spread"].number(),
          .flops = json["flops"].number(),
          .bytes = json["bytes"].number(),
          .samples = json["samples"].number(),
          .baselines = baselines,
          .explanation = json["explanation"].text(),
          .tradeoff = tradeoff_from(json["tradeoff"]),
          .parameters = parameters,
          .is_estimate = json.member_or("estimated", false).flag()};
}

}  // namespace ladder
