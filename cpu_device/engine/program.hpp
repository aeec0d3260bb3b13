/// @file
/// A module of PTX, whose kernels are translated when they are first asked for.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "cpu_device/engine/kernel.hpp"
#include "cpu_device/engine/texture.hpp"
#include "cpu_device/ptx/debug_info.hpp"

namespace ladder::cpu_device::engine {

/// The thread that has called a native function. Its accesses are observed like any others.
struct NativeCaller {
  Warp& warp;
  int lane;
  const Instruction& instruction;

  /// The addresses are generic.
  void read(u64 address, void* to, size_t bytes) const;
  void write(u64 address, const void* from, size_t bytes) const;
};

/// Takes the place of a function such as `vprintf`. It is called for each lane in turn.
using Native = std::function<u64(const NativeCaller& caller, std::span<const u64> arguments)>;

/// What a program needs of whoever runs it.
class Environment {
 public:
  virtual ~Environment() = default;

  /// Of a global or constant variable. `Program::initialize` gives a new one its value.
  virtual u64 address_of(const ptx::Variable& variable) = 0;

  /// Null unless the function is native. The result must outlive the program.
  virtual const Native* native(std::string_view function) = 0;

  /// Whether the file is the program's own, and not a library's.
  virtual bool is_checked(const std::string& file) = 0;

  /// Null if there is no such texture object or surface object.
  virtual const Texture* texture(u64 /*handle*/) { return nullptr; }

  /// The line of this file before which observers get `on_breakpoint`, or 0.
  virtual int breakpoint_in(const std::string& /*file*/) { return 0; }
};

struct Routine;

class Program {
 public:
  /// The text and the environment must outlive it. Throws `ptx::Error`, as do the next two.
  Program(std::string_view text, Environment& runner);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  const Kernel& kernel(std::string_view name);
  const ptx::DebugInfo& debug_info();

  /// Writes the variable's first value to `memory`, which holds zeros.
  void initialize(const ptx::Variable& variable, char* memory);

  /// The lines that lead to an instruction, innermost first.
  std::vector<ptx::Location> call_stack(const Kernel& kernel, const Instruction& instruction);

  // The rest is for translation.

  const Routine& routine(const ptx::Function& function);
  bool is_checked(int file);

  /// What a pointer to the function holds. Indirect calls can reach all that were asked for.
  u64 address_of(const ptx::Function& function);
  const std::vector<const ptx::Function*>& pointed_at() const { return pointed_at_; }

  const ptx::Module module;
  Environment& environment;

 private:
  std::optional<ptx::DebugInfo> debug_info_;
  std::map<int, bool> checked_files_;
  std::map<const ptx::Function*, std::unique_ptr<Routine>> routines_;
  std::vector<const ptx::Function*> pointed_at_;
  /// By name, and by how many functions a pointer could lead to when each was made.
  std::map<std::pair<std::string_view, size_t>, Kernel> kernels_;
};

}  // namespace ladder::cpu_device::engine
