/// @file
/// How a `.cu` file becomes a program. CMake and `ladder` both come here, and share one cache.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/report/finding.hpp"

namespace ladder::toolchain {

enum class Device { cpu, gpu };

std::string name_of(Device device);

/// What supplies `main`.
enum class Product {
  harness,     ///< The lesson's check, as a harness or as the judge's worker.
  program,     ///< The lesson's check, as a program that times the steps.
  standalone,  ///< The file itself.
  object,      ///< Nothing: the "executable" is an object file, for CMake to link.
};

/// A lesson's `check/` folder, built for one device.
struct Check {
  /// The cases, the rivals and the kit. It has a stand-in for each function of the contract, which
  /// a student's own replaces.
  std::filesystem::path library{};
  std::filesystem::path judge{};  ///< A harness with no student's code in it.
};

/// `make` builds the course's own checks, and any other is built here on first use.
/// @throws SetupError, with the file and the line if the check does not compile.
Check check_for(const std::string& lesson, Device device);

struct BuildRequest {
  std::filesystem::path source{};
  Device device = Device::cpu;
  Product product = Product::standalone;
  std::string lesson{};  ///< "04_tiled_gemm": its contract can be included. May be empty.

  Check check{};  ///< For a compiler in a sandbox, which cannot see the lesson's. Usually empty.

  /// The steps' functions. If any are named, definitions that do not compile are left out, so that
  /// the functions which do not need them can still run.
  std::vector<std::string> functions{};

  /// The functions of the lesson's optional steps, which the file need not define.
  std::vector<std::string> optional_functions{};

  // For a program of several files. They must all compile.
  std::vector<std::filesystem::path> other_sources{};
  std::vector<std::filesystem::path> include_folders{};
  std::vector<std::string> macros{};  ///< As after `-D`.

  /// For the CPU device: a GPU's architecture, such as 90, for which estimates need optimised code.
  int optimized_for = 0;

  /// Holds GPU code to the course's own standard: -Wall and -Wextra, as errors.
  bool warnings_as_errors = false;

  /// Told at the start, and then every second, that the file is being compiled.
  std::function<void(const std::string&)> on_progress{};
};

/// Why some code cannot run.
struct Obstacle {
  std::vector<Finding> errors;  ///< Never empty. For a caller of broken code, that code's errors.
  std::string unsupported;      ///< If the code is valid CUDA, what the CPU device lacks.
};

struct Build {
  std::filesystem::path executable;  ///< In the cache, so never modify it. Empty if nothing runs.
  std::filesystem::path judge;       ///< For a harness: what grades it as its worker.
  std::vector<std::filesystem::path> optimized;  ///< If asked for. A file that fails has none.
  std::vector<Finding> findings;  ///< Every error and warning about the file, once each.
  std::string unsupported;  ///< What the CPU device lacks, if that is the only cause of errors.

  /// Those of `BuildRequest::functions` that the executable lacks.
  std::map<std::string, Obstacle> obstacles;

  /// For each of the others, those of `findings` that lie in code which it uses.
  std::map<std::string, std::vector<Finding>> findings_by_function;

  /// Those of `BuildRequest::optional_functions` that the file does not define. That is no error.
  std::set<std::string> omitted_functions;

  /// Whether the whole file became a program.
  bool complete() const;
};

/// The machine or the request is at fault, and the code is not. One line, with the remedy.
class SetupError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Compiles and links, or finds the result in the cache. Threads and processes may call it at once.
/// @throws SetupError
Build build(const BuildRequest& request);

/// Empty if programs can be built for `device`. It says nothing of whether a GPU is present.
std::string why_unavailable(Device device);

/// Empty if the libraries that `lesson` needs are installed. Otherwise it says what to install.
std::string why_lesson_is_off(const std::string& lesson);

/// @throws SetupError, with that reason, if there is one.
void require_lesson_on(const std::string& lesson);

/// The folder that holds `lessons/`, `common/` and, except in a handout, `solutions/`.
std::filesystem::path course_folder();

/// The folder of lessons of one's own, which `LADDER_LESSONS` names, or an empty path.
std::filesystem::path own_lessons_folder();

/// Whether `lesson` is in that folder, and not in the course's.
bool is_own_lesson(const std::string& lesson);

/// The folder of the lesson called "04_tiled_gemm", with its contract and its `check/`.
std::filesystem::path lesson_folder(const std::string& lesson,
                                    const std::filesystem::path& course = course_folder());

/// The folder of what students do not get: the solution, its page, `mistakes.yaml` and
/// `cases.yaml`. It does not exist in a handout.
std::filesystem::path solution_folder(const std::string& lesson,
                                      const std::filesystem::path& course = course_folder());

/// Where a `.cu` file's `#include`s are looked for, after its own folder. `lesson` may be empty.
std::vector<std::filesystem::path> include_folders(const std::string& lesson);

/// Where results are kept: `LADDER_CACHE`, or else `cache/` in the build folder. An installed
/// copy has none, and uses `~/.cache/cuda-ladder`.
std::filesystem::path cache_folder();

/// The architectures that GPU code is compiled for, such as "90": those in `LADDER_CUDA_ARCH`, or
/// else those of this machine's GPUs, or else 75. The last also gets PTX, which newer GPUs can run.
std::vector<std::string> gpu_architectures();

}  // namespace ladder::toolchain
