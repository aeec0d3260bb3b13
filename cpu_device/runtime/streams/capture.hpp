/// @file
/// Work goes into a stream at once or, while the stream is being captured, into a graph.
#pragma once

#include <functional>
#include <memory>
#include <vector>
#include "cpu_device/runtime/streams/queue.hpp"

namespace ladder::cpu_device {

/// It must own all that it needs, since a graph may run it much later.
using Work = std::function<void(StreamId)>;

/// Each branch is what one stream was given. The stream that began the capture is branch 0.
struct Graph {
  struct Node {
    int branch;
    Work work;
    CallStack queued_at;
    std::optional<size_t> after{};  ///< A node of another branch, whose event this one waits for.
  };
  std::vector<Node> nodes;
  int branches = 1;
};

struct Capture;

/// Where an event was recorded during a capture.
struct CapturePoint {
  std::weak_ptr<Capture> capture;
  size_t node = 0;
};

// All of these throw a `Failure` for a stream that is none, or a call that a capture forbids.

void enqueue(cudaStream_t stream, Work work);

/// For a call that waits, or that cannot be captured for another reason.
StreamId uncaptured_stream(cudaStream_t stream);

/// For a call that a GPU can capture, but the CPU device cannot. It is refused by this name.
StreamId stream_for_library(cudaStream_t stream, const char* call);

/// For a call that may wait for the whole device, such as `cudaFree`.
void require_no_capture();

void begin_capture(cudaStream_t stream, cudaStreamCaptureMode mode);
Graph end_capture(cudaStream_t stream);
cudaStreamCaptureStatus capture_status(cudaStream_t stream);

/// Nothing unless the stream is being captured.
std::optional<CapturePoint> capture_event(cudaStream_t stream);

/// The stream joins that capture, if it is not part of it yet.
void capture_wait(cudaStream_t stream, const CapturePoint& point);

/// `streams` has one for each branch.
void run_graph(const Graph& graph, const std::vector<StreamId>& streams);

}  // namespace ladder::cpu_device
