# ---- Faulty ----

- name: every column block taken from B's left edge
  step: 1
  replace: {"part(done, left,": "part(done, 0,"}
  error: wrong-result

- name: a spare buffer beyond the budget
  step: 1
  replace: {"const DeviceMemory memory(plan);": "const DeviceMemory memory(plan), spare(plan);"}
  error: technique
  says: its budget is

- name: device memory that outlives the call
  step: 1
  replace: {"const DeviceMemory memory(plan);": "const DeviceMemory& memory = *new DeviceMemory(plan);"}
  error: leak

- name: a sixteenth of the budget
  step: 1
  replace: {"simple_plan(m, n, k, budget_bytes)": "simple_plan(m, n, k, std::max<int64_t>(1024, budget_bytes / 16))"}
  warning: technique
  says: The step uploads

- name: one memcpy for the whole block
  step: 2
  body: std::memcpy(to, from, rows * cols * sizeof(double));
  error: wrong-result

- name: words where bytes are meant
  step: 2
  body: |
    for (int64_t row = 0; row < rows; ++row) {
      std::memcpy(to + row * to_stride, from + row * from_stride, cols);
    }
  error: wrong-result
  says: where it should count bytes

- name: a strip sent home before its last product
  step: 3
  solved: [2]
  replace: {"wait_for(link_.download_stream(), compute_);": ""}
  error: stream-order

- name: a strip started in a buffer that is still downloading
  step: 3
  solved: [2]
  replace: {"wait_for(compute_, link_.download_stream());": ""}
  error: stream-order

- name: an event recorded before the whole download is queued
  step: 3
  solved: [2]
  replace: {"link_.queue_downloads(); wait_for(compute_": "wait_for(compute_"}
  error: stream-order
  says: in many pieces

- name: downloads that are never hurried into their stream
  step: 3
  solved: [2]
  replace:
    "link_.queue_downloads(); wait_for(compute_": "wait_for(compute_"
    "link_.queue_downloads();": ""
  error: wrong-result
  says: in many pieces

- name: a wait for each download
  step: 3
  solved: [2]
  replace: {"link_.download(host, strip);": "link_.download(host, strip); link_.finish();"}
  warning: technique
  says: idle during the downloads

- name: no wait for the last strip
  step: 3
  solved: [2]
  replace: {"link_.finish();": ""}
  error: wrong-result
  says: The output was never written

- name: a slot of A refilled too early when everything fits
  step: 3
  solved: [2]
  replace: {"pipeline.next_slot(plan.slots) * plan.slot_words": "0"}
  error: stream-order

- name: the blocking schedule handed in again
  step: 3
  solved: [1]
  body: multiply_by_blocks(blas, m, n, k, a, b, c, budget_bytes);
  error: technique
  says: by way of `staging`

# ---- Correct, but unusual ----

- name: packing with std::thread
  step: 2
  solved: [3]
  helpers: |
    #include <atomic>
    #include <thread>
    #include <vector>
  body: |
    std::atomic<int64_t> next_row{0};
    const auto work = [&] {
      for (int64_t row; (row = next_row++) < rows;) {
        std::copy_n(from + row * from_stride, cols, to + row * to_stride);
      }
    };
    std::vector<std::thread> helpers;
    for (int i = 0; i < (rows * cols > 500 ? 2 : 0); ++i) helpers.emplace_back(work);
    work();
    for (std::thread& helper : helpers) helper.join();

- name: strips that start together
  step: 3
  solved: [2]
  replace: {"std::min(download_ticks, panels / live_strips)": "0 * download_ticks"}

- name: square blocks of one's own with synchronous 2D copies
  step: 1
  body: |
    const int64_t words = budget_bytes / 8;
    const int64_t side = sqrt(0.8 * words), depth = (words - side * side) / (2 * side);
    const DeviceBuffer<double> d_c(side * side), d_a(side * depth), d_b(side * depth);
    for (int64_t i = 0; i < m; i += side) {
      for (int64_t j = 0; j < n; j += side) {
        const int64_t rows = std::min(side, m - i), cols = std::min(side, n - j);
        for (int64_t p = 0; p < k; p += depth) {
          const int64_t terms = std::min(depth, k - p);
          CUDA_CHECK(cudaMemcpy2D(d_a.data(), 8 * depth, a + i * k + p, 8 * k, 8 * terms, rows,
                                  cudaMemcpyHostToDevice));
          CUDA_CHECK(cudaMemcpy2D(d_b.data(), 8 * side, b + p * n + j, 8 * n, 8 * cols, terms,
                                  cudaMemcpyHostToDevice));
          accumulate(blas, {d_a.data(), rows, terms, depth}, {d_b.data(), terms, cols, side}, p == 0,
                     {d_c.data(), rows, cols, side});
        }
        CUDA_CHECK(cudaMemcpy2D(c + i * n + j, 8 * n, d_c.data(), 8 * side, 8 * cols, rows,
                                cudaMemcpyDeviceToHost));
      }
    }
