#include "cpu_device/runtime/streams/capture.hpp"

#include <fmt/core.h>
#include <thread>
#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {

struct Capture {
  Graph graph;
  std::map<StreamId, int> branches;
  cudaStreamCaptureMode mode{};
  std::thread::id host_thread;
  CallStack begun_at;
  bool is_broken = false;
};

namespace {

using Captures = std::map<StreamId, std::shared_ptr<Capture>>;

[[noreturn]] void break_capture(Capture& capture, cudaError_t error, const char* reason) {
  capture.is_broken = true;
  throw Failure{
      error, fmt::format("the capture that began at {} is still going on, and {}\nThe whole "
                         "capture is lost. Can this "
                         "come before it, or go into the captured stream as an asynchronous call?",
                         capture.begun_at.place().text(), reason)};
}

/// Null if the stream is not being captured.
std::shared_ptr<Capture> capture_of(StreamId stream) {
  auto& captures = lasting<Captures>();
  if (const auto found = captures.find(stream); found != captures.end()) return found->second;
  for (const auto& [other, capture] : captures) {
    if (stream == default_stream && queue().order().is_blocking(other))
      break_capture(*capture, cudaErrorStreamCaptureImplicit,
                    "the default stream would have to wait for it.");
  }
  return nullptr;
}

void add_node(Capture& capture, StreamId stream, Work work,
              std::optional<size_t> after = std::nullopt) {
  require(!capture.is_broken, "an earlier call has broken the capture.",
          cudaErrorStreamCaptureInvalidated);
  capture.graph.nodes.push_back(
      {capture.branches.at(stream), std::move(work), CallStack::capture(), after});
}

void keep_order(StreamId stream) { queue().submit(stream, {Job::bookkeeping, "event", 0, {}}); }

/// Whether the end of branch 0 follows the end of every other.
bool is_joined(const Graph& graph) {
  std::vector<bool> is_reached(graph.branches);
  std::vector<bool> is_awaited(graph.nodes.size());
  is_reached[0] = true;
  for (size_t number = graph.nodes.size(); number-- > 0;) {
    const Graph::Node& node = graph.nodes[number];
    if (is_awaited[number]) is_reached[node.branch] = true;
    if (!is_reached[node.branch]) return false;
    if (node.after) is_awaited[*node.after] = true;
  }
  return true;
}

}  // namespace

void enqueue(cudaStream_t stream, Work work) {
  const StreamId id = queue().stream_of(stream);
  if (const auto capture = capture_of(id)) return add_node(*capture, id, std::move(work));
  work(id);
}

StreamId uncaptured_stream(cudaStream_t stream) {
  const StreamId id = queue().stream_of(stream);
  if (const auto capture = capture_of(id))
    break_capture(*capture, cudaErrorStreamCaptureUnsupported,
                  "captured work does not run, so nothing can wait for it.");
  return id;
}

StreamId stream_for_library(cudaStream_t stream, const char* call) {
  const StreamId id = queue().stream_of(stream);
  if (capture_of(id)) refuse_feature(fmt::format("{} in a graph", call));
  return id;
}

void require_no_capture() {
  for (const auto& [stream, capture] : lasting<Captures>()) {
    const bool is_own = capture->host_thread == std::this_thread::get_id();
    if (capture->mode == cudaStreamCaptureModeGlobal ||
        (is_own && capture->mode == cudaStreamCaptureModeThreadLocal))
      break_capture(*capture, cudaErrorStreamCaptureUnsupported,
                    "this call may wait for the device.");
  }
}

void begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  const StreamId id = queue().stream_of(stream);
  require(id != default_stream, "the default stream cannot be captured. Create one.",
          cudaErrorStreamCaptureUnsupported);
  require(!capture_of(id), "the stream is being captured already.", cudaErrorIllegalState);
  lasting<Captures>()[id] = std::make_shared<Capture>(
      Capture{{}, {{id, 0}}, mode, std::this_thread::get_id(), CallStack::capture()});
}

Graph end_capture(cudaStream_t stream) {
  const StreamId id = queue().stream_of(stream);
  const std::shared_ptr<Capture> capture = capture_of(id);
  require(capture != nullptr, "the stream is not being captured.", cudaErrorIllegalState);
  require(capture->branches.at(id) == 0, "the capture began in another stream.",
          cudaErrorStreamCaptureUnmatched);
  for (const auto& [member, branch] : capture->branches) lasting<Captures>().erase(member);
  require(!capture->is_broken, "an earlier call has broken the capture.",
          cudaErrorStreamCaptureInvalidated);
  require(
      is_joined(capture->graph),
      "another stream has joined the capture, and this one does not wait for the end of its work.\n"
      "Which event should it wait for first?",
      cudaErrorStreamCaptureUnjoined);
  return std::move(capture->graph);
}

cudaStreamCaptureStatus capture_status(cudaStream_t stream) {
  const auto found = lasting<Captures>().find(queue().stream_of(stream));
  if (found == lasting<Captures>().end()) return cudaStreamCaptureStatusNone;
  return found->second->is_broken ? cudaStreamCaptureStatusInvalidated
                                  : cudaStreamCaptureStatusActive;
}

std::optional<CapturePoint> capture_event(cudaStream_t stream) {
  const StreamId id = queue().stream_of(stream);
  const std::shared_ptr<Capture> capture = capture_of(id);
  if (!capture) return std::nullopt;
  add_node(*capture, id, keep_order);
  return CapturePoint{capture, capture->graph.nodes.size() - 1};
}

void capture_wait(cudaStream_t stream, const CapturePoint& point) {
  const StreamId id = queue().stream_of(stream);
  const std::shared_ptr<Capture> capture = point.capture.lock();
  require(capture != nullptr, "its event was last recorded in a capture that has ended.");
  const std::shared_ptr<Capture> own = capture_of(id);
  require(id != default_stream && (!own || own == capture),
          "this stream cannot join the event's capture.", cudaErrorStreamCaptureIsolation);
  if (!own) capture->branches[id] = capture->graph.branches++;
  lasting<Captures>()[id] = capture;
  add_node(*capture, id, keep_order, point.node);
}

void run_graph(const Graph& graph, const std::vector<StreamId>& streams) {
  std::vector<Mark> marks;
  for (const Graph::Node& node : graph.nodes) {
    const CalledFrom origin(node.queued_at);
    const StreamId stream = streams[node.branch];
    if (node.after) queue().order().stream_waits(stream, marks[*node.after]);
    node.work(stream);
    marks.push_back(queue().order().mark(stream));
  }
}

}  // namespace ladder::cpu_device
