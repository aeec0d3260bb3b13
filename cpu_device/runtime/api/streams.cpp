// Streams and events. All work is done by the time its call returns, so a query always says
// "ready", and counts as a wait.
#include <optional>

#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/api/handles.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/streams/queue.hpp"

namespace ladder::cpu_device {
namespace {

struct Event {
  using Handle = cudaEvent_t;
  static constexpr const char* noun = "event";
  static constexpr cudaError_t error = cudaErrorInvalidResourceHandle;

  bool timed = true;
  std::optional<Ticket> recorded;
  Mark mark;  ///< Empty until it is recorded, so that waiting for it waits for nothing.
};

using Events = Handles<Event>;

void create_stream(cudaStream_t* stream, unsigned flags) {
  require(flags <= cudaStreamNonBlocking, "those are no flags for a stream.");
  result_at(stream) =
      Queue::handle_of(queue().order().create(/*blocking=*/flags == cudaStreamDefault));
  lasting<Resources>().live[to_address(*stream)] = {"stream", CallStack::capture()};
}

void create_event(cudaEvent_t* event, unsigned flags) {
  result_at(event) = Events::create({(flags & cudaEventDisableTiming) == 0, std::nullopt, {}});
}

void wait_for_stream(cudaStream_t stream) {
  queue().host_waits_for(queue().stream_of(stream));
  require_working_device();
}

void wait_for_event(cudaEvent_t event) {
  queue().host_waits(Events::get(event).mark);
  require_working_device();
}

template <typename Callback>
void call_back(cudaStream_t stream, Callback callback) {
  const StreamId id = queue().stream_of(stream);
  queue().submit(id, {Job::bookkeeping, "callback", 0, {}});
  queue().set_callback_stream(id);
  recheck_host_accesses();
  callback();
  queue().set_callback_stream(std::nullopt);
}

double seconds_at(cudaEvent_t handle) {
  const Event& event = Events::get(handle);
  require(event.timed, "an event was created with cudaEventDisableTiming.", Event::error);
  if (!event.recorded) throw Failure{Event::error, "an event was never recorded."};
  require(queue().order().is_finished(*event.recorded),
          "the host has not waited for the event, so the GPU may not have reached it.\n"
          "Which call waits for an event?",
          cudaErrorNotReady);
  return event.mark.seconds;
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return api_call(__func__, [&] { create_stream(stream, cudaStreamDefault); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return api_call(__func__, [&] { create_stream(stream, flags); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int /*priority*/) {
  return api_call(__func__, [&] { create_stream(stream, flags); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return api_call(__func__, [&] {
    const StreamId id = queue().stream_of(stream);
    require(id != default_stream, "the default stream cannot be destroyed.",
            cudaErrorInvalidResourceHandle);
    queue().order().destroy(id);
    lasting<Resources>().live.erase(to_address(stream));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return api_call(__func__, [&] { wait_for_stream(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return api_call(__func__, [&] { wait_for_stream(stream); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    const StreamId id = queue().stream_of(stream);
    queue().order().stream_waits(id, Events::get(event).mark);
    queue().submit(id, {Job::bookkeeping, "wait", 0, {}});
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api_call(__func__, [&] { call_back(stream, [&] { function(data); }); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  return api_call(__func__,
                  [&] { call_back(stream, [&] { callback(stream, device_fault(), data); }); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return api_call(__func__, [&] { create_event(event, cudaEventDefault); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return api_call(__func__, [&] { create_event(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return api_call(__func__, [&] { Events::destroy(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return api_call(__func__, [&] {
    const StreamId id = queue().stream_of(stream);
    Event& recorded = Events::get(event);
    recorded.recorded = queue().submit(id, {Job::bookkeeping, "event", 0, {}});
    recorded.mark = queue().order().mark(id);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&] { wait_for_event(event); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return api_call(__func__, [&] { wait_for_event(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api_call(__func__, [&] {
    const double end_seconds = seconds_at(end);
    result_at(milliseconds) = static_cast<float>((end_seconds - seconds_at(start)) * 1e3);
  });
}
}

}  // namespace ladder::cpu_device
