/// @file
/// How long a launch would take on a GPU, from a sample of its blocks at the real size.
///
/// The engine runs the sample's optimised PTX (sample.hpp), and passes over the middle of long
/// loops (loop_skipper.hpp). Its accesses then go through a model of the caches (caches.hpp). Each
/// block gets a time of its own (block_time.hpp), and the blocks share a multiprocessor as
/// customers share a counter. Every cost comes from the GPU's table.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "cpu_device/engine/grid.hpp"
#include "cpu_device/gpus/gpu_table.hpp"
#include "cpu_device/gpus/occupancy.hpp"

namespace ladder::cpu_device::estimate {

using engine::u32;
using engine::u64;

/// The model cannot say. The message finishes "There is no estimate, because ...".
class NoEstimate : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Allocation {
  u64 start = 0;
  u64 bytes = 0;
  bool is_known = true;    ///< False if it should hold the output of work that was only sampled.
  bool is_cached = false;  ///< The L2 cache holds it as the launch begins.
  bool is_on_host = false;
};

/// The memory that a kernel may touch.
class Memory {
 public:
  virtual ~Memory() = default;
  virtual std::optional<Allocation> allocation_at(u64 address) const = 0;
};

struct Launch {
  const engine::Kernel& kernel;  ///< Of optimised code.
  KernelResources resources;
  engine::GridShape shape;
  std::span<const char> parameters;
};

/// What one instruction of the kernel did, over the whole launch.
struct InstructionFigures {
  double warps = 0;       ///< How often a warp ran it.
  double lanes = 0;       ///< The active lanes, added up.
  double cost = 0;        ///< Of an access: sectors, passes, or for constant memory addresses.
  double ideal_cost = 0;  ///< The same, had the data been laid out in the best way.
  double time_share = 0;
  ptx::Space space = ptx::Space::generic;  ///< These three are of an access.
  bool is_store = false;
  bool is_atomic = false;
};

struct Estimate {
  double seconds = 0;
  std::string limit;   ///< "shared memory"
  std::string reason;  ///< "each multiply-add takes 2 loads"
  std::string next_step;
  std::optional<u32> culprit;        ///< The instruction that is most to blame.
  bool is_about_one_access = false;  ///< Whether `reason` describes the culprit alone.

  Occupancy occupancy;
  double waves = 0;
  double flops = 0;
  double memory_bytes = 0;       ///< To and from the device's memory.
  double warp_instructions = 0;  ///< What it would cost the engine to run the whole launch.
  std::vector<InstructionFigures> instructions;  ///< By position in the kernel's code.
  std::vector<Allocation> used;
  std::vector<Allocation> written;
};

/// Leaves memory as it found it, and takes a fraction of a second at any size.
/// @throws NoEstimate
Estimate estimate_launch(const GpuTable& gpu, const Launch& launch, const Memory& memory);

}  // namespace ladder::cpu_device::estimate
