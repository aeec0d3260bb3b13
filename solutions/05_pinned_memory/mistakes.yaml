# ---- Faulty ----

- name: milliseconds for seconds
  step: 1
  replace: {"milliseconds / 1000.0": milliseconds}
  error: wrong-result
  says: In which unit

- name: reading an event before it is reached
  step: 1
  replace:
    "CUDA_CHECK(cudaMemcpy(to, from, bytes, direction)); CUDA_CHECK(cudaEventRecord(stop));":
      "CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, direction));\n  CUDA_CHECK(cudaEventRecord(stop));"
    "CUDA_CHECK(cudaEventSynchronize(stop));": ""
  error: api
  at: cudaEventElapsedTime
  says: has not waited for the event

- name: timing with events that keep no time and no check
  step: 1
  replace:
    "const TimedEvent stop;": "const Event stop;"
    "CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start, stop));": "cudaEventElapsedTime(&milliseconds, start, stop);"
  error: api
  at: cudaEventElapsedTime

- name: pageable memory both times
  step: 1
  replace: {"PinnedBuffer<char>(bytes)": "std::vector<char>(bytes)"}
  error: technique
  says: not the kind that was asked for

- name: pinned memory given to cudaFree
  step: 1
  replace:
    "if (kind == HostMemory::pinned) return time_both_ways(PinnedBuffer<char>(bytes).data());": |
      if (kind == HostMemory::pinned) {
          char* pinned = nullptr;
          CUDA_CHECK(cudaMallocHost(&pinned, bytes));
          const CopyTimes times = time_both_ways(pinned);
          cudaFree(pinned);
          return times;
        }
  error: wrong-memory
  at: cudaFree(pinned)
  says: cudaFreeHost

- name: one slot shared by all streams
  step: 2
  replace: {"device.data() + chunk % slots * slot_size": "device.data()"}
  error: stream-order
  at: cudaMemcpyAsync(slot
  says: Do chunks in different streams share device memory

- name: the kernel in the wrong stream
  step: 2
  replace: {"0, stream>>>": "0, streams[0]>>>"}
  error: stream-order

- name: a last chunk of full size
  step: 2
  replace: {"std::min(slot_size, n - first)": slot_size}
  error: out-of-bounds
  at: cudaMemcpyAsync(slot

- name: one stream for everything
  step: 2
  replace: {"slots = 3": "slots = 1"}
  error: technique
  says: no copy can run while the device computes

- name: the kernel in the default stream
  step: 2
  replace: {"block_size, 0, stream>>>": "block_size>>>"}
  error: technique
  says: no copy can run while the device computes

- name: downloads only after the last kernel
  step: 2
  body: |
    const DeviceBuffer<float> all(n);
    const Stream streams[2];
    for (int64_t first = 0; first < n; first += chunk_size) {
      const int64_t count = std::min(chunk_size, n - first);
      cudaStream_t stream = streams[first / chunk_size % 2];
      cudaMemcpyAsync(all.data() + first, in + first, 4 * count, cudaMemcpyDefault, stream);
      transform_kernel<<<ceil_div(count, 256), 256, 0, stream>>>(count, all.data() + first);
    }
    for (int64_t first = 0; first < n; first += chunk_size) {
      cudaMemcpy(out + first, all.data() + first, 4 * std::min(chunk_size, n - first), cudaMemcpyDefault);
    }
  warning: technique
  says: idle during the downloads

- name: refilling a slot that is still uploading
  step: 3
  replace: {"CUDA_CHECK(cudaEventSynchronize(emptied[chunk % slots]));": ""}
  error: stream-order
  at: memcpy

- name: making the stream wait where the host must
  step: 3
  replace: {"cudaEventSynchronize(emptied[chunk % slots])": "cudaStreamWaitEvent(nullptr, emptied[chunk % slots])"}
  error: stream-order
  at: memcpy

- name: returning while uploads run
  step: 3
  replace: {"CUDA_CHECK(cudaStreamSynchronize(nullptr));": ""}
  error: stream-order
  says: before it returns

- name: waiting after every upload
  step: 3
  replace: {"cudaMemcpyAsync(device + first": "cudaMemcpy(device + first"}
  error: technique
  says: never fills one part

- name: no staging at all
  step: 3
  body: CUDA_CHECK(cudaMemcpy(device, pageable, bytes, cudaMemcpyHostToDevice));
  error: technique
  says: uploaded from `staging`

# ---- Correct, but unusual ----

- name: registered memory and the host's clock
  step: 1
  helpers: |
    #include <chrono>
  body: |
    std::vector<char> host(bytes, 7);
    if (kind == HostMemory::pinned) CUDA_CHECK(cudaHostRegister(host.data(), bytes, 0));
    const DeviceBuffer<char> device(bytes);
    const auto mean_seconds = [bytes](void* to, const void* from) {
      const auto start = std::chrono::steady_clock::now();
      for (int i = 0; i < 3; ++i) CUDA_CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault));
      CUDA_CHECK(cudaDeviceSynchronize());
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / 3;
    };
    const CopyTimes times{mean_seconds(device.data(), host.data()),
                          mean_seconds(host.data(), device.data())};
    if (kind == HostMemory::pinned) CUDA_CHECK(cudaHostUnregister(host.data()));
    return times;

