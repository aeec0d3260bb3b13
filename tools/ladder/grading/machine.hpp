/// @file
/// Which device runs the code, and what else this machine can check it with.
#pragma once

#include <filesystem>
#include <string>

#include "cpu_device/gpus/gpu_table.hpp"
#include "tools/ladder/grading/gpu_status.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder {

enum class DeviceChoice { automatic, gpu, cpu };

/// All that the choice of a device depends on.
struct Equipment {
  GpuStatus gpu{};
  std::string why_no_gpu_build{};     ///< Empty if programs can be built for a GPU.
  std::string why_no_cpu_device{};    ///< Empty if they can be built for the CPU device.
  std::filesystem::path sanitizer{};  ///< Empty if compute-sanitizer is not installed.
  int cores = 1;
};

struct Machine {
  toolchain::Device device = toolchain::Device::cpu;
  std::string name{};    ///< "NVIDIA H100 80GB HBM3" or "CPU device".
  std::string remark{};  ///< Why a GPU is not being used, unless the user chose that.
  Equipment equipment{};

  /// The GPU that the CPU device stands for in estimates, and how the user named it.
  cpu_device::GpuTable stands_for{};
  std::string stands_for_choice{};
  bool gives_estimates = false;  ///< To the steps of a lesson.

  bool on_gpu() const { return device == toolchain::Device::gpu; }
  bool has_cpu_device() const { return equipment.why_no_cpu_device.empty(); }
};

/// The driver, which can take a second to start, is left alone if `choice` is the CPU device.
Equipment inspect_equipment(DeviceChoice choice);

/// @throws toolchain::SetupError if the chosen device, or every device, is unusable.
Machine choose_machine(DeviceChoice choice, const Equipment& equipment);

/// The CUDA Toolkit that GPU programs are built with: 12040 for 12.4, or 0 without one.
int toolkit_version();

/// One of the course's own programs, which are installed beside `ladder`.
/// @throws toolchain::SetupError if it has not been built.
std::filesystem::path own_program(const std::string& name);

/// The program that measures the ceilings of `machine`'s device.
std::filesystem::path probe_program(const Machine& machine);

/// Where the PATH, or else the CUDA Toolkit, has `program`. Empty if neither has.
std::filesystem::path find_program(const std::string& program);

}  // namespace ladder
