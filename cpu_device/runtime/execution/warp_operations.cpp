// Shuffles, votes and __syncwarp. All of them order their lanes' memory accesses here. CUDA only
// promises that of __syncwarp, but correct code often relies on the data that a shuffle carries.
#include <fmt/core.h>
#include <ladder/warp.h>

#include <algorithm>

#include "cpu_device/runtime/execution/launch.hpp"
#include "cpu_device/runtime/execution/meetings.hpp"
#include "cpu_device/runtime/profile/profiler.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

/// NaN as a float and as a double, so that a result which depends on it is visibly wrong.
constexpr std::uint64_t undefined_bits = 0x7ff800007fc00000;

/// Those of `candidates` for which `holds(meeting)`.
template <typename Predicate>
unsigned lanes_where(std::span<Thread> lanes, unsigned candidates, Predicate holds) {
  unsigned found = 0;
  for_each_lane(candidates, [&](int lane) {
    if (holds(lanes[lane].meeting)) found |= lane_bit(lane);
  });
  return found;
}

void receive_shuffle(std::span<Thread> lanes, unsigned present, Thread& thread) {
  Meeting& meeting = thread.meeting;
  const int source = meeting.source_lane;
  if ((present & lane_bit(source)) != 0) {
    meeting.result = lanes[source].meeting.offered;
    return;
  }
  meeting.result = undefined_bits;
  thread.undefined = {true, thread.launch->sites.number_of(thread, meeting.caller), thread.lane(),
                      source, (meeting.lanes & lane_bit(source)) != 0};
}

void exchange_shuffles(std::span<Thread> lanes, unsigned present) {
  unsigned spoiled = 0;
  for_each_lane(present, [&](int lane) {
    if (lanes[lane].undefined.happened) spoiled |= lane_bit(lane);
  });
  for_each_lane(present, [&](int lane) {
    const int source = lanes[lane].meeting.source_lane;
    if ((spoiled & lane_bit(source)) != 0) lanes[lane].undefined = lanes[source].undefined;
    receive_shuffle(lanes, present, lanes[lane]);
  });
}

std::int64_t combine(Reduction kind, std::int64_t left, std::int64_t right) {
  if (kind == Reduction::add) return left + right;
  if (kind == Reduction::min) return std::min(left, right);
  if (kind == Reduction::max) return std::max(left, right);
  if (kind == Reduction::bit_and) return left & right;
  return kind == Reduction::bit_or ? left | right : left ^ right;
}

void exchange_reduction(std::span<Thread> lanes, unsigned present) {
  const Meeting& first = lanes[std::countr_zero(present)].meeting;
  auto total = static_cast<std::int64_t>(first.offered);
  for_each_lane(present & (present - 1), [&](int lane) {
    total = combine(static_cast<Reduction>(first.source_lane), total,
                    static_cast<std::int64_t>(lanes[lane].meeting.offered));
  });
  for_each_lane(present, [&](int lane) { lanes[lane].meeting.result = total; });
}

void exchange(std::span<Thread> lanes, unsigned present, WarpOperation operation) {
  if (operation == WarpOperation::shuffle) return exchange_shuffles(lanes, present);
  if (operation == WarpOperation::reduce) return exchange_reduction(lanes, present);
  const unsigned votes =
      lanes_where(lanes, present, [](const Meeting& other) { return other.offered != 0; });
  for_each_lane(present, [&](int lane) {
    Meeting& own = lanes[lane].meeting;
    const auto matches = [&](const Meeting& other) { return other.offered == own.offered; };
    own.result = operation == WarpOperation::match ? lanes_where(lanes, present, matches) : votes;
  });
}

[[noreturn]] void report_bad_operand(const Thread& thread, const std::string& what) {
  report(Kind::barrier, here(), thread.launch->name_of(thread) + what);
  Scheduler::abandon(cudaErrorLaunchFailure);
}

std::uint64_t meet_lanes(Caller caller, WarpOperation operation, unsigned lanes,
                         std::uint64_t offered, int source_lane = 0) {
  Thread& thread = kernel_thread();
  if ((lanes & lane_bit(thread.lane())) == 0) {
    report_bad_operand(thread, fmt::format(" is lane {}, which its own mask {:#010x} leaves out.\n"
                                           "The mask must name every lane that makes the call.",
                                           thread.lane(), lanes));
  }
  thread.meeting = {caller, operation, lanes, source_lane, offered};
  thread.launch->scheduler.wait_for_lanes(thread);
  return thread.meeting.result;
}

