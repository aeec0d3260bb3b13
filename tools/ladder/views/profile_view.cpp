#include "tools/ladder/views/profile_view.hpp"

#include "common/report/text.hpp"
#include "tools/ladder/views/launch_words.hpp"
#include "tools/ladder/views/line_table.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/ladder/views/traffic_view.hpp"

namespace ladder {
namespace {

std::string sentences_text(const std::string& sentences, int margin) {
  return indent(wrap(printable(sentences), terminal_columns() - margin), margin);
}

std::string group_text(const LaunchGroup& group, const std::string& gpu,
                       const std::vector<cpu_device::LineTraffic>& counted) {
  const LaunchWords words = launch_words(group, gpu);
  std::string text = '\n' + paint(Color::bold, printable(words.heading)) + '\n' +
                     sentences_text(words.estimate, 2);
  for (const std::string& fact : words.facts) text += sentences_text(fact, 2);
  const std::string table = line_table(group.slowest.lines, counted);
  return table.empty() ? text : text + '\n' + table;
}

/// What the kernels were seen to do, or else what the lesson says that the job needs.
double counted_flops(const ProfileSection& section) {
  double flops = 0;
  for (const Measurement& measurement : section.trial.measurements) flops += measurement.flops;
  return section.profile.flops > 0 ? static_cast<double>(section.profile.flops) : flops;
}

}  // namespace

std::string full_run_text(const ProfileSection& section) {
  if (section.profile.lines.empty()) return "";
  const std::string subject =
      section.counted_case.empty() ? "the launches that ran in full" : section.counted_case;
  const std::vector<cpu_device::LineTraffic> counted = section.plain_traffic();
  return "\nCounted in the source as it is written, for " + printable(subject) + ":\n" +
         line_table(as_estimated_lines(section.traffic_without_estimate()), counted) +
         traffic_totals(section.profile.lines, counted_flops(section)) + warp_pictures(counted);
}

std::string profile_text(const ProfileSection& section) {
  std::string text;
  for (const std::string& caveat : section.caveats) text += wrap(printable(caveat), 100) + '\n';

  const LaunchGroups groups = group_launches(section.launches());
  const std::vector<cpu_device::LineTraffic> counted = section.plain_traffic();
  for (const LaunchGroup& group : groups.shown) text += group_text(group, section.gpu, counted);
  if (groups.left_out > 0) text += '\n' + left_out_words(groups) + '\n';
  return text + full_run_text(section) + timeline_text(section.timeline());
}

}  // namespace ladder
