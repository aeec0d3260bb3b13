#include "cpu_device/runtime/reporting/places.hpp"

#include <fmt/core.h>
#include <unwind.h>

#include <filesystem>
#include <span>
#include <utility>

#include <algorithm>
#include "common/report/text.hpp"
#include "common/source/source_text.hpp"
#include "cpu_device/runtime/checks/kernel_thread.hpp"
#include "cpu_device/runtime/kernels/registry.hpp"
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

constinit thread_local const CallStack* stand_in_stack = nullptr;

/// A copy constructor or assignment: the line that matters is the caller's.
bool copies_struct(std::string_view mangled_name) {
  return mentions_any(mangled_name, {"C1ERKS", "C2ERKS", "C1EOS", "C2EOS", "aSERKS", "aSEOS"});
}

/// nvcc gives each kernel a host function, on the kernel's own line, which starts the launch.
bool is_in_launch_stub(Address site) {
  return is_kernel(_Unwind_FindEnclosingFunction(to_pointer(site)));
}

_Unwind_Reason_Code store_site(_Unwind_Context* context, void* unused_sites) {
  auto& unused = *static_cast<std::span<Address>*>(unused_sites);
  unused.front() = _Unwind_GetIP(context);
  unused = unused.subspan(1);
  return unused.empty() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

bool is_toolkit_code(std::string_view file) {
  std::error_code ignored;

  return std::filesystem::weakly_canonical(file, ignored)
      .string()
      .starts_with(LADDER_CUDA_INCLUDE "/");
}

bool is_checked_code(std::string_view file) {
  // nvcc compiles a launch stub for each kernel. A lesson's headers are given, and the student's
  // own line says more.
  if (file.ends_with(".stub.c") || (mentions_any(file, {"/lessons/"}) && file.ends_with(".hpp")))
    return false;
  return !mentions_any(file, {"/common/cuda/", "/common/kit/", "/cpu_device/include/",
                              "/include/c++/", "/usr/include/"}) &&
         !is_toolkit_code(file);
}

bool is_algorithm_library(std::string_view file) {
  return mentions_any(file, {"/cub/", "/thrust/"}) && is_toolkit_code(file);
}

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

Place here() {
  const std::optional<Place> in_kernel = current_kernel_place();
  return in_kernel ? *in_kernel : CallStack::capture().place();
}

CalledFrom::CalledFrom(const CallStack& stack) : outer_(std::exchange(stand_in_stack, &stack)) {}
CalledFrom::~CalledFrom() { stand_in_stack = outer_; }

CallStack CallStack::capture() {
  if (stand_in_stack != nullptr) return *stand_in_stack;
  CallStack stack;
  std::span<Address> unused = stack.sites_;
  _Unwind_Backtrace(store_site, &unused);
  return stack;
}

std::vector<std::string> CallStack::library_functions() const {
  std::vector<std::string> functions;
  for (const Address site : sites_) {
    if (!locate(site).file.empty()) break;
    if (is_program_constant(site)) functions.push_back(symbol_at(site - 1));
  }
  return functions;
}

Place CallStack::place() const {
  for (const Address site : sites_) {
    if (is_in_launch_stub(site)) continue;
    Place place = locate(site);
    if (!place.file.empty()) return place;
  }
  return {};
}

}  // namespace ladder::cpu_device
