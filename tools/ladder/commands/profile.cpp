#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <optional>

#include "common/report/serialize.hpp"
#include "common/report/text.hpp"
#include "cpu_device/profile_json.hpp"
#include "tools/ladder/cluster/launcher.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/commands/program.hpp"
#include "tools/ladder/course/workspace.hpp"
#include "tools/ladder/grading/estimating.hpp"
#include "tools/ladder/grading/parallel.hpp"
#include "tools/ladder/grading/scoring.hpp"
#include "tools/ladder/views/findings_view.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/profile_page.hpp"
#include "tools/ladder/views/profile_view.hpp"
#include "tools/ladder/views/sampling_caveats.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/ladder/views/traffic_view.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

using cpu_device::Sampling;
using toolchain::Device;

/// What one section profiles: a lesson's step, or the whole of a file.
struct Subject {
  std::string title;
  std::vector<std::string> arguments;
};

struct ProfiledRun {
  Trial trial{};
  std::optional<cpu_device::Profile> profile{};  ///< A process that crashes writes none.

  /// A lesson's case, or nothing.
  std::string label() const {
    return trial.measurements.empty() ? "" : trial.measurements.front().label;
  }
};

std::vector<Subject> subjects_of(const ProgramSource& source, const Options& options) {
  if (source.lesson == nullptr) {
    if (options.step > 0)
      throw toolchain::SetupError("--step goes with a lesson; leave it out for a file");
    return {{source.file.filename(), options.program_arguments}};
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

/// The launches and the timeline come from the run at a GPU's size.
void take_estimates(const ProfiledRun& sampled, ProfileSection& section) {
  const cpu_device::Profile estimates = sampled.profile.value_or(cpu_device::Profile{});
  if (estimates.timeline.empty()) {
    // A step may have no work for the device, and one that fails has its findings.
    if (sampled.trial.verdict == Verdict::passed || section.trial.verdict != Verdict::passed)
      return;
    const std::string why = why_inconclusive(sampled.trial);
    section.caveats.push_back("There are no estimates at a GPU's size" +
                              (why.empty() ? "." : ": " + why));
    return;
  }
  section.timed_case = sampled.label();
  section.profile.launches = estimates.launches;
  section.profile.timeline = estimates.timeline;
  section.profile.overlap = estimates.overlap;
  section.profile.download_overlap = estimates.download_overlap;
}

/// A program, and the ways to run it for a profile.
class ProgramProfiler {
 public:
  ProgramProfiler(const ProgramSource& source, const Machine& machine, const Options& options)
      : source_(source), machine_(machine), has_own_case_(!options.program_arguments.empty()) {
    if (machine.has_cpu_device())
      cpu_build_ = build_program(source, Device::cpu, architecture_for_estimates(machine));
    if (machine.on_gpu()) gpu_build_ = build_program(source, Device::gpu);
  }

  bool compiles() const {
    return !(machine_.on_gpu() ? gpu_build_ : cpu_build_).executable.empty();
  }

  ProfileSection profile(const Subject& subject) const {
    ProfileSection section{.title = subject.title, .gpu = with_article(machine_.stands_for)};
    if (machine_.has_cpu_device()) {
      if (source_.lesson != nullptr) {
        profile_step(subject, section);
      } else {
        profile_file(subject, section);
      }
      if (!cpu_build_.executable.empty() && cpu_build_.optimized.empty())
        section.caveats.emplace_back("There are no estimates, because there is no optimised code.");
    }
    if (machine_.on_gpu() && section.trial.verdict != Verdict::not_started)
      measure_on_gpu(subject, section);
    return section;
  }

 private:
  /// A program that is sized for a GPU should still get its measurements soon.
  double usual_limit_seconds() const { return machine_.on_gpu() ? 30 : 0; }

  ProfiledRun run_on_cpu(const Subject& subject, Sampling sampling, double limit_seconds) const {
    const ScratchFolder scratch(scratch_parent(Device::cpu));
    const std::string file = scratch.path() / "profile.json";
    Command command{.arguments = toolchain::Arguments{cpu_build_.executable} + subject.arguments,
                    .limit_seconds = limit_seconds};
    command.environment = {{"LADDER_PROFILE", file}};
    ask_for_estimates(machine_, cpu_build_, sampling, command);
    const Trial trial = try_program(cpu_build_, Device::cpu, command);
    return {trial, cpu_device::read_profile(file)};
  }

  void profile_file(const Subject& subject, ProfileSection& section) const {
    const ProfiledRun run = run_on_cpu(subject, Sampling::large, usual_limit_seconds());
    section.trial = run.trial;
    section.profile = run.profile.value_or(cpu_device::Profile{});
    if (run.profile) {
      allow_for_sampling(section);
    } else if (!cpu_build_.optimized.empty()) {
      allow_for_silent_stop(section.trial);
    }
  }

  /// A small case runs in full for the findings and the pictures, and a GPU's for the estimates.
  void profile_step(const Subject& subject, ProfileSection& section) const {
    constexpr double own_case_limit_seconds = 15;
    const double limit_seconds = has_own_case_ ? own_case_limit_seconds : usual_limit_seconds();
    ProfiledRun full;
    ProfiledRun sampled;
    std::vector<Job> jobs = {[&] { full = run_on_cpu(subject, Sampling::none, limit_seconds); }};
    if (!cpu_build_.optimized.empty())
      jobs.emplace_back([&] { sampled = run_on_cpu(subject, Sampling::all, sampling_seconds); });
    run_jobs(jobs, machine_.equipment.cores);

    const bool is_too_large = full.trial.verdict == Verdict::not_graded || full.trial.out_of_time;
    if (is_too_large && has_own_case_ && sampled.trial.verdict == Verdict::passed) {
      section.trial = sampled.trial;
      section.caveats.emplace_back(
          "This case is too large to run in full, so it was only sampled, and not checked.");
    } else {
      section.trial = full.trial;
      section.profile = full.profile.value_or(cpu_device::Profile{});
      section.counted_case = full.label();
    }
    if (!cpu_build_.optimized.empty()) take_estimates(sampled, section);
  }

  void measure_on_gpu(const Subject& subject, ProfileSection& section) const {
    const ScratchFolder scratch(scratch_parent(Device::gpu));
    const std::string file = scratch.path() / "timeline.json";
    Command command{.arguments = toolchain::Arguments{gpu_build_.executable} + subject.arguments};
    // Otherwise a kernel's first launch would be charged with loading its code.
    command.environment = {{"LADDER_TIMELINE", file}, {"CUDA_MODULE_LOADING", "EAGER"}};
    const ProfiledRun measured = {try_program(gpu_build_, Device::gpu, command),
                                  cpu_device::read_timeline(file)};

    const std::string why_no_counts = machine_.has_cpu_device()
                                          ? why_inconclusive(section.trial)
                                          : machine_.equipment.why_no_cpu_device;
    if (!why_no_counts.empty())
      section.caveats.push_back("Skipped the CPU device's counts and checks: " + why_no_counts);
    if (!why_no_counts.empty() || measured.trial.verdict != Verdict::passed)
      section.trial = measured.trial;
    // An estimate must not stand beside the measurement of another case.
    if (!measured.label().empty() && measured.label() != section.timed_case) {
      section.profile.launches.clear();
      section.timed_case = measured.label();
    }
    section.profile.timeline = measured.profile.value_or(cpu_device::Profile{}).timeline;
    section.timeline_measured = true;
  }

  static constexpr double sampling_seconds = 60;

  const ProgramSource& source_;
  const Machine& machine_;
  bool has_own_case_;  ///< The user's arguments may ask for any size.
  toolchain::Build cpu_build_;
  toolchain::Build gpu_build_;
};

std::string section_text(const ProfileSection& section) {
  const Trial& trial = section.trial;
  const std::string heading = '\n' + paint(Color::bold, printable(section.heading()));
  if (trial.verdict == Verdict::not_started) return heading + ": not started\n";
  const std::string profile = profile_text(section);
  const bool did_nothing = profile.empty() && trial.verdict == Verdict::passed;
  return heading + '\n' + trial_text(trial) +
         (trial.verdict == Verdict::failed ? output_text(trial.output) : "") +
         (did_nothing ? "It launched no kernel, and made no copy.\n" : profile);
}

/// `require_writable_report` would let the page replace a report in JSON.
void require_writable_page(const std::string& path) {
  namespace fs = std::filesystem;
  if (path.empty() || is_profile_page(path)) return;
  const bool is_empty_file = fs::is_regular_file(path) && fs::is_empty(path);
  if (fs::exists(path) && !is_empty_file) {
    throw toolchain::SetupError(fmt::format(
        "\"{}\" exists and is not a profile's page, so it was left alone; name another file",
        path));
  }
  require_writable_report(path);
}

void save_reports(const std::string& title, const std::vector<ProfileSection>& sections,
                  const Machine& machine, const Options& options, bool passed) {
  std::vector<Timeline> timelines;
  std::vector<Finding> findings;
  for (const ProfileSection& section : sections) {
    if (!section.profile.timeline.empty()) timelines.push_back(section.timeline());
    add_findings(findings, section.trial.findings);
    add_findings(findings, traffic_advice(section.plain_traffic()));
  }
  if (!options.json.empty()) {
    make_report(machine.name,
                {{"passed", passed},
                 {"findings", to_json(findings)},
                 {"sections", Json::array(sections, std::mem_fn(&ProfileSection::json))}})
        .save(options.json);
  }
  if (!options.trace.empty()) {
    perfetto_trace(timelines).save(options.trace);
    print(fmt::format("\nOpen {} at https://ui.perfetto.dev\n", printable(options.trace)));
  }
  if (!options.html.empty()) {
    require_writable_page(options.html);  // The program, or a report, may have taken its name.
    write_file(options.html, profile_page(title, sections, machine.stands_for));
    print(fmt::format("\nOpen {} in a browser.\n", printable(options.html)));
  }
  if (options.trace.empty() && options.html.empty() && !timelines.empty())
    print("\n`--html FILE` saves this as a page, and `--trace FILE` the timeline for Perfetto.\n");
}

/// Steps that are not started do not count, unless there is no other.
int overall_status(const std::vector<ProfileSection>& sections) {
  int status = -1;
  for (const ProfileSection& section : sections) {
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
  require_writable_page(options.html);
  const Machine machine = prepare_machine(options);
  print(device_line(machine));

  const ProgramProfiler profiler(source, machine, options);
  std::vector<ProfileSection> sections;
  for (const Subject& subject : subjects) {
    sections.push_back(profiler.profile(subject));
    print(section_text(sections.back()));
    if (!profiler.compiles()) break;  // Every step would show the same errors.
  }
  const int status = overall_status(sections);
  save_reports("Profile of " + source.file.filename().string(), sections, machine, options,
               status == exit_passed);
  return status;
}

}  // namespace ladder
