// Streams and events.

#include <optional>

#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/api/handles.hpp"
#include "cpu_device/runtime/estimates/estimator.hpp"
#include "cpu_device/runtime/hooks/thread_hooks.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/streams/capture.hpp"
#include "cpu_device/runtime/streams/queue.hpp"
#include "cpu_device/runtime/streams/timing.hpp"

namespace ladder::cpu_device {
namespace {

struct Event {
  using Handle = cudaEvent_t;
  static constexpr const char* noun = "event";
  static constexpr cudaError_t error = cudaErrorInvalidResourceHandle;

  bool timed = true;
  std::optional<Ticket> recorded;
  Mark mark;  ///< Empty until it is recorded, so that waiting for it waits for nothing.
  std::optional<CapturePoint> captured{};
};

using Events = Handles<Event>;

void create_stream(cudaStream_t* stream, unsigned flags) {
  require(flags <= cudaStreamNonBlocking, "those are no flags for a stream.");
  result_at(stream) =
      Queue::handle_of(queue().order().create(/*blocking=*/flags == cudaStreamDefault));
  lasting<Resources>().live[to_address(*stream)] = {"stream", CallStack::capture()};
}

void create_event(cudaEvent_t* event, unsigned flags) {
  require(flags < 2 * cudaEventInterprocess, "those are no flags for an event.");
  result_at(event) = Events::create({(flags & cudaEventDisableTiming) == 0, std::nullopt, {}});
}

const Mark& mark_of(cudaEvent_t handle) {
  const Event& event = Events::get(handle);
  require(!event.captured, "the event was recorded during a capture, which runs nothing.",
          cudaErrorCapturedEvent);
  return event.mark;
}

/// A query is no wait, so the first few find the work unfinished, as they may on a GPU. A program
/// that keeps asking is waiting, and then learns that the work is done.
template <typename Find>
cudaError_t query(const char* call, Find find_mark) {
  constexpr int unanswered_queries = 2;
  bool is_ready = false;
  const cudaError_t status = api_call(call, [&] {
    const Mark& mark = find_mark();
    auto& queries = lasting<std::map<std::map<StreamId, std::int64_t>, int>>();
    is_ready =
        queue().order().is_finished(mark) || ++queries[mark.last_numbers] > unanswered_queries;
    if (!is_ready) return;
    queries.erase(mark.last_numbers);
    queue().host_waits(mark);
  });
  return status == cudaSuccess && !is_ready ? cudaErrorNotReady : status;
}

void call_back(cudaStream_t stream, const std::function<void()>& callback) {
  enqueue(stream, [callback](StreamId id) {
    queue().submit(id, {Job::bookkeeping, "callback", 0, {}});
    queue().set_callback_stream(id);
    recheck_host_accesses();
    has_signalled = false;
    callback();
    queue().set_callback_stream(std::nullopt);
    // Who gets the signal is not followed, so the whole host is taken to.
    if (has_signalled) queue().host_waits_for(id);
  });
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

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return api_call(__func__, [&] {
    result_at(flags) = queue().order().is_blocking(queue().stream_of(stream))
                           ? cudaStreamDefault
                           : cudaStreamNonBlocking;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return api_call(__func__, [&] {
    queue().stream_of(stream);
    result_at(priority) = 0;
  });
}

/// Its attributes only tune a GPU.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID /*attribute*/,
                                   const cudaStreamAttrValue* /*value*/) {
  return api_call(__func__, [&] { queue().stream_of(stream); });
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
  return api_call(__func__, [&] { queue().host_waits_for(uncaptured_stream(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return query(__func__, [&]() -> const Mark& {
    return queue().order().mark_for_wait(uncaptured_stream(stream));
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return api_call(__func__, [&] {
    const Event& awaited = Events::get(event);
    if (awaited.captured) return capture_wait(stream, *awaited.captured);
    if (!awaited.recorded && capture_status(stream) != cudaStreamCaptureStatusNone) return;
    const StreamId id = uncaptured_stream(stream);
    queue().order().stream_waits(id, awaited.mark);
    queue().submit(id, {Job::bookkeeping, "wait", 0, {}});
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return api_call(__func__, [&] { call_back(stream, [=] { function(data); }); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned /*flags*/) {
  return api_call(__func__,
                  [&] { call_back(stream, [=] { callback(stream, device_fault(), data); }); });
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
    Event& recorded = Events::get(event);
    recorded.captured = capture_event(stream);
    if (recorded.captured) return;
    if (recorded.timed) timing().note_timed_event();
    if (recorded.timed) estimator().note_timed_event();
    const StreamId id = queue().stream_of(stream);
    recorded.recorded = queue().submit(id, {Job::bookkeeping, "event", 0, {}});
    recorded.mark = queue().order().mark(id);
  });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return api_call(__func__, [&] { queue().host_waits(mark_of(event)); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return query(__func__, [&]() -> const Mark& { return mark_of(event); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return api_call(__func__, [&] {
    estimator().explain_event_times();
    const double end_seconds = seconds_at(end);
    result_at(milliseconds) = static_cast<float>((end_seconds - seconds_at(start)) * 1e3);
  });
}
}

}  // namespace ladder::cpu_device
