/// @file
/// The PTX modules, kernels and device variables that nvcc's code registers before `main`.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "cpu_device/engine/program.hpp"
#include "cpu_device/runtime/memory/buffer.hpp"

namespace ladder::cpu_device {

/// The device code of one `.cu` file.
class Module : engine::Environment {
 public:
  explicit Module(std::string_view text) : text_(text) {}

  /// It is read when it is first needed. Throws `ptx::Error`.
  engine::Program& program();

  /// Of a global or constant variable.
  Buffer& buffer_of(const ptx::Variable& variable);

  Naming naming_of(const ptx::Variable& variable);

  /// Empty if that is no line of checked code.
  Place place_of(ptx::Location location);

 private:
  engine::u64 address_of(const ptx::Variable& variable) override {
    return buffer_of(variable).start;
  }
  const engine::Native* native(std::string_view function) override;
  bool is_checked(const std::string& file) override { return is_checked_code(file); }
  const engine::Texture* texture(engine::u64 handle) override;
  int breakpoint_in(const std::string& file) override;

  std::string_view text_;
  std::optional<engine::Program> program_;
  std::map<const ptx::Variable*, Buffer*> variables_;
};

/// Where an instruction comes from.
struct Origin {
  Place place;  ///< The innermost line of checked code; empty if there is none.
  /// Whether that line reaches it through CUB or Thrust, or through cooperative groups.
  bool is_in_algorithm = false;
  bool is_in_groups = false;
};

class KernelEntry {
 public:
  KernelEntry(Module& owner, const std::string& mangled_name);

  // These throw `ptx::Error`.
  engine::Program& program() const { return module.program(); }
  const engine::Kernel& code() const { return program().kernel(symbol); }

  /// Of its definition. Empty for a library's kernel.
  Place place() const;

  const Origin& origin_of(const engine::Kernel& kernel, const engine::Instruction& instruction);

  int most_threads() const;
  size_t most_dynamic_shared_bytes() const;

  Module& module;
  const std::string symbol;
  const std::string name;
  std::optional<size_t> chosen_dynamic_shared_bytes;  ///< By `cudaFuncSetAttribute`.

 private:
  std::map<const engine::Instruction*, Origin> origins_;
};

/// A kernel is known by the address of its host function.
bool is_kernel(const void* host_function);

/// Throws a `Failure` if it is none.
KernelEntry& kernel_at(const void* host_function);

}  // namespace ladder::cpu_device
