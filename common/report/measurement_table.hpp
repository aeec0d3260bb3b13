/// @file
/// The one way in which programs and `ladder` show measurements.
#pragma once

#include <string>
#include <vector>

#include "common/report/measurement.hpp"
#include "common/report/table.hpp"

namespace ladder {

/// Where the times were taken. The CPU device's say nothing of a GPU, so they get no speedups.
enum class TimedOn { gpu, cpu_device, estimate };

enum class SpeedupColumns {
  by_rival,  ///< One for each baseline: for rows of one lesson, which share theirs.
  by_kind,   ///< The strongest library, the textbook kernel and the strongest on the CPU.
};

/// Case, times, spread, rate and speedups, between any columns of the caller's own.
struct MeasurementTable {
  struct Row {
    std::vector<std::string> before{};
    Measurement measurement{};
    std::vector<std::string> after{};
    std::string note{};
  };

  TimedOn timed_on = TimedOn::gpu;
  SpeedupColumns speedups = SpeedupColumns::by_rival;
  std::vector<Column> before{};
  std::vector<Column> after{};
  std::vector<Row> rows{};

  Table table() const;

  /// The table, and a line beneath it on how to read it.
  std::string text() const;
};

/// The line that must accompany times from the CPU device. Nothing for a GPU's.
std::string timing_caveat(TimedOn timed_on);

/// A row for each measurement, with its step before it and its explanation beneath.
std::string measurement_table(const std::vector<Measurement>& measurements, TimedOn timed_on);

}  // namespace ladder
