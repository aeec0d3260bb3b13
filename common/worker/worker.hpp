/// @file
/// Where checked code runs. Under `ladder check` that is a process apart from the judge, which
/// holds the seed and the expected results. In a lesson's program, and in a harness that is started
/// by hand, it is this process, which suits debuggers and profilers.
#pragma once

#include <memory>
#include <string>

#include "common/worker/process.hpp"
#include "common/worker/requests.hpp"

namespace ladder::worker {

/// From now on `process` is the worker. With null, this process is.
void employ(std::shared_ptr<Process> process);

/// The worker, or null if that is this process.
const std::shared_ptr<Process>& employed();

/// Calls `function` in the worker. A pointer to data means something only there.
template <typename Result, typename... Parameters>
std::decay_t<Result> ask(Result (*function)(Parameters...),
                         const std::decay_t<Parameters>&... arguments) {
  if (!employed()) return function(arguments...);
  const std::string reply = employed()->exchange(request_for(function, arguments...));
  return unpack<std::decay_t<Result>>(result_in(reply));
}

/// Deletes an object in the worker that made it, if that is still the worker.
struct Discard {
  void (*destroy)(void*) = nullptr;
  std::weak_ptr<Process> maker{};
  bool is_local = true;

  void operator()(void* object) const;
};

/// An object in the worker. Only functions that `ask` calls may follow the pointer.
template <typename T>
using Remote = std::unique_ptr<T, Discard>;

/// Takes charge of what `make`, called in the worker, returns from `new`.
template <typename T, typename... Parameters>
Remote<T> make_remote(T* (*make)(Parameters...), const std::decay_t<Parameters>&... arguments) {
  const auto destroy = [](void* object) { delete static_cast<T*>(object); };
  return {ask(make, arguments...), Discard{destroy, employed(), !employed()}};
}

}  // namespace ladder::worker
