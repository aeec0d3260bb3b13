// Cost should grow with the work done. Each row should therefore be about level.
#include <ctime>

#include "../support.cuh"

__global__ void touch(int* value) { *value = 1; }

/// Microseconds for each of `count` calls, and the wait for them all.
template <typename Call>
double cost_of(int count, Call call) {
  const std::clock_t start = std::clock();
  for (int i = 0; i < count; ++i) call(i);
  cudaDeviceSynchronize();
  return 1e6 * (std::clock() - start) / CLOCKS_PER_SEC / count;
}

double launch_on_buffer(int kibibytes) {
  const Array<int> buffer(kibibytes * size_t{256});
  return cost_of(4000, [&](int) { touch<<<1, 1>>>(buffer.data()); });
}

double pending_copy(int count) {
  const Array<int> buffer(count);
  int* pinned = nullptr;
  cudaMallocHost(&pinned, count * sizeof(int));
  std::memset(pinned, 0, count * sizeof(int));
  const double cost = cost_of(count, [&](int i) {
    cudaMemcpyAsync(buffer.data() + i, pinned + i, sizeof(int), cudaMemcpyHostToDevice);
  });
  cudaFreeHost(pinned);
  return cost;
}

double launch_in_own_stream(int count) {
  const Array<int> buffer(count);
  std::vector<cudaStream_t> streams(count);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  const double cost =
      cost_of(count, [&](int i) { touch<<<1, 1, 0, streams[i]>>>(buffer.data() + i); });
  for (const cudaStream_t stream : streams) cudaStreamDestroy(stream);
  return cost;
}

void print_row(const char* title, double (*cost)(int), std::initializer_list<int> sizes) {
  std::printf("%-32s", title);
  for (const int size : sizes) std::printf("  %d: %.1f", size, cost(size));
  std::printf("\n");
}

int main() {
  print_row("a launch, by KiB in its buffer", launch_on_buffer, {4, 4 << 10, 1 << 20});
  print_row("a copy, by copies pending", pending_copy, {1000, 8000, 64000});
  print_row("a launch, by streams", launch_in_own_stream, {250, 1000, 4000});
}
