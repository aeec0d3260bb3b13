#include "cpu_device/runtime/checks/thread_faults.hpp"

#include <fmt/core.h>

#include "cpu_device/runtime/checks/checked_launch.hpp"
#include "cpu_device/runtime/checks/shared_faults.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

using engine::Incident;

[[noreturn]] void report_missing_lane(CheckedLaunch& launch, const Incident& incident) {
  const Place place = here();
  stop_running(Kind::barrier,
               both_sides(place,
                          fmt::format("{} waits for the lanes of mask {:#010x}", who_runs(),
                                      incident.evidence.first),
                          launch.place_of(*incident.other.instruction),
                          fmt::format("but lane {} waits here, for something else",
                                      incident.other.thread % limits::warp_lanes)) +
                   "Every lane in the mask must make the same call with the same mask. Which lanes "
                   "really get there?",
               cudaErrorLaunchFailure);
}

[[noreturn]] void report_different_barriers(CheckedLaunch& launch, const Incident& incident) {
  launch.barriers_diverged = true;
  stop_running(
      Kind::barrier,
      both_sides(
          here(), who_runs() + " waits at this barrier",
          launch.place_of(*incident.other.instruction),
          fmt::format("while {} waits at this one", launch.name_in_block(incident.other.thread))) +
          "All threads of a block must reach the same __syncthreads(). Which condition sends "
          "them different ways?",
      cudaErrorLaunchFailure);
}

void warn_of_early_return(CheckedLaunch& launch, const Incident& incident) {
  if (!is_first_at(Kind::barrier, to_address(incident.at.instruction)) ||
      launch.entry.place().file.empty())
    return;
  report(
      Kind::barrier, here(),
      fmt::format("{} has ended without reaching this barrier, where {} waits.\n"
                  "Today's GPUs let the others pass, but it has done none of its share of "
                  "the work before the barrier. Can it stay, and skip only its loads and stores?",
                  launch.name_of(incident.other.thread, launch.block_number),
                  launch.name_in_block(incident.at.thread)),
      Severity::warning);
}

void report_counter(const Incident& incident, const std::string& what, Severity severity) {
  if (!is_first_at(Kind::overflow, to_address(incident.at.instruction))) return;
  report(Kind::overflow, here(), what + "\nHow large can the total get, and which type holds that?",
         severity);
}

/// The instruction is the same for both kinds of counter, but nvcc's function round it is not. An
/// unsigned sum may wrap on purpose.
void judge_counter(const CheckedLaunch& launch, const Incident& incident) {
  // A grid's barrier counts round on purpose.
  if (launch.entry.origin_of(launch.kernel, *incident.at.instruction).is_in_groups) return;
  const bool is_signed =
      launch.kernel.sites[incident.at.instruction->site].function->name.starts_with("__iAtomicAdd");
  const auto value_of = [&](engine::u64 bits) {
    return is_signed ? static_cast<engine::s32>(bits) : static_cast<std::int64_t>(bits);
  };
  const std::int64_t old = value_of(incident.evidence.first);
  const std::int64_t operand = value_of(incident.evidence.second);
  // Unsigned sums always wrap when they stand for a subtraction.
  if (value_of(static_cast<engine::u32>(old + operand)) == old + operand || operand > INT32_MAX)
    return;
  report_counter(incident,
                 fmt::format("{} + {} does not fit in this 32-bit counter.", old, operand),
                 is_signed ? Severity::error : Severity::warning);
}

[[noreturn]] void report_trap(const CheckedLaunch& launch, const Incident& incident) {
  if (!launch.shape.is_cooperative &&
      launch.entry.origin_of(launch.kernel, *incident.at.instruction).is_in_groups) {
    stop_running(Kind::launch,
                 who_runs() +
                     " is stopped by cooperative groups.\nDoes it synchronise the grid? That takes "
                     "cudaLaunchCooperativeKernel, in place of <<< >>>.",
                 cudaErrorLaunchFailure);
  }
  stop_running(Kind::crash, who_runs() + " calls __trap().", cudaErrorLaunchFailure);
}

[[noreturn]] void report_bad_address(Incident::Kind kind) {
  using What = Incident::Kind;
  switch (kind) {
    case What::bad_local_address:
      stop_running(Kind::out_of_bounds,
                   who_runs() +
                       " uses an address outside its local variables, or a misaligned one.\n"
                       "Does a pointer run past the end of a local array?",
                   cudaErrorIllegalAddress);
    case What::local_atomic:
      stop_running(Kind::wrong_memory,
                   "This atomic is on a local variable, which no other thread can see.\n"
                   "Atomics work on global and shared memory only.",
                   cudaErrorInvalidAddressSpace);
    case What::out_of_stack:
      stop_running(
          Kind::crash,
          who_runs() +
              " has run out of local memory, of which a GPU gives a thread at most 512 KiB.\n"
              "Is a local array too large, or does a recursion never end?",
          cudaErrorIllegalAddress);
    case What::bad_jump:
      stop_running(
          Kind::crash,
          who_runs() +
              " calls through a pointer that leads to no device function.\n"
              "Did the host take the address, or make the object that has the virtual function?",
          cudaErrorInvalidPc);
    case What::bad_texture:
      stop_running(
          Kind::wrong_memory,
          who_runs() +
              " uses a texture or a surface that was never created, or has been destroyed.",
          cudaErrorIllegalAddress);
    default:
      stop_running(Kind::out_of_bounds,
                   who_runs() + " goes outside a surface.\nIs x in bytes, and y in rows?",
                   cudaErrorIllegalAddress);
  }
}

}  // namespace

void judge_incident(CheckedLaunch& launch, const Incident& incident) {
  using What = Incident::Kind;
  const engine::u64 evidence = incident.evidence.first;
  switch (incident.kind) {
    case What::marked_value:
      return;
    case What::counter_wraps:
      return judge_counter(launch, incident);
    case What::counter_sticks:
      return report_counter(
          incident,
          fmt::format("This counter is stuck at {}: adding 1 no longer changes it.", evidence),
          Severity::error);
    case What::barrier_after_exit:
      return warn_of_early_return(launch, incident);
    case What::zero_divisor:
      stop_at_division(std::to_string(static_cast<std::int64_t>(evidence)), "0");
    case What::different_barriers:
    case What::deadlock:
      report_different_barriers(launch, incident);
    case What::missing_lane:
      report_missing_lane(launch, incident);
    case What::ended_lane:
      stop_running(
          Kind::barrier,
          fmt::format(
              "This matrix instruction of {} needs lane {}, which has ended or was never "
              "launched.\n"
              "Each of a warp's 32 lanes holds a part of the matrices. Which ones get here?",
              who_runs(), evidence),
          cudaErrorLaunchFailure);
    case What::outside_own_mask:
      stop_running(Kind::barrier,
                   fmt::format("{} is lane {}, which its own mask {:#010x} leaves out.\n"
                               "The mask must name every lane that makes the call.",
                               who_runs(), incident.at.thread % limits::warp_lanes, evidence),
                   cudaErrorLaunchFailure);
    case What::bad_local_address:
    case What::local_atomic:
    case What::out_of_stack:
    case What::bad_jump:
    case What::bad_texture:
    case What::outside_surface:
      report_bad_address(incident.kind);
    case What::trap:
      report_trap(launch, incident);
    case What::unsupported:
      refuse_feature(std::string(incident.text));
  }
}

}  // namespace ladder::cpu_device