/// A lane whose source would lie past its group of `width` lanes keeps its own value.
int source_of(Shuffle kind, int lane, int operand, int width) {
  const int first = lane & -width;
  const int distance = operand & (limits::warp_lanes - 1);
  switch (kind) {
    case Shuffle::index:
      return first + (operand & (width - 1));
    case Shuffle::up:
      return lane - distance >= first ? lane - distance : lane;
    case Shuffle::down:
      return lane + distance < first + width ? lane + distance : lane;
    case Shuffle::butterfly:
      return (lane ^ distance) < first + width ? lane ^ distance : lane;
  }
  return lane;
}

}  // namespace

void complete_warp_operations(Launch& launch, int warp) {
  Warp& masks = launch.scheduler.warps()[warp];
  const std::span<Thread> lanes = launch.scheduler.lanes_of(warp);
  for (unsigned unseen = masks.meeting; unseen != 0;) {
    const Meeting first = lanes[std::countr_zero(unseen)].meeting;
    const bool waits = first.operation != WarpOperation::active_mask;
    const unsigned present = lanes_where(lanes, unseen & first.lanes, [&](const Meeting& other) {
      return other.operation == first.operation && other.lanes == first.lanes &&
             (waits || other.caller.site == first.caller.site);
    });
    unseen &= ~present;
    if (waits && present != (first.lanes & masks.live)) continue;
    exchange(lanes, present, first.operation);
    masks.meeting &= ~present;
    masks.runnable |= present;
    if (waits) launch.order.sync_lanes(warp, first.lanes);
    launch.keep_clock_in_range();
  }
}

void report_undefined_shuffle(Thread& thread) {
  const UndefinedShuffle shuffle = std::exchange(thread.undefined, {});
  if (std::exchange(thread.launch->stored_undefined_value, true)) return;
  const Place store = here();
  const Place place = thread.launch->sites.place(shuffle.site);
  report(Kind::barrier, place,
         both_sides(
             place,
             fmt::format("lane {} shuffles a value from lane {}, which {}", shuffle.lane,
                         shuffle.source_lane,
                         shuffle.source_in_mask ? "has ended or never ran" : "is not in the mask"),
             store,
             fmt::format("and {} stores a result that may depend on it",
                         thread.launch->name_of(thread))) +
             "On a GPU that value is undefined; here it is NaN or a huge number. Can every lane "
             "take part, with a value that changes nothing?",
         shuffle.source_in_mask ? Severity::warning : Severity::advice);
}

std::uint64_t shuffle_bits(Shuffle kind, unsigned mask, std::uint64_t bits, int operand,
                           int width) {
  const Thread& thread = kernel_thread();
  if (width < 1 || width > limits::warp_lanes || (width & (width - 1)) != 0) {
    report_bad_operand(thread, fmt::format(" shuffles with a width of {}.\n"
                                           "It must be a power of two, up to 32.",
                                           width));
  }
  if (profiler != nullptr) ++profiler->totals().shuffles;
  return meet_lanes(LADDER_CALLER, WarpOperation::shuffle, mask, bits,
                    source_of(kind, thread.lane(), operand, width));
}

unsigned reduce_lanes(Reduction kind, unsigned mask, std::int64_t operand) {
  if (profiler != nullptr) ++profiler->totals().shuffles;
  return meet_lanes(LADDER_CALLER, WarpOperation::reduce, mask, operand, static_cast<int>(kind));
}

unsigned lanes_with_same_bits(unsigned mask, std::uint64_t bits) {
  return meet_lanes(LADDER_CALLER, WarpOperation::match, mask, bits);
}

}  // namespace ladder::cpu_device

using ladder::cpu_device::meet_lanes;
using ladder::cpu_device::WarpOperation;

void __syncwarp(unsigned mask) { meet_lanes(LADDER_CALLER, WarpOperation::sync, mask, 0); }

unsigned __activemask() {
  return meet_lanes(LADDER_CALLER, WarpOperation::active_mask, ladder::cpu_device::whole_warp_mask,
                    1);
}

unsigned __ballot_sync(unsigned mask, int predicate) {
  return meet_lanes(LADDER_CALLER, WarpOperation::ballot, mask, predicate);
}

int __any_sync(unsigned mask, int predicate) {
  return meet_lanes(LADDER_CALLER, WarpOperation::ballot, mask, predicate) != 0 ? 1 : 0;
}

int __all_sync(unsigned mask, int predicate) {
  const int objects = predicate == 0 ? 1 : 0;
  return meet_lanes(LADDER_CALLER, WarpOperation::ballot, mask, objects) == 0 ? 1 : 0;
}

// As on a GPU, the lanes of a warp read the same time, which makes it a poor seed.
long long clock64() {
  constexpr long long cycles_per_read = 1000;
  ladder::cpu_device::Thread& thread = ladder::cpu_device::kernel_thread();
  const long long warp =
      thread.launch->block_number * ladder::cpu_device::limits::block_warps + thread.warp();
  return (thread.launch->number << 40) + warp + ++thread.clock_reads * cycles_per_read;
}
