#include "cpu_device/runtime/estimates/optimized_code.hpp"

#include <cstdlib>
#include <deque>
#include <fstream>

#include "common/report/text.hpp"
#include "cpu_device/estimate/estimate.hpp"
#include "cpu_device/runtime/estimates/chosen_gpu.hpp"
#include "cpu_device/runtime/kernels/device_functions.hpp"

namespace ladder::cpu_device {
namespace {

std::string text_of(const std::string& path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  return text;
}

/// One file's PTX, which ends with ptxas's report as a comment.
class OptimizedModule : engine::Environment {
 public:
  explicit OptimizedModule(const std::string& path)
      : text_(text_of(path)), resources_(parse_ptxas_report(text_.substr(text_.rfind('}') + 1))) {}

  std::optional<OptimizedKernel> find(const KernelEntry& kernel) {
    const auto found = resources_.find(kernel.symbol);
    if (found == resources_.end()) return std::nullopt;
    if (checked_ == nullptr) checked_ = &kernel.module;
    if (!program_) program_.emplace(text_, static_cast<Environment&>(*this));
    return OptimizedKernel{*program_, found->second};
  }

 private:
  /// A variable is the one that the checked code uses, if that has it too.
  engine::u64 address_of(const ptx::Variable& variable) override {
    const auto& variables = checked_->program().module.variables;
    const auto same = variables.find(variable.name);
    const bool is_same = same != variables.end() &&
                         same->second.initial.bytes == variable.initial.bytes &&
                         same->second.bytes == variable.bytes;
    return checked_->buffer_of(is_same ? same->second : variable).start;
  }

  const engine::Native* native(std::string_view function) override {
    static const engine::Native refuse = [](const engine::NativeCaller&,
                                            std::span<const engine::u64>) -> engine::u64 {
      throw estimate::NoEstimate("the kernel prints, allocates or fails an assertion");
    };
    return native_function(function) == nullptr ? nullptr : &refuse;
  }

  bool is_checked(const std::string& /*file*/) override { return false; }

  std::string text_;
  std::map<std::string, KernelResources> resources_;
  Module* checked_ = nullptr;
  std::optional<engine::Program> program_;
};

}  // namespace

std::optional<OptimizedKernel> optimized(const KernelEntry& kernel) {
  if (!can_estimate()) return std::nullopt;
  static auto& modules = *new std::deque<OptimizedModule>();
  if (modules.empty()) {
    for (const std::string& path : split_lines(std::getenv(optimized_variable)))
      modules.emplace_back(path);
  }
  for (OptimizedModule& module : modules) {
    if (auto found = module.find(kernel)) return found;
  }
  return std::nullopt;
}

Place place_in(const engine::Program& program, const engine::Kernel& kernel, size_t position) {
  for (engine::u32 number = kernel.code[position].site; number != engine::Site::no_caller;) {
    const engine::Site& site = kernel.sites[number];
    number = site.caller;
    if (site.statement == nullptr) continue;
    std::vector<ptx::Location> stack = site.statement->inlined_at;
    stack.insert(stack.begin(), site.statement->location);
    for (const ptx::Location location : stack) {
      const auto file = program.module.files.find(location.file);
      if (file != program.module.files.end() && is_checked_code(file->second))
        return {file->second, location.line};
    }
  }
  return {};
}

}  // namespace ladder::cpu_device
