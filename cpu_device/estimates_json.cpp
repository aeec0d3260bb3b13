#include "cpu_device/estimates_json.hpp"

namespace ladder::cpu_device {
namespace {

Json accesses_to_json(const LineAccesses& it) {
  return Json::object({{"memory", it.memory},
                       {"effect", it.effect},
                       {"requests", it.requests},
                       {"cost", it.cost},
                       {"ideal_cost", it.ideal_cost}});
}

LineAccesses accesses_from(const Json& json) {
  LineAccesses it;
  it.memory = json["memory"].text();
  it.effect = json["effect"].text();
  it.requests = json["requests"].number();
  it.cost = json["cost"].number();
  it.ideal_cost = json["ideal_cost"].number();
  return it;
}

Json line_to_json(const LineEstimate& it) {
  return Json::object({{"file", it.file},
                       {"line", it.line},
                       {"time_share", it.time_share},
                       {"instructions", it.instructions},
                       {"active_lanes", it.active_lanes},
                       {"accesses", Json::array(it.accesses, accesses_to_json)}});
}

LineEstimate line_from(const Json& json) {
  LineEstimate it;
  it.file = json["file"].text();
  it.line = json["line"].small_integer();
  it.time_share = json["time_share"].number();
  it.instructions = json["instructions"].number();
  it.active_lanes = json["active_lanes"].number();
  for (const Json& item : json["accesses"].items()) it.accesses.push_back(accesses_from(item));
  return it;
}

}  // namespace

Json launch_to_json(const LaunchEstimate& it) {
  return Json::object({{"kernel", it.kernel},
                       {"blocks", it.blocks},
                       {"block_threads", it.block_threads},
                       {"was_sampled", it.was_sampled},
                       {"registers", it.registers},
                       {"spill_bytes", it.spill_bytes},
                       {"shared_bytes", it.shared_bytes},
                       {"occupancy", it.occupancy},
                       {"occupancy_limit", it.occupancy_limit},
                       {"waves", it.waves},
                       {"why_not", it.why_not},
                       {"limit", it.limit},
                       {"reason", it.reason},
                       {"next_step", it.next_step},
                       {"file", it.file},
                       {"line", it.line},
                       {"flops", it.flops},
                       {"memory_bytes", it.memory_bytes},
                       {"active_lanes", it.active_lanes},
                       {"seconds", it.why_not.empty() ? Json(it.seconds) : Json()},
                       {"estimated", true},
                       {"lines", Json::array(it.lines, line_to_json)}});
}

LaunchEstimate launch_from(const Json& json) {
  LaunchEstimate it;
  it.kernel = json["kernel"].text();
  it.blocks = json["blocks"].integer();
  it.block_threads = json["block_threads"].small_integer();
  it.was_sampled = json["was_sampled"].flag();
  it.registers = json["registers"].small_integer();
  it.spill_bytes = json["spill_bytes"].small_integer();
  it.shared_bytes = json["shared_bytes"].integer();
  it.occupancy = json["occupancy"].number();
  it.occupancy_limit = json["occupancy_limit"].text();
  it.waves = json["waves"].number();
  it.why_not = json["why_not"].text();
  it.limit = json["limit"].text();
  it.reason = json["reason"].text();
  it.next_step = json["next_step"].text();
  it.file = json["file"].text();
  it.line = json["line"].small_integer();
  it.flops = json["flops"].number();
  it.memory_bytes = json["memory_bytes"].number();
  it.active_lanes = json["active_lanes"].number();
  it.seconds = it.why_not.empty() ? json["seconds"].number() : 0;
  for (const Json& item : json["lines"].items()) it.lines.push_back(line_from(item));
  return it;
}

}  // namespace ladder::cpu_device
