#include <fmt/core.h>

#include <algorithm>

#include "common/report/serialize.hpp"
#include "common/report/text.hpp"
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/commands/program.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"
#include "tools/toolchain/files.hpp"

namespace ladder {
namespace {

using toolchain::Device;

/// It needs all that the lessons do: the compilers, the runtime, and cuBLAS or its stand-in.
constexpr const char* sample_program = R"(#include <cublas_v2.h>
#include <cstdio>

__global__ void set(int* value) { *value = 42; }

int main() {
  int* on_device = nullptr;
  int value = 0;
  cudaError_t status = cudaMalloc(&on_device, sizeof value);
  if (status == cudaSuccess) {
    set<<<1, 1>>>(on_device);
    status = cudaGetLastError();
  }
  if (status == cudaSuccess) {
    status = cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
  }
  if (status != cudaSuccess) return std::printf("CUDA says: %s", cudaGetErrorString(status));
  cublasHandle_t blas = nullptr;
  if (cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS) return std::printf("cuBLAS does not start");
  cublasDestroy(blas);
  cudaFree(on_device);
  return value == 42 ? 0 : std::printf("the kernel did not run");
}
)";

enum class Health { ok, absent, broken };

struct Diagnosis {
  std::string part;
  Health health = Health::ok;
  std::string text;
};

std::string health_name(Health health) {
  if (health == Health::ok) return "ok";
  return health == Health::absent ? "absent" : "broken";
}

/// What goes wrong when the sample is built for `device` and, if `run`, run there. Empty if
/// nothing.
std::string trouble_with_sample(Device device, bool run) {
  constexpr double limit_seconds = 60;
  const ScratchFolder scratch;
  const std::filesystem::path file = scratch.path() / "sample.cu";
  write_file(file, sample_program);
  try {
    const toolchain::Build build = toolchain::build({.source = file, .device = device});
    if (!run && build.complete()) return "";
    const Trial trial = try_program(
        build, device, {.arguments = {build.executable}, .limit_seconds = limit_seconds});
    if (trial.verdict == Verdict::passed) return "";
    if (!trial.reason.empty()) return trial.reason;
    return trial.output.empty() && !trial.findings.empty() ? trial.findings.front().message
                                                           : trim(trial.output);
  } catch (const toolchain::SetupError& error) {
    return error.what();
  }
}

/// The cure for troubles whose own words do not give it, on a line of its own.
std::string cure_for(const std::string& trouble) {
  const auto says = [&](const char* words) { return trouble.find(words) != std::string::npos; };
  if (says("unsupported GNU version") || says("unsupported clang version")) {
    return "\nThis nvcc is older than the host compiler. Install an older g++, and name it: "
           "`CUDAHOSTCXX=g++-12 make`.";
  }
  if (says("loading shared libraries")) {
    return "\nInstall that library again, or add its folder to LD_LIBRARY_PATH.";
  }
  if (says("no kernel image") || says("unsupported toolchain")) {
    return "\nThe code was compiled for another GPU. Set LADDER_CUDA_ARCH to this one's, or unset "
           "it.";
  }
  if (says("out of memory") || says("busy")) return "\n`nvidia-smi` shows who is using the GPU.";
  return "";
}

Diagnosis diagnose_sample(const std::string& part, Device device, bool run,
                          const std::string& if_well) {
  const std::string trouble = trouble_with_sample(device, run);
  if (trouble.empty()) return {part, Health::ok, if_well};
  return {part, Health::broken, trouble + cure_for(trouble)};
}

Diagnosis diagnose_cpu_device(const Equipment& equipment) {
  if (!equipment.why_no_cpu_device.empty())
    return {"CPU device", Health::absent, equipment.why_no_cpu_device};
  return diagnose_sample("CPU device", Device::cpu, true, "a sample program compiles and runs");
}

Diagnosis diagnose_toolkit(const Equipment& equipment) {
  if (equipment.why_no_gpu_build.empty()) {
    return diagnose_sample("CUDA Toolkit", Device::gpu, false, "nvcc compiles a sample program");
  }
  return {"CUDA Toolkit", equipment.gpu.present ? Health::broken : Health::absent,
          equipment.why_no_gpu_build};
}

Diagnosis diagnose_gpu(const GpuStatus& gpu, const Diagnosis& toolkit) {
  if (!gpu.present)
    return {"GPU", Health::absent, gpu.problem + "; every lesson works without one"};
  if (!gpu.problem.empty()) return {"GPU", Health::broken, gpu.problem};
  const std::string card = fmt::format("{}, with a driver for CUDA {}", gpu.name,
                                       format_cuda_version(gpu.driver_version));
  if (toolkit.health != Health::ok) return {"GPU", Health::ok, card};
  return diagnose_sample("GPU", Device::gpu, true, card + ", runs a sample program");
}

Diagnosis diagnose_program(const std::string& program, const std::string& use) {
  const std::filesystem::path path = find_program(program);
  if (path.empty()) return {program, Health::absent, "optional: " + use};
  return {program, Health::ok, path};
}

std::string diagnosis_text(const Diagnosis& diagnosis) {
  constexpr int margin = 28;
  const Color bad = diagnosis.health == Health::broken ? Color::red : Color::dim;
  const std::string health = fmt::format("{:<8}", health_name(diagnosis.health));
  const std::string text = indent(wrap(printable(diagnosis.text), 100 - margin), margin);
  return fmt::format("{:<20}{}{}\n", diagnosis.part,
                     paint(diagnosis.health == Health::ok ? Color::green : bad, health),
                     trim(text));
}

Json diagnosis_json(const Diagnosis& diagnosis) {
  return Json::object({{"part", diagnosis.part},
                       {"health", health_name(diagnosis.health)},
                       {"text", diagnosis.text}});
}

/// Unlike other commands, the doctor carries on with no usable device.
Machine machine_or_none(const Equipment& equipment) {
  try {
    return choose_machine(DeviceChoice::automatic, equipment);
  } catch (const toolchain::SetupError&) {
    return {};
  }
}

}  // namespace

int doctor_command(const Options& options) {
  require_writable_report(options.json);
  const Equipment equipment = inspect_equipment(DeviceChoice::automatic);
  const std::string device = machine_or_none(equipment).name;
  print(device_line({.name = device.empty() ? "none" : device}));

  std::vector<Diagnosis> diagnoses;
  const auto report = [&](const Diagnosis& diagnosis) {
    print(diagnosis_text(diagnosis));
    diagnoses.push_back(diagnosis);
  };
  report(diagnose_cpu_device(equipment));
  report(diagnose_toolkit(equipment));
  report(diagnose_gpu(equipment.gpu, diagnoses.back()));
  report(diagnose_program("compute-sanitizer", "`ladder check` uses it on a GPU"));

  const auto is_broken = [](const Diagnosis& diagnosis) {
    return diagnosis.health == Health::broken;
  };
  const bool healthy =
      !device.empty() && std::none_of(diagnoses.begin(), diagnoses.end(), is_broken);
  print(healthy ? "\nAll is well.\n"
                : "\nThe set-up needs mending; docs/learn/setup.md has more.\n");
  if (!options.json.empty()) {
    make_report(device, {{"passed", healthy}, {"parts", Json::array(diagnoses, diagnosis_json)}})
        .save(options.json);
  }
  return healthy ? exit_passed : exit_cannot_run;
}

}  // namespace ladder
