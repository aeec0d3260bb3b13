// Graphs, made by capturing streams.

#include <span>
#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/api/handles.hpp"
#include "cpu_device/runtime/streams/capture.hpp"

namespace ladder::cpu_device {
namespace {

struct CapturedGraph {
  using Handle = cudaGraph_t;
  static constexpr const char* noun = "graph";
  static constexpr cudaError_t error = cudaErrorInvalidValue;

  Graph graph;
};

struct ReadyGraph {
  using Handle = cudaGraphExec_t;
  static constexpr const char* noun = "executable graph";
  static constexpr cudaError_t error = cudaErrorInvalidValue;

  Graph graph;
};

/// Its other branches get streams for as long as they run.
void launch_graph(const Graph& graph, StreamId stream) {
  std::vector<StreamId> streams = {stream};
  while (std::ssize(streams) < graph.branches)
    streams.push_back(queue().order().create(/*blocking=*/false));
  run_graph(graph, streams);
  for (const StreamId own : std::span(streams).subspan(1)) queue().order().destroy(own);
}

}  // namespace

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return api_call(__func__, [&] { begin_capture(stream, mode); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return api_call(__func__, [&] {
    result_at(graph) = nullptr;
    *graph = Handles<CapturedGraph>::create({end_capture(stream)});
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return api_call(__func__, [&] { result_at(status) = capture_status(stream); });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* ready, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  return api_call(__func__, [&] {
    result_at(ready) = Handles<ReadyGraph>::create({Handles<CapturedGraph>::get(graph).graph});
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* ready, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(ready, graph, flags);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t ready, cudaStream_t /*stream*/) {
  return api_call(__func__, [&] { Handles<ReadyGraph>::get(ready); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t ready, cudaStream_t stream) {
  return api_call(__func__, [&] {
    launch_graph(Handles<ReadyGraph>::get(ready).graph,
                 stream_for_library(stream, "cudaGraphLaunch"));
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t ready) {
  return api_call(__func__, [&] { Handles<ReadyGraph>::destroy(ready); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return api_call(__func__, [&] { Handles<CapturedGraph>::destroy(graph); });
}
}

}  // namespace ladder::cpu_device
