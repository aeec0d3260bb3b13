#include "tools/toolchain/nvcc.hpp"

#include <fmt/core.h>
#include <algorithm>
#include "common/report/text.hpp"
#include "common/source/source_text.hpp"
#include "common/source/tokens.hpp"
#include "tools/toolchain/removed_features.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder::toolchain {
namespace {

namespace fs = std::filesystem;

/// nvcc splits its options at commas and hands them to a shell, so it never sees a user's path: the
/// source is copied, and the include folders go straight to g++ in a file.
std::map<std::string, std::string> texts_for(const Source& source, const std::string& copy,
                                             Arguments host_options) {
  host_options = host_options + Arguments{"-iquote", source.path.parent_path()};
  for (const fs::path& folder : source.include_folders)
    host_options.push_back("-I" + folder.string());
  for (const std::string& macro : source.macros) host_options.push_back("-D" + macro);
  std::string quoted;
  for (const std::string& option : host_options) quoted += string_literal(option) + '\n';
  return {
      {copy, fmt::format("#line 1 {}\n{}\n", string_literal(source.path.string()), source.text)},
      {"options.txt", quoted}};
}

/// Adds the headers that `text` includes with quotes, and theirs, where they are found now.
void add_own_headers(std::string_view text, const fs::path& file, const Source& source,
                     std::vector<fs::path>& headers) {
  std::vector<fs::path> folders = source.include_folders;
  folders.insert(folders.begin(), {file.parent_path(), source.path.parent_path()});
  const Tokens tokens(text);
  for (int i = 0; i < tokens.size(); ++i) {
    const std::string_view name = tokens[i + 2].text;
    if (tokens.directive_at(i) != "include" || name.size() < 2 || name.front() != '"') continue;
    for (const fs::path& folder : folders) {
      const fs::path header = (folder / name.substr(1, name.size() - 2)).lexically_normal();
      if (std::count(headers.begin(), headers.end(), header) > 0) break;
      const std::optional<std::string> included = read_source(header);
      if (!included) continue;
      headers.push_back(header);
      add_own_headers(*included, header, source, headers);
      break;
    }
  }
}

/// A lambda marked `__device__` needs an option that makes nvcc slower by half, so only its file
/// gets it.
Arguments lambda_options(const Source& source) {
  const Tokens tokens(source.text);
  for (int i = 0; i < tokens.size(); ++i) {
    if (tokens[i].is("]") && tokens[i + 1].is_one_of({"__device__", "__host__"})) {
      return {"--extended-lambda"};
    }
  }
  return {};
}

JobResult run_nvcc(const Source& source, const Arguments& options, const Arguments& host_options,
                   const std::string& phase = "-c") {
  // 177 and 550 are about unused names, of which an unfinished lesson is rightly full. CUB's marks
  // for profilers would make every answer that uses it read the environment.
  const Arguments shared = {phase, "-std=c++17", "-diag-suppress=177,550", "-DCCCL_DISABLE_NVTX",
                            "-Xcompiler=@options.txt,-fopenmp,-fPIC,-fdiagnostics-plain-output"};
  const std::string copy = "source" + source.language;
  Job job{.product = "object.o",
          .texts = texts_for(source, copy, host_options),
          .commands = {setting_list("nvcc") + shared + options + lambda_options(source) +
                       list_inputs() + Arguments{copy, "-o", "object.o"}},
          .original = source.path};
  add_own_headers(source.text, source.path, source, job.headers);
  return run_job(job);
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

}  // namespace

fs::path ptx_from_nvcc(const Source& source, const Arguments& options,
                       const Arguments& host_options) {
  return run_nvcc(source, options, host_options, "-ptx").product;
}

Compiled compile_with_nvcc(const Source& source, const Arguments& options,
                           const Arguments& host_options) {
  const JobResult result = run_nvcc(source, options, host_options);
  if (!result.product.empty()) return {result.product, parse_diagnostics(result.log, source.path)};

  std::vector<Diagnostic> errors = errors_in(result.log, source.path);
  for (Diagnostic& error : errors) {
    blame_unfinished_line(error.finding, source);
    name_replacement(error.finding);
  }
  if (errors.front().blamed_line == 0) {
    const JobResult control = run_nvcc({source.path, "", {}}, options, host_options);
    if (control.product.empty()) {
      throw SetupError("nvcc cannot compile even an empty file: " +
                       errors_in(control.log, source.path).front().finding.message);
    }
  }
  return {{}, errors};
}

}  // namespace ladder::toolchain
