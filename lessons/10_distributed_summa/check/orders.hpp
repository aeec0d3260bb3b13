/// @file
/// How several ranks are made to run one function. The leader is the judge's worker, and passes
/// its requests on.
#pragma once

#include <string>
#include <vector>

#include "common/worker/worker.hpp"

namespace ladder::mpi {

/// On every rank but the leader: sleeps between orders, and returns when dismissed.
void obey_orders();
void dismiss_ranks();

/// On the leader: has the first `ranks` ranks carry out a request, and returns their results.
/// @throws verify::FaultFound, StepNotStarted or device::Unavailable, for the lowest that threw.
std::vector<std::string> order(int ranks, const std::string& request);

/// Calls `function` on the first `ranks` ranks, and returns what each returned.
template <typename Result, typename... Parameters>
auto ask_ranks(int ranks, Result (*function)(Parameters...),
               const std::decay_t<Parameters>&... arguments) {
  const auto packed = worker::ask(order, ranks, worker::request_for(function, arguments...));
  if (std::ssize(packed) != ranks) throw worker::Garbled();
  if constexpr (!std::is_void_v<Result>) {
    std::vector<Result> results;
    for (const std::string& bytes : packed) results.push_back(worker::unpack<Result>(bytes));
    return results;
  }
}

}  // namespace ladder::mpi
