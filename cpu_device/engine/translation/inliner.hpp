/// @file
/// Copies a function, with the functions that it calls, into one routine.
#pragma once

#include "cpu_device/engine/translation/passes.hpp"

namespace ladder::cpu_device::engine {

class Inliner {
 public:
  /// The kernel gets the sites and the shared variables.
  Inliner(Program& program, Kernel& kernel) : program_(program), kernel_(kernel) {}

  /// Its `frame_bytes` take in those of the functions inside it.
  Routine flatten(const ptx::Function& function);

  /// The functions that the routines so far still call, in the order of their first calls.
  const std::vector<const ptx::Function*>& still_called();

 private:
  /// Returns the registers that hold the results.
  std::vector<Reg> copy(const ptx::Function& function, const std::vector<Reg>& arguments,
                        u32 caller, size_t stack_bytes);
  void copy_call(Step call, size_t stack_bytes);
  Reg copy_register(const Register& original);
  void note_call(const ptx::Function* function);

  Program& program_;
  Kernel& kernel_;
  Routine flat_;
  std::vector<const ptx::Function*> open_;
  std::vector<const ptx::Function*> still_called_;
  bool calls_through_pointers_ = false;
};

}  // namespace ladder::cpu_device::engine
