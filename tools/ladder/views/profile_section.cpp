#include "tools/ladder/views/profile_section.hpp"

#include <algorithm>
#include <set>

#include "cpu_device/estimates_json.hpp"
#include "cpu_device/profile_json.hpp"
#include "tools/ladder/views/traffic_view.hpp"

namespace ladder {
namespace {

using cpu_device::LaunchEstimate;
using cpu_device::LineTraffic;

Json launch_json(const Launch& launch) {
  return cpu_device::launch_to_json(launch.estimate)
      .with("measured_seconds", launch.measured_seconds ? Json(*launch.measured_seconds) : Json());
}

}  // namespace

std::string ProfileSection::heading() const {
  const std::string& label = timed_case.empty() ? counted_case : timed_case;
  return label.empty() ? title : title + " (" + label + ')';
}

Timeline ProfileSection::timeline() const {
  const auto has_estimate = [](const LaunchEstimate& it) { return it.why_not.empty(); };
  const bool is_complete =
      profile.launches.empty()
          ? profile.lines.empty()
          : std::all_of(profile.launches.begin(), profile.launches.end(), has_estimate);
  return {.title = title,
          .measured = timeline_measured,
          .operations = profile.timeline,
          .possible_overlap = profile.overlap,
          .gpu = gpu,
          .lacks_kernel_times = !timeline_measured && !is_complete};
}

std::vector<Launch> ProfileSection::launches() const {
  if (!timeline_measured) return with_measurements(profile.launches, {});
  return with_measurements(profile.launches, profile.timeline);
}

std::vector<LineTraffic> ProfileSection::plain_traffic() const {
  std::vector<LineTraffic> lines = profile.lines;
  for (const LaunchEstimate& launch : profile.launches)
    lines = without_atomics(std::move(lines), launch.lines);
  return lines;
}

std::vector<LineTraffic> ProfileSection::traffic_without_estimate() const {
  std::set<std::string> estimated;
  for (const LaunchEstimate& launch : profile.launches) {
    if (!launch.lines.empty()) estimated.insert(launch.kernel);
  }
  std::vector<LineTraffic> lines = profile.lines;
  std::erase_if(lines, [&](const LineTraffic& it) { return estimated.contains(it.kernel); });
  return lines;
}

Json ProfileSection::json() const {
  Json::Members members = {
      {"title", title},
      {"status", name_of(trial.verdict)},
      {"estimated_for", gpu},
      {"timed_case", timed_case},
      {"counted_case", counted_case},
      {"caveats", Json::array(caveats, [](const auto& it) { return Json(it); })},
      {"timeline_measured", timeline_measured},
      {"global_bytes", global_bytes_moved(profile.lines)},
      {"launches", Json::array(launches(), launch_json)}};
  cpu_device::Profile rest = profile;
  rest.launches.clear();
  for (const auto& member : cpu_device::to_json(rest).members()) {
    if (member.first != "launches") members.push_back(member);
  }
  return Json::object(members);
}

}  // namespace ladder
