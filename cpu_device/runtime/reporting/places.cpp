#include "cpu_device/runtime/reporting/places.hpp"

#include <fmt/core.h>
#include <unwind.h>

#include <span>
#include <string_view>

#include "common/report/text.hpp"
#include "cpu_device/rewriter/source_text.hpp"
#include "cpu_device/runtime/memory/program_image.hpp"
#include "cpu_device/runtime/reporting/debug_info.hpp"

namespace ladder::cpu_device {
namespace {

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (text.find(part) != std::string_view::npos) return true;
  }
  return false;
}

bool is_checked_code(std::string_view file) {
  for (const std::string_view compiled_apart : {".c", ".cc", ".cpp", ".S"}) {
    if (file.ends_with(compiled_apart)) return false;
  }
  // The headers in a lesson's folder are given, and the student's own line says more.
  if (mentions_any(file, {"/lessons/"}) && file.ends_with(".hpp")) return false;
  return !mentions_any(file, {"/common/cuda/", "/cpu_device/include/", "/cpu_device/runtime/",
                              "/common/device/", "/include/c++/", "/usr/include/"});
}

/// A copy constructor or assignment: the line that matters is the caller's.
bool copies_struct(std::string_view mangled_name) {
  return mentions_any(mangled_name, {"C1ERKS", "C2ERKS", "C1EOS", "C2EOS", "aSERKS", "aSEOS"});
}

_Unwind_Reason_Code store_site(_Unwind_Context* context, void* unused_sites) {
  auto& unused = *static_cast<std::span<Address>*>(unused_sites);
  unused.front() = _Unwind_GetIP(context);
  unused = unused.subspan(1);
  return unused.empty() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

std::string Place::text() const {
  if (file.empty()) return "elsewhere";
  return fmt::format("{}:{}", file.substr(file.find_last_of('/') + 1), line);
}

std::string Place::source() const {
  const std::vector<std::string> lines = split_lines(read_source(file).value_or(""));
  return line >= 1 && line <= static_cast<int>(lines.size()) ? lines[line - 1] : "";
}

Place locate(Address site) {
  if (!is_program_constant(site)) return {};  // Checked code is always in the executable.
  // A return address may already belong to the next line.
  for (const SourceFrame& frame : source_frames(site - 1)) {
    if (is_checked_code(frame.file) && !copies_struct(frame.function))
      return {frame.file, frame.line};
  }
  return {};
}

CallStack CallStack::capture() {
  CallStack stack;
  std::span<Address> unused = stack.sites_;
  _Unwind_Backtrace(store_site, &unused);
  return stack;
}

CallStack CallStack::walk(Caller caller, ByteRange stack) {
  CallStack calls;
  for (Address& site : calls.sites_) {
    site = caller.site;
    // Checked code was called by the runtime, whose frames need not be linked.
    if (!is_program_constant(site) || !stack.contains(caller.frame)) break;
    caller = caller.outer();
  }
  return calls;
}

Place CallStack::place() const {
  for (const Address site : sites_) {
    Place place = locate(site);
    if (!place.file.empty()) return place;
  }
  return {};
}

}  // namespace ladder::cpu_device
