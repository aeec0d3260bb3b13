// Four chunks go up, through a kernel and down again, on as many streams as the argument says.
#include "../support.cuh"
#include "common/cuda/buffers.hpp"
#include "common/cuda/streams.hpp"

constexpr int chunk = 1 << 20;  // A smaller copy is over before the host can queue the next.

__global__ void four_flops(float* values) {
  values[threadIdx.x] = fmaf(values[threadIdx.x], 2, 1) * 3 + threadIdx.x;
}

int main(int /*argc*/, char** argv) {
  const int stream_count = std::atoi(argv[1]);
  PinnedBuffer<float> host(4 * chunk);
  DeviceBuffer<float> device(4 * chunk);
  Stream streams[4];
  for (int i = 0; i < 4; ++i) {
    const Stream& stream = streams[i % stream_count];
    float* const on_host = host.data() + i * chunk;
    float* const on_device = device.data() + i * chunk;
    cudaMemcpyAsync(on_device, on_host, chunk * sizeof(float), cudaMemcpyHostToDevice, stream);
    four_flops<<<1, 256, 0, stream>>>(on_device);
    cudaMemcpyAsync(on_host, on_device, chunk * sizeof(float), cudaMemcpyDeviceToHost, stream);
  }
}
