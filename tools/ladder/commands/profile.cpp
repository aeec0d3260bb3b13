#include <fmt/core.h>

#include <algorithm>

#include "common/report/serialize.hpp"
#include "common/report/text.hpp"
#include "cpu_device/profile_json.hpp"
#include "tools/ladder/cluster/launcher.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/commands/program.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/grading/scoring.hpp"
#include "tools/ladder/views/findings_view.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/ladder/views/timeline_view.hpp"
#include "tools/ladder/views/traffic_view.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

using toolchain::Device;

/// One run of the program: a lesson's step, or the whole of a file.
struct Subject {
  std::string title;
  std::vector<std::string> arguments;
};

struct ProfiledRun {
  Trial trial;
  cpu_device::Profile profile;
};

struct Section {
  std::string title{};
  Trial trial{};
  cpu_device::Profile profile{};  ///< The CPU device's counts, and the best timeline there is.
  bool timeline_measured = false;
  std::string why_no_counts{};

  Timeline timeline() const {
    return {title, timeline_measured, profile.timeline, profile.overlap};
  }
};

std::vector<Subject> subjects_of(const ProgramSource& source, const Options& options) {
  if (source.lesson == nullptr) {
    if (options.step > 0)
      throw toolchain::SetupError("--step goes with a lesson; leave it out for a file");
    return {{printable(source.file.filename()), options.program_arguments}};
  }
  const Lesson& lesson = *source.lesson;
  require_step(lesson, options);
  std::vector<Subject> subjects;
  for (const Step& step : lesson.steps) {
    if (options.step > 0 && options.step != step.number) continue;
    subjects.push_back({fmt::format("step {}, {}", step.number, step.title),
                        toolchain::Arguments{"--once", "--step", std::to_string(step.number)} +
                            options.program_arguments});
  }
  return subjects;
}

ProfiledRun run_profiled(const ProgramSource& source, const Subject& subject, Device device,
                         double limit_seconds) {
  const toolchain::Build build = build_program(source, device);
  const ScratchFolder scratch(scratch_parent(device));
  const std::string file = scratch.path() / "profile.json";
  Command command{.arguments = toolchain::Arguments{build.executable} + subject.arguments,
                  .limit_seconds = limit_seconds};
  if (device == Device::cpu) {
    command.environment = {{"LADDER_PROFILE", file}};
  } else {
    // Otherwise a kernel's first launch would be charged with loading its code.
    command.environment = {{"LADDER_TIMELINE", file}, {"CUDA_MODULE_LOADING", "EAGER"}};
  }
  const Trial trial = try_program(build, device, command);
  const auto read = device == Device::cpu ? cpu_device::read_profile : cpu_device::read_timeline;
  return {trial, read(file).value_or(cpu_device::Profile{})};
}

Section profile_subject(const ProgramSource& source, const Subject& subject,
                        const Machine& machine) {
  Section section{.title = subject.title, .why_no_counts = machine.equipment.why_no_cpu_device};
  if (machine.has_cpu_device()) {
    // A program that is sized for a GPU should still get its timeline soon.
    const double limit_seconds = machine.on_gpu() ? 30 : 0;
    const ProfiledRun counted = run_profiled(source, subject, Device::cpu, limit_seconds);
    section.trial = counted.trial;
    section.profile = counted.profile;
    if (!machine.on_gpu() || counted.trial.verdict == Verdict::not_started) return section;
    section.why_no_counts = why_inconclusive(counted.trial);
  }
  const ProfiledRun measured = run_profiled(source, subject, Device::gpu, 0);
  if (!section.why_no_counts.empty() || measured.trial.verdict != Verdict::passed)
    section.trial = measured.trial;
  section.profile.timeline = measured.profile.timeline;
  section.timeline_measured = true;
  return section;
}

/// What the kernels were seen to do, or else what the lesson says that the job needs.
double flops_of(const Section& section) {
  double flops = 0;
  for (const Measurement& measurement : section.trial.measurements) flops += measurement.flops;
  return section.profile.flops > 0 ? static_cast<double>(section.profile.flops) : flops;
}

std::string counts_text(const Section& section) {
  const std::vector<cpu_device::LineTraffic>& lines = section.profile.lines;
  if (!section.why_no_counts.empty())
    return fmt::format("Skipped the counts by line: {}\n", printable(section.why_no_counts));
  if (lines.empty())
    return section.trial.verdict == Verdict::passed ? "No kernel of this file touched memory.\n"
                                                    : "";
  return traffic_table(lines) + '\n' + traffic_totals(lines, flops_of(section)) +
         warp_pictures(lines);
}

std::string section_text(const Section& section) {
  const Trial& trial = section.trial;
  const std::string title = '\n' + paint(Color::bold, section.title);
  if (trial.verdict == Verdict::not_started) return title + ": not started\n";
  const std::string label =
      trial.measurements.empty() ? "" : " (" + printable(trial.measurements.front().label) + ")";
  return title + label + '\n' + trial_text(trial) +
         (trial.verdict == Verdict::failed ? output_text(trial.output) : "") +
         counts_text(section) + timeline_text(section.timeline());
}

Json section_json(const Section& section) {
  Json::Members members = {{"title", section.title},
                           {"status", name_of(section.trial.verdict)},
                           {"timeline_measured", section.timeline_measured},
                           {"global_bytes", global_bytes_moved(section.profile.lines)}};
  for (const auto& member : cpu_device::to_json(section.profile).members())
    members.push_back(member);
  return Json::object(members);
}

void save_reports(const std::vector<Section>& sections, const Machine& machine,
                  const Options& options, bool passed) {
  std::vector<Timeline> timelines;
  std::vector<Finding> findings;
  for (const Section& section : sections) {
    if (!section.profile.timeline.empty()) timelines.push_back(section.timeline());
    add_findings(findings, section.trial.findings);
    add_findings(findings, traffic_advice(section.profile.lines));
  }
  if (!options.json.empty()) {
    make_report(machine.name, {{"passed", passed},
                               {"findings", to_json(findings)},
                               {"sections", Json::array(sections, section_json)}})
        .save(options.json);
  }
  if (!options.trace.empty()) {
    perfetto_trace(timelines).save(options.trace);
    print(fmt::format("\nOpen {} at https://ui.perfetto.dev\n", printable(options.trace)));
  } else if (!timelines.empty()) {
    print("\n`--trace FILE` saves the timeline for Perfetto.\n");
  }
}

/// Steps that are not started do not count, unless there is no other.
int overall_status(const std::vector<Section>& sections) {
  int status = -1;
  for (const Section& section : sections) {
    if (section.trial.verdict != Verdict::not_started)
      status = std::max(status, exit_status_of(section.trial));
  }
  return status < 0 ? exit_fell_short : status;
}

}  // namespace

int profile_command(const Options& options) {
  const Course course = open_course();
  const ProgramSource source = find_program_source(course, options);
  const std::vector<Subject> subjects = subjects_of(source, options);
  const Machine machine = prepare_machine(options);
  print(device_line(machine));

  const bool compiles = !build_program(source, machine.device).executable.empty();
  std::vector<Section> sections;
  for (const Subject& subject : subjects) {
    sections.push_back(profile_subject(source, subject, machine));
    print(section_text(sections.back()));
    if (!compiles) break;  // Every step would show the same errors.
  }
  const int status = overall_status(sections);
  save_reports(sections, machine, options, status == exit_passed);
  return status;
}

}  // namespace ladder
