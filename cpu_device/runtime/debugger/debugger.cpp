#include "cpu_device/runtime/debugger/debugger.hpp"

#include <fmt/core.h>
#include <iostream>
#include <sstream>
#include "common/report/text.hpp"
#include "cpu_device/runtime/debugger/stopped_warp.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

using Coordinates = std::array<engine::u32, 3>;

constexpr const char* help =
    "  continue                   go on until this thread is here again\n"
    "  thread X,Y [block X,Y]     go on until that thread is here\n"
    "  print NAME                 a whole array, or an element such as a[i]\n"
    "  finish                     run to the end without stopping\n"
    "  quit\n"
    "A ? is a value that nothing has set, and a - is a lane that is elsewhere.\n";

const Place& breakpoint() {
  static const Place& place = *new Place([] {
    const char* text = std::getenv("LADDER_BREAK");
    const std::string whole = text == nullptr ? "" : text;
    const size_t colon = whole.rfind(':');
    return colon == std::string::npos ? Place()
                                      : Place{whole.substr(0, colon), std::atoi(&whole[colon + 1])};
  }());
  return place;
}

/// From "5" or "(5,1)".
std::optional<Coordinates> coordinates_from(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == ',' || c == '(' || c == ')'; }, ' ');
  std::istringstream numbers(text);
  Coordinates read{};
  size_t count = 0;
  for (engine::u32 number = 0; count < read.size() && numbers >> number; ++count)
    read[count] = number;
  return count > 0 ? std::optional(read) : std::nullopt;
}

class Debugger : public engine::Observer {
 public:
  void on_breakpoint(const engine::Warp& warp, const engine::Instruction& instruction) override {
    CheckedLaunch& launch = current_kernel_thread()->launch;
    for (std::optional<int> lane; !is_finished_ && (lane = wanted_lane(launch, warp));) {
      launch.running = warp.thread_at(*lane, instruction);
      thread_ = engine::coordinates_in(launch.shape.threads, launch.running.thread);
      block_ = warp.block->coordinates;
      is_waiting_ = false;
      const StoppedWarp stopped(launch, warp, instruction);
      fmt::print("\n{}  {} is about to run\n    {}\n{}", breakpoint().text(),
                 launch.running_thread().name(), trim(here().source()), stopped.describe(*lane));
      if (!take_commands(stopped, *lane)) return;
    }
  }

  void report_if_missed() const {
    if (!is_waiting_) return;
    if (thread_)
      return fmt::print("That thread did not reach {} after that.\n", breakpoint().text());
    fmt::print("No kernel reached {}. A breakpoint needs a line of device code.\n",
               breakpoint().text());
  }

 private:
  std::optional<int> wanted_lane(const CheckedLaunch& launch, const engine::Warp& warp) const {
    std::optional<int> found;
    if (block_ && *block_ != warp.block->coordinates) return found;
    for_each_lane(warp.active, [&](int lane) {
      if (!found && (!thread_ || *thread_ == engine::coordinates_in(launch.shape.threads,
                                                                    warp.first_thread() + lane)))
        found = lane;
    });
    return found;
  }

  /// Without a block, it is the thread of the block that is running.
  bool choose_thread(const std::string& words) {
    const size_t block_word = words.find("block");
    const std::optional<Coordinates> thread = coordinates_from(words.substr(0, block_word));
    const std::optional<Coordinates> block =
        block_word == std::string::npos ? block_ : coordinates_from(words.substr(block_word + 5));
    if (!thread || !block) return false;
    thread_ = thread;
    block_ = block;
    is_waiting_ = true;
    return true;
  }

  /// Returns whether another thread has been picked, which may be in this very warp.
  bool take_commands(const StoppedWarp& stopped, int lane) {
    for (std::string line;
         fmt::print("(ladder) "), std::fflush(stdout), std::getline(std::cin, line);) {
      line = trim(line);
      const std::string word = line.substr(0, line.find(' '));
      const std::string rest = trim(line.substr(word.size()));
      const auto is = [&](std::string_view command) {
        return !word.empty() && command.starts_with(word);
      };
      if (is("continue")) return false;
      if (is("finish")) break;
      if (is("quit")) end_process(0);
      if (is("thread") && choose_thread(rest)) return true;
      fmt::print("{}", is("print") ? stopped.evaluate(rest, lane) + '\n' : help);
    }
    is_finished_ = true;
    return false;
  }

  std::optional<Coordinates> thread_;
  std::optional<Coordinates> block_;
  bool is_waiting_ = true;  ///< For a stop that the user has asked for.
  bool is_finished_ = false;
};

}  // namespace

int breakpoint_line_in(const std::string& file) {
  return file == breakpoint().file ? breakpoint().line : 0;
}

engine::Observer* debugger() { return breakpoint().line == 0 ? nullptr : &lasting<Debugger>(); }

void report_missed_breakpoint() {
  if (breakpoint().line != 0) lasting<Debugger>().report_if_missed();
}

}  // namespace ladder::cpu_device
