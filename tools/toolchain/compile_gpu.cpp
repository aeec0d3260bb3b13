#include <fmt/core.h>

#include <algorithm>

#include "common/report/text.hpp"
#include "cpu_device/rewriter/rewrite.hpp"
#include "cpu_device/rewriter/tokens.hpp"
#include "tools/toolchain/compile.hpp"
#include "tools/toolchain/job.hpp"
#include "tools/toolchain/settings.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::toolchain {
namespace {

/// A path as `#line` and g++'s option files want it.
std::string in_quotes(const std::filesystem::path& path) {
  return cpu_device::string_literal(path.string());
}

/// nvcc splits its options at commas and hands them to a shell, so it never sees a user's path: the
/// source is copied, and the include folders go straight to g++ in a file.
std::map<std::string, std::string> texts_for(const Source& source) {
  std::string folders = fmt::format("-iquote {}\n", in_quotes(source.path.parent_path()));
  for (const auto& folder : source.include_folders) {
    folders += fmt::format("-I {}\n", in_quotes(folder));
  }
  return {{"source.cu", fmt::format("#line 1 {}\n{}\n", in_quotes(source.path), source.text)},
          {"folders.txt", folders}};
}

/// A lambda marked `__device__` needs an option that makes nvcc slower by half, so only its file
/// gets it.
Arguments lambda_options(const Source& source) {
  const cpu_device::Tokens tokens(source.text);
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("]") && tokens[i + 1].is_one_of({"__device__", "__host__"})) {
      return {"--extended-lambda"};
    }
  }
  return {};
}

JobResult run_nvcc(const Source& source, const Arguments& options) {
  // 177 and 550 are about unused names, of which an unfinished lesson is rightly full.
  const Arguments shared = {"-std=c++17", "-diag-suppress=177,550",
                            "-Xcompiler=@folders.txt,-fopenmp,-fPIC,-fdiagnostics-plain-output"};
  const Arguments files = {"source.cu", "-o", "object.o"};
  return run_job(
      {.product = "object.o",
       .texts = texts_for(source),
       .commands = {setting_list("nvcc") + shared + options + lambda_options(source) +
                    list_inputs() + files},
       .headers =
           cpu_device::rewrite_source(source.text, source.path, source.include_folders).files,
       .original = source.path});
}

/// nvcc misses a semicolon at the token after it, which is usually on the next line of code.
void blame_unfinished_line(Finding& finding, const Source& source) {
  if (finding.message != R"(expected a ";")" || finding.file != source.path) return;
  const std::vector<std::string> lines = split_lines(source.text);
  for (int line = std::min<int>(finding.line - 1, std::ssize(lines)); line >= 1; --line) {
    const std::string code = trim(lines[line - 1].substr(0, lines[line - 1].find("//")));
    if (code.empty()) continue;
    if (!code.ends_with(';') && !code.ends_with('{') && !code.ends_with('}')) finding.line = line;
    return;
  }
}

Compiled compile_with_nvcc(const Source& source, const Arguments& options) {
  require_available(Device::gpu);
  const JobResult result = run_nvcc(source, options);
  if (!result.product.empty()) return {result.product, parse_diagnostics(result.log, source.path)};

  std::vector<Diagnostic> errors = errors_in(result.log, source.path);
  for (Diagnostic& error : errors) blame_unfinished_line(error.finding, source);
  if (errors.front().blamed_line == 0) {
    const JobResult control = run_nvcc({source.path, "", {}}, options);
    if (control.product.empty()) {
      throw SetupError("nvcc cannot compile even an empty file: " +
                       errors_in(control.log, source.path).front().finding.message);
    }
  }
  return {{}, errors};
}

Arguments code_generation_options() {
  const std::vector<std::string> architectures = gpu_architectures();
  Arguments options;
  for (const std::string& number : architectures) {
    options.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", number));
  }
  options.push_back(
      fmt::format("-gencode=arch=compute_{0},code=compute_{0}", architectures.back()));
  return options;
}

}  // namespace

Compiled compile_for_gpu(const Source& source, bool warnings_as_errors) {
  // NVIDIA's headers do not pass -Wshadow, so clang-tidy applies that one.
  const Arguments strict = {"-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Wno-unused,-Werror"};
  return compile_with_nvcc(source, Arguments{"-c", "-O3", "-lineinfo"} + code_generation_options() +
                                       (warnings_as_errors ? strict : Arguments()));
}

Compiled check_with_nvcc(const Source& source, Scrutiny scrutiny) {
  // The newest architecture that every CUDA 12 knows, so that no intrinsic is refused for its age.
  // -G switches the optimiser off. Warning 549, on unset locals, would repeat a finding of our own.
  return compile_with_nvcc(source, {"-arch=sm_90", "-G", "-diag-suppress=549",
                                    scrutiny == Scrutiny::front_end ? "-ptx" : "-c"});
}

}  // namespace ladder::toolchain
