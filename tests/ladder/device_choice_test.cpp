#include <doctest/doctest.h>

#include "tests/ladder/text_checks.hpp"
#include "tests/ladder/workspace.hpp"
#include "tools/ladder/grading/machine.hpp"

namespace ladder {
namespace {

struct WithFakeDriver : Workspace {
  WithFakeDriver() {
    const char* others = std::getenv("LD_LIBRARY_PATH");
    environment["LD_LIBRARY_PATH"] = LADDER_BINARY_DIR "/tests/fake_driver";
    if (others != nullptr) environment["LD_LIBRARY_PATH"] += std::string(":") + others;
  }
};

}  // namespace

TEST_CASE("a usable GPU is chosen, and the reason is given for one that is not") {
  Equipment equipment{.gpu = {.present = true, .name = "T4"}};
  CHECK(choose_machine(DeviceChoice::automatic, equipment).name == "T4");
  CHECK_FALSE(choose_machine(DeviceChoice::cpu, equipment).on_gpu());

  equipment.why_no_gpu_build = "nvcc was not found";
  CHECK(choose_machine(DeviceChoice::automatic, equipment).remark ==
        "the T4 cannot be used: nvcc was not found");
  CHECK_THROWS_AS(choose_machine(DeviceChoice::gpu, equipment), toolchain::SetupError);

  equipment.why_no_cpu_device = "libbacktrace was not found";
  CHECK_THROWS_AS(choose_machine(DeviceChoice::automatic, equipment), toolchain::SetupError);
}

TEST_CASE_FIXTURE(WithFakeDriver, "a GPU that cannot be used is refused with its cause") {
  environment["FAKE_CAPABILITY_MAJOR"] = "6";
  check_refuses({"check", "1", "--device", "gpu"},
                "Fake GPU cannot be used: its compute capability is 6.0");

  environment["FAKE_INIT_STATUS"] = "803";
  check_refuses({"check", "1", "--device", "gpu"}, "version mismatch");

  environment["FAKE_INIT_STATUS"] = "100";
  environment["CUDA_VISIBLE_DEVICES"] = "";
  check_refuses({"check", "1", "--device", "gpu"}, "CUDA_VISIBLE_DEVICES");
}

TEST_CASE_FIXTURE(WithFakeDriver, "the doctor explains a driver that is older than the toolkit" *
                                      doctest::skip(toolkit_version() == 0)) {
  environment["FAKE_DRIVER_VERSION"] = "11080";
  const ProcessResult result = ladder({"doctor", "--json", "report.json"});
  CHECK(result.code == 2);
  CHECK_SAYS(report().line(), "its driver runs CUDA up to 11.8");
}

TEST_CASE_FIXTURE(WithFakeDriver, "the first line says why the CPU device stands in" *
                                      doctest::skip(lacks_cpu_device())) {
  environment["FAKE_INIT_STATUS"] = "803";
  const std::string output = ladder({"check", "1"}).output;
  CHECK_MESSAGE(output.starts_with("Device: CPU device (the GPU cannot be used: the driver says"),
                output);
}

}  // namespace ladder
