#include "tools/toolchain/overreach.hpp"

#include <fmt/core.h>

#include <map>
#include <regex>
#include <set>

#include "common/report/text.hpp"
#include "tools/toolchain/diagnostics.hpp"
#include "tools/toolchain/job.hpp"
#include "tools/toolchain/settings.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::toolchain {
namespace {

constexpr const char* grader = "the grader's own symbols";
constexpr const char* system_calls = "raw system calls";

/// Each pattern matches the whole of a line of `nm`, without its address: a symbol and its type.
/// U is one that the object uses, and T one that it defines in place of a library's.
constexpr std::pair<const char*, const char*> patterns[] = {
    {"files",
     "(_*(f|fd|fre)?open(at|dir)?|creat|_*p?(read|write)v?|_*v?dprintf|dup[23]?|sendfile|splice|"
     "mkfifo|unlink|remove|rename|(sym|read)?link|socket|ioctl|fcntl)(64)?(_2|_chk)? U|"
     "_Z.*St\\d+basic_(filebuf|[io]?fstream).* U|_ZNK?St10filesystem.* U"},
    {"the environment", "((secure_)?getenv|(un)?setenv|putenv|_*environ) U"},
    {"other processes",
     "(v?fork|clone|system|popen|f?exec[lv]p?e?|posix_spawnp?|daemon|kill|getppid|ptrace|"
     "process_vm_.*) U"},
    {system_calls, "(syscall|prctl|mmap(64)?|mprotect) U"},
    {grader,
     "(dl(open|v?sym|addr|_iterate_phdr)|__real_.*|ladder_.*_main) U|"
     "_ZNK?6ladder.* U|"
     "(_ZNK?6ladder.*|ladder_.*|__wrap_.*|__tsan_.*|__sanitizer_.*|cuda[A-Z].*|clock_gettime|write)"
     " T"}};

/// `nm`'s lines, and then the instructions that enter the kernel of the operating system.
std::vector<std::string> survey(const std::filesystem::path& object) {
  const char* script =
      R"("$1" --portability --extern-only "$0" && "$2" --disassemble --no-show-raw-insn "$0" |)"
      R"( sed -nE 's/^ *[0-9a-f]+:\s+(syscall|sysenter|int|svc)(\s.*)?$/\1 instruction/p')";
  const JobResult result =
      run_job({.product = "unused",
               .commands = {{"sh", "-c", script, object, setting("nm"), setting("objdump")}}});
  if (result.product.empty()) throw SetupError("Cannot read an object: " + one_line(result.log));
  return split_lines(result.log);
}

}  // namespace

std::optional<Finding> find_overreach(const std::filesystem::path& object) {
  std::vector<std::string> symbols;
  std::map<std::string, std::string> examples;
  for (const std::string& line : survey(object)) {
    if (line.ends_with(" instruction")) examples.emplace(system_calls, "a " + line);
    // A long name is a template's, and would overflow the stack of std::regex.
    const std::size_t end = line.find(' ');
    if (end != std::string::npos)
      symbols.push_back(line.substr(0, std::min<size_t>(end, 200)) + line.substr(end, 2));
  }
  for (const auto& [subject, pattern] : patterns) {
    const std::regex expression(pattern);
    for (const std::string& symbol : symbols) {
      if (!std::regex_match(symbol, expression)) continue;
      const std::string name = demangle(symbol.substr(0, symbol.size() - 2));
      examples.emplace(subject, name.substr(0, name.find_first_of("(<")));
    }
  }
  std::vector<std::string> uses;
  for (const auto& [subject, example] : examples)
    uses.push_back(fmt::format("{} ({})", subject, example));
  if (uses.empty()) return std::nullopt;
  return Finding{Kind::overreach, Severity::warning, "", 0,
                 fmt::format("The file reaches for {}. No answer needs that.\nTake it out before "
                             "you hand in, or the answer waits for an instructor's review.",
                             join(uses, ", and "))};
}

}  // namespace ladder::toolchain