- name: a stream for each stage with pitched slots
  step: 2
  body: |
    constexpr int slots = 3;
    const int64_t width = std::min(n, chunk_size);
    char* memory = nullptr;
    size_t pitch = 0;
    CUDA_CHECK(cudaMallocPitch(&memory, &pitch, width * sizeof(float), slots));
    const Stream up, work, down;
    const Event uploaded, computed, emptied[slots];
    for (int64_t first = 0, turn = 0; first < n; first += width, turn = (turn + 1) % slots) {
      const int64_t count = std::min(width, n - first);
      float* slot = reinterpret_cast<float*>(memory + turn * pitch);
      CUDA_CHECK(cudaStreamWaitEvent(up, emptied[turn], 0));
      CUDA_CHECK(cudaMemcpyAsync(slot, in + first, 4 * count, cudaMemcpyHostToDevice, up));
      CUDA_CHECK(cudaEventRecord(uploaded, up));
      CUDA_CHECK(cudaStreamWaitEvent(work, uploaded, 0));
      transform_kernel<<<ceil_div(count, 64), 64, 0, work>>>(count, slot);
      CUDA_CHECK(cudaEventRecord(computed, work));
      CUDA_CHECK(cudaStreamWaitEvent(down, computed, 0));
      CUDA_CHECK(cudaMemcpyAsync(out + first, slot, 4 * count, cudaMemcpyDeviceToHost, down));
      CUDA_CHECK(cudaEventRecord(emptied[turn], down));
    }
    while (cudaStreamQuery(down) == cudaErrorNotReady) {}
    CUDA_CHECK(cudaFree(memory));

- name: all uploads first and then all kernels
  step: 2
  body: |
    const DeviceBuffer<float> all(n);
    const std::vector<Stream> streams(8);
    const auto for_each_chunk = [&](auto work) {
      for (int64_t first = 0; first < n; first += chunk_size) {
        work(first, std::min(chunk_size, n - first), streams[first / chunk_size % 8]);
      }
    };
    for_each_chunk([&](int64_t first, int64_t count, cudaStream_t stream) {
      cudaMemcpyAsync(all.data() + first, in + first, 4 * count, cudaMemcpyDefault, stream);
    });
    for_each_chunk([&](int64_t first, int64_t count, cudaStream_t stream) {
      transform_kernel<<<ceil_div(count, 256), 256, 0, stream>>>(count, all.data() + first);
    });
    for_each_chunk([&](int64_t first, int64_t count, cudaStream_t stream) {
      cudaMemcpyAsync(out + first, all.data() + first, 4 * count, cudaMemcpyDefault, stream);
    });
    CUDA_CHECK(cudaDeviceSynchronize());

- name: two halves with a stream each and no events
  step: 3
  body: |
    const int64_t half = staging_bytes / 2;
    const Stream streams[2];
    for (int64_t first = 0; first < bytes; first += half) {
      const int side = first / half % 2;
      const int64_t count = std::min(half, bytes - first);
      CUDA_CHECK(cudaStreamSynchronize(streams[side]));
      std::copy_n(pageable + first, count, staging + side * half);
      CUDA_CHECK(cudaMemcpyAsync(device + first, staging + side * half, count,
                                 cudaMemcpyHostToDevice, streams[side]));
    }
    CUDA_CHECK(cudaDeviceSynchronize());
