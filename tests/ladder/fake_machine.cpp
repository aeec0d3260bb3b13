#include "tests/ladder/fake_machine.hpp"

#include <fmt/core.h>

#include "tests/ladder/scripts.hpp"

namespace ladder::fake {

std::string sends(const std::vector<Record>& records) {
  std::string lines;
  for (const Record& record : records) lines += line_of(record) + '\n';
  return fmt::format("cat >> \"${}\" <<'END'\n{}END\n", records_variable, lines);
}

std::string passes(double seconds) {
  const Measurement timed{
      1, "n=64", seconds, 0, 0, 1e9, 1e6, 0, {{"cublas", "cuBLAS", Span::kernel, 2e-3}}, ""};
  return sends({CaseStarted{"n=64", 60}, Technique{"coalescing", true}, timed, Finished{3}});
}

Rig::Rig(toolchain::Device device) {
  const Lesson lesson{.name = "04_tiles",
                      .title = "Tiles",
                      .steps = {{1, "first", "first_function", 6, 2, 2, {"a hint"}},
                                {2, "second", "second_function", 6, 2, 2}}};
  submission = {lesson, folder_.path() / "tiles.cu", folder_.path() / "solution.cu"};
  write_file(submission.source, "__shared__ double tile[8];");
  write_file(submission.reference, "");
  options.machine = {
      .device = device, .name = "Fake", .equipment = {.gpu = {.max_processes = 2}, .cores = 2}};
}

void Rig::install_sanitizer(const std::string& afterwards) {
  options.machine.equipment.sanitizer =
      add_program("sanitizer",
                  "tool=$2\necho $tool >> \"$log\"\nwhile [ \"${1#--}\" != \"$1\" ]; do shift 2; "
                  "done\n\"$@\"\n" +
                      afterwards);
}

LessonGrade Rig::grade() {
  toolchain::Build for_cpu = install("cpu", cpu);
  toolchain::Build for_gpu = install("gpu", gpu);
  toolchain::Build for_reference = install("reference", reference);
  options.build = [&](const toolchain::BuildRequest& request) {
    if (request.device == toolchain::Device::cpu) return for_cpu;
    return request.source == submission.source ? for_gpu : for_reference;
  };
  write_file(folder_.path() / "log", "");
  return ladder::grade({submission}, options).front();
}

std::string Rig::log() const { return read_file(folder_.path() / "log"); }

std::filesystem::path Rig::add_program(const std::string& name, const std::string& commands) const {
  std::filesystem::path script = folder_.path() / name;
  write_script(script, "log=\"$(dirname \"$0\")/log\"\n" + commands);
  return script;
}

toolchain::Build Rig::install(const std::string& name, const Harness& harness) const {
  toolchain::Build build = harness.build;
  build.executable =
      add_program(name, fmt::format("echo {} $step $scope >> \"$log\"\nif [ $step = 1 ]; then\n{}\n"
                                    "else\n{}fi",
                                    name, harness.first_step, passes()));
  // This judge only starts its worker, whose words each follow a `--worker`.
  build.judge = add_program("judge", R"(export step=$2 scope=$6
shift 6
for word; do shift; [ "$word" = --worker ] || set -- "$@" "$word"; done
exec "$@")");
  return build;
}

}  // namespace ladder::fake
