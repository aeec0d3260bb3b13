/// @file
/// State that lasts as long as the process.
#pragma once

namespace ladder::cpu_device {

/// The one object of this type. It is made on first use and never destroyed, because programs call
/// CUDA from the constructors and destructors of their own globals.
template <typename State>
State& lasting() {
  static auto* const state = new State();
  return *state;
}

}  // namespace ladder::cpu_device
