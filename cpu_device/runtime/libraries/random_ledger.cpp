#include "cpu_device/runtime/libraries/random_ledger.hpp"

#include <fmt/core.h>

#include "cpu_device/runtime/api/copies.hpp"
#include "cpu_device/runtime/checks/checked_launch.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/process.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {

RandomLedger& random_ledger() { return lasting<RandomLedger>(); }

bool RandomLedger::Stretch::is_of(KernelThread drawer) const {
  return thread == drawer.index && block == drawer.launch.block_number &&
         launch == drawer.launch.number;
}

void RandomLedger::draw(KernelThread thread, const RandomState& state, unsigned words) {
  const Position start{state.generator, state.seed, state.subsequence, state.position};
  const Position end{state.generator, state.seed, state.subsequence, state.position + words};
  const auto& [growing, limit] = growing_[thread.index % limits::warp_lanes];
  if (growing != nullptr && growing->end == start && growing->is_of(thread) && end <= limit) {
    growing->end = end;
  } else {
    start_stretch(thread, state, end);
  }
}

void RandomLedger::forget_growth_of(const Stretch& stretch) {
  Growth& growth = growing_[stretch.thread % limits::warp_lanes];
  if (growth.stretch == &stretch) growth = {};
}

void RandomLedger::start_stretch(KernelThread thread, const RandomState& state,
                                 const Position& end) {
  const Position start{state.generator, state.seed, state.subsequence, state.position};
  const bool is_last = !stretches_.empty() && stretches_.rbegin()->first < end;  // As is usual.
  auto next = is_last ? stretches_.end() : stretches_.lower_bound(end);
  // A stretch that is repeated gives way to the new one, so that this launch is checked in full.
  while (next != stretches_.begin() && std::prev(next)->second.end > start) {
    report_repeat(thread, state, std::prev(next)->second);
    forget_growth_of(std::prev(next)->second);
    stretches_.erase(std::prev(next));
  }
  Stretch* const before = next == stretches_.begin() ? nullptr : &std::prev(next)->second;
  if (before != nullptr) forget_growth_of(*before);
  auto& [growing, limit] = growing_[thread.index % limits::warp_lanes];
  if (before != nullptr && before->end == start && before->is_of(thread)) {
    growing = before;
    growing->end = end;
  } else {
    const CheckedLaunch& launch = thread.launch;
    const Stretch fresh{end,          state.origin,      launch.number, launch.block_number,
                        thread.index, host_write_count()};
    growing = &stretches_.emplace_hint(next, start, fresh)->second;
  }
  limit = next != stretches_.end()
              ? next->first
              : Position{state.generator, state.seed, state.subsequence, ~0ULL};
}

void RandomLedger::report_repeat(KernelThread thread, const RandomState& state,
                                 const Stretch& earlier) {
  CheckedLaunch& launch = thread.launch;
  const bool same_launch = earlier.launch == launch.number;
  if (std::exchange(same_launch ? launch.repeats_own_draws : launch.repeats_earlier_draws, true))
    return;

  const auto message = [&](const std::string& other, const char* question) {
    return fmt::format(
        "{} draws the same random numbers as {}: seed {}, subsequence {}, position {}.\n"
        "Repeated samples add no accuracy. {}",
        thread.name(), other, state.seed, state.subsequence, state.position, question);
  };
  if (same_launch) {
    const bool itself = earlier.is_of(thread);
    return report(
        Kind::duplicate_random, here(),
        itself ? message("it drew before", "Is its state set up again, or copied, inside the loop?")
               : message(launch.name_of(earlier.thread, earlier.block),
                         "Which argument of curand_init gives each thread of the grid a sequence "
                         "of its own?"));
  }
  if (earlier.origin == state.origin) {
    return report(Kind::duplicate_random, here(),
                  message("an earlier launch", "Did that launch store its state back?"));
  }
  // Running the same experiment twice is fine. Adding the repeat to the same total is not.
  launch.afterwards.emplace_back(
      [&launch, place = here(), was_reset = earlier.host_writes != host_write_count(),
       text =
           message("an earlier launch", "If this launch is to add samples, what should differ?")] {
        const bool adds_up = is_in_case() || (launch.has_global_atomics && !was_reset);
        report(Kind::duplicate_random, place, text, adds_up ? Severity::error : Severity::advice);
      });
}

}  // namespace ladder::cpu_device
