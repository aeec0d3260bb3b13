/// @file
/// The instructor's course file. docs/teach/grading-a-class.md describes it.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "common/report/json.hpp"
#include "tools/classroom/isolation/watchdog.hpp"
#include "tools/ladder/course/course.hpp"
#include "tools/toolchain/toolchain.hpp"

namespace ladder::classroom {

constexpr double mebibyte = 1 << 20;

struct ClassLimits {
  double compile_seconds = 60;
  double step_seconds = 30;  ///< On the CPU device.
  double gpu_step_seconds = 600;
  double memory_bytes = 2048 * mebibyte;
  double gpu_run_memory_bytes = 32768 * mebibyte;  ///< Of the host's, for a GPU's large cases.
  double processes = 128;
  double disk_bytes = 512 * mebibyte;
  double output_bytes = 16 * mebibyte;

  Allowance for_compiling() const;
  Allowance for_running(toolchain::Device device) const;
};

/// What each kind of point is multiplied by.
struct Weights {
  double correctness = 1;
  double technique = 1;
  double speed = 1;
};

struct Policy {
  std::string seed{};  ///< Private. Empty if every submission is to get a random one.
  /// The lessons that the course uses, by folder name, with what each is worth if that is set.
  std::map<std::string, std::optional<double>> lessons{};
  std::map<std::string, std::optional<double>> written{};  ///< Points for written answers.
  Weights weights{};
  SpeedThresholds speed{};
  ClassLimits limits{};

  /// `lesson` with its points weighted and its thresholds set.
  /// @throws toolchain::SetupError if lessons are listed and this one is not.
  Lesson apply_to(Lesson lesson) const;

  std::optional<double> worth_of(const Lesson& lesson) const;
  double written_points_of(const Lesson& lesson) const;

  /// A course file that grades the code of these lessons the same way, but has no seed.
  Json public_part(const std::vector<Lesson>& chosen) const;
};

/// The defaults, if `file` is empty.
/// @throws toolchain::SetupError, with the line, for a key that is unknown or a value out of range.
Policy load_policy(const std::filesystem::path& file, const Course& course);

}  // namespace ladder::classroom
