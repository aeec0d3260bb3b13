/// @file
/// The stacks on which CUDA threads run, so that one can stop at a barrier while others go on.
#pragma once

#include <memory>

#include "cpu_device/runtime/memory/byte_ranges.hpp"

namespace ladder::cpu_device {

class Fiber {
 public:
  /// The stack that the launch was called on.
  static Fiber& host();

  /// An idle fiber. It runs `entry`, which never returns, or goes on with it from where it was.
  static Fiber& take(void (*entry)());

  /// Makes this fiber idle.
  void give_back();

  /// Makes every fiber idle, dropping what they were doing without unwinding it.
  static void abandon_all();

  /// Suspends the fiber that is running, until another switches back to it.
  void switch_to();

  ByteRange stack() const { return stack_; }

  Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

 private:
  struct Context;

  std::unique_ptr<Context> context_;
  ByteRange stack_;
};

}  // namespace ladder::cpu_device
