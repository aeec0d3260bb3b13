/// @file
/// One run of a lesson's program: which steps are still worth calling, and what they have shown.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/kit/contest.hpp"
#include "common/program/choices.hpp"
#include "common/report/measurement_table.hpp"

namespace ladder::kit {

TimedOn timed_on();

class Session {
 public:
  Session(Choices choices, std::vector<Plan> plans);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const Choices& choices() const { return choices_; }

  const Settings& settings() const { return settings_; }

  /// Whether the step was chosen, and has neither failed nor turned out not to be started.
  bool wants(int step) const;

  /// Runs `work`, which calls the step, if the step is wanted. What goes wrong is reported.
  /// @return Whether it ran and all was well.
  bool attempt(int step, const std::function<void()>& work);

  /// Times a step at one case, and gives it a row in the table.
  std::optional<Timed> measure(int step, const Sizes& sizes,
                               const Description& description = nullptr);

  /// The same for every case that the options choose, of these steps or else of all.
  void measure_chosen(const std::set<int>& steps = {});

  /// One verified call, with no row. Nothing unless the step is wanted, and all was well.
  std::optional<Timed> call_once(int step, const Sizes& sizes);

  /// Every combination of the values of the step's options.
  Cases chosen_cases(int step) const;

  /// Sends a measurement that a section shows in its own way.
  void record(int step, Measurement measurement);

  /// Says why a case is left out through no fault of any step. A session may pass on these alone.
  void excuse(const std::string& what, const std::string& why);

  /// Says what came of a job other than a measurement. A session may pass on this alone.
  void conclude(const std::string& note);

  /// Adds a paragraph, and perhaps a table of its own, to follow the main table.
  void add_section(const std::string& prose, const std::string& table = "");

  /// Prints all that was gathered.
  void print() const;

  /// Whether some step ran or was excused, and none failed.
  bool passed() const;
  bool found_nothing_started() const;
  const std::vector<Measurement>& measurements() const { return measurements_; }

 private:
  enum class State { not_chosen, waiting, working, not_started, failed };

  std::optional<Timed> time(const Plan& plan, const Sizes& sizes, const Settings& settings);
  bool any_step_is(State state) const;
  void fail(int step);
  void add_note(const std::string& note);

  Choices choices_;
  std::vector<Plan> plans_;  // By step, from 1.
  Settings settings_;
  Stock stock_;
  std::vector<State> states_;  // By step, from 1.
  bool device_works_ = true;
  bool has_concluded_ = false;
  std::string label_;  // Of the case in hand.
  std::vector<Measurement> measurements_;
  std::vector<Measurement> rows_;
  std::vector<std::string> sections_;
  std::vector<std::string> notes_;
};

}  // namespace ladder::kit
