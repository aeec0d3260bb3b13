#include "tools/classroom/isolation/cell.hpp"

#include <fmt/core.h>

#include "common/report/text.hpp"
#include "common/report/units.hpp"
#include "tools/ladder/grading/machine.hpp"
#include "tools/toolchain/build_json.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using toolchain::Build;
using toolchain::BuildRequest;
using toolchain::Device;
using toolchain::SetupError;

Command build_command(const BuildRequest& request, const fs::path& cache) {
  Command command{.arguments = {own_program("ladder-cc"), "json", request_json(request).line()},
                  .environment = {{"LADDER_CACHE", cache}},
                  .max_output_bytes = 64 << 20};
  // A compiler in the sandbox cannot ask the GPU.
  if (request.device == Device::gpu)
    command.environment["LADDER_CUDA_ARCH"] = join(toolchain::gpu_architectures(), ",");
  return command;
}

/// Of the lesson's folder only the headers: its .cu file may hold the instructor's own answer.
std::vector<fs::path> headers_for(const BuildRequest& request) {
  const fs::path course = toolchain::course_folder();
  std::vector<fs::path> paths = {course / "common/cuda"};
  if (request.device == Device::cpu) {
    paths.insert(paths.end(),
                 {course / "cpu_device/include", course / "cpu_device/hooked_symbols.txt"});
  }
  for (const fs::directory_entry& file :
       fs::directory_iterator(toolchain::lesson_folder(request.lesson))) {
    if (file.path().extension() == ".hpp") paths.push_back(file);
  }
  return paths;
}

/// What the code did, as the rest of a sentence.
std::string describe_breach(Breach breach, const Allowance& allowance) {
  switch (breach) {
    case Breach::time:
      return fmt::format("took longer than the limit of {:g} s", allowance.seconds);
    case Breach::memory:
      return "used more memory than the limit of " + format_bytes(allowance.memory_bytes);
    case Breach::processes:
      return fmt::format("started more than the limit of {:g} processes and threads",
                         allowance.processes);
    default:
      return "wrote more to disk than the limit of " + format_bytes(allowance.disk_bytes);
  }
}

/// A compiler that is starved or killed fails just as it does for a mistake, but on no line.
void require_healthy_compiler(const Build& build) {
  for (const Finding& finding : build.findings) {
    if (finding.line != 0) continue;
    for (const char* symptom : {"signal terminated program", "due to signal", "out of memory",
                                "memory exhausted", "Cannot allocate memory", "No space left",
                                "Resource temporarily unavailable", "Input/output error"}) {
      if (finding.message.find(symptom) != std::string::npos)
        throw SetupError("the compiler failed: " + finding.message);
    }
  }
}

}  // namespace

Cell::Cell(const Sandbox& sandbox, const ClassLimits& limits, const Lesson& lesson,
           const Code& code)
    : sandbox_(sandbox),
      limits_(limits),
      lesson_(lesson.name),
      source_(fs::canonical(scratch_.path()) / "source" / code.path_for(lesson.name)) {
  // The code may run as another user, who can get in only by knowing the names.
  fs::permissions(scratch_.path(), fs::perms::others_exec, fs::perm_options::add);
  for (const auto& [path, text] : code.files_for(lesson.name)) write_file(sources() / path, text);
}

Build Cell::build(BuildRequest request) const {
  request.check = toolchain::check_for(request.lesson, request.device);
  const fs::path cache = fs::canonical(scratch_.path()) / name_of(request.device);
  fs::create_directory(cache);
  Command command = build_command(request, cache);
  command.folder = cache;

  command.environment["LADDER_LESSONS"] = toolchain::own_lessons_folder();
  Access access{.readable = headers_for(request)};
  access.readable.insert(
      access.readable.end(),
      {sources(), own_program("ladder-cc"), toolchain::library_folder(), request.check.library});

  const Allowance allowance = limits_.for_compiling();
  const Outcome outcome = sandbox_.run(command, access, allowance);
  if (!outcome.machine_fault.empty()) throw SetupError(outcome.machine_fault);
  if (outcome.breach != Breach::none) {
    Build stopped;
    stopped.findings = {
        {Kind::compile, Severity::error, "", 0,
         fmt::format("Compiling the file {}.", describe_breach(outcome.breach, allowance))}};
    return stopped;
  }
  const std::optional<Json> answer = Json::parse(outcome.process.output);
  if (!answer)
    throw SetupError(fmt::format("ladder-cc {}: {}", describe_ending(outcome.process),
                                 truncate(trim(outcome.process.output), 600)));

  Build build = toolchain::build_from(*answer);
  build.judge = request.check.judge;
  require_healthy_compiler(build);
  // The executable will be shown to the code, so it must not be a link to anything else.
  if (!build.executable.empty() && !is_within(fs::canonical(build.executable), cache))
    throw SetupError("the compiler named a file outside its sandbox");
  return build;
}

Transcript Cell::run(const Command& harness, Limits limits, Device device) const {
  const Allowance allowance = limits_.for_running(device);
  Command command = harness;
  limits.output_bytes = static_cast<std::size_t>(limits_.output_bytes);
  if (device == Device::cpu) {  // These run side by side, so only the watchdog's clock is fair.
    limits.time_scale = 0;
    command.limit_seconds = 0;
    command.environment["LADDER_KERNEL_SECONDS"] = "inf";
  }

  Access access{.readable = {sources(), toolchain::library_folder(),
                             toolchain::check_for(lesson_, device).library},
                .gpu = device == Device::gpu};
  for (const fs::path argument : command.arguments) {
    const bool is_built = is_within(argument, sources().parent_path()) ||
                          is_within(argument, toolchain::cache_folder());
    if (is_built) access.readable.push_back(argument);
  }
  // The judge stays outside the walls, and puts its worker inside them.
  for (const std::string& word : sandbox_.confinement(command, access, allowance)) {
    command.arguments.insert(command.arguments.end(), {"--wall", word});
  }
  command.environment["TMPDIR"] = command.folder;
  Outcome outcome;
  Transcript transcript = run_recorded(command, limits, {}, [&](const Command& recorded) {
    outcome = watch(recorded, allowance);
    return outcome.process;
  });

  if (!outcome.machine_fault.empty()) transcript.add(Refused{outcome.machine_fault});
  if (outcome.breach == Breach::time) {
    transcript.stalled_seconds = allowance.seconds;
  } else if (outcome.breach != Breach::none) {
    transcript.add(Finding{
        Kind::crash, Severity::error, "", 0,
        fmt::format("The code {}, and was stopped.", describe_breach(outcome.breach, allowance))});
  }
  return transcript;
}

fs::path Cell::sources() const { return fs::canonical(scratch_.path()) / "source"; }

void Cell::require_room() const {
  constexpr std::uintmax_t least_bytes = 64 << 20;
  if (fs::space(scratch_.path()).available >= least_bytes) return;
  throw SetupError(fmt::format("the disk that holds {} is full; free some of it, or set TMPDIR",
                               scratch_.path().parent_path().string()));
}

}  // namespace ladder::classroom
