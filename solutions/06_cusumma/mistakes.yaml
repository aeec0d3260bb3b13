# ---- Faulty ----

- name: the tallest strips instead of equal ones
  step: 1
  replace: {"ceil_div(m, ceil_div(m, most_rows))": "std::min(m, most_rows)"}
  error: wrong-result
  says: if they are equal

- name: panels deeper than k
  step: 1
  replace: {"std::min(k, (budget_words": "((budget_words"}
  error: wrong-result
  says: deeper than k

- name: panels with a depth of zero
  step: 1
  replace: {"/ (strip_rows + n)": "/ (strip_rows + 2 * n)"}
  error: wrong-result
  says: at least min_depth deep

- name: dividing by a strip of no rows
  step: 1
  replace: {"if (most_rows < 1) return {0, 0};": ""}
  error: crash
  at: ceil_div(m, most_rows)
  says: divides

- name: the words of a strip counted in an int
  step: 1
  replace: {"strip_rows * n)": "int(strip_rows) * int(n))"}
  error: overflow
  at: "int(strip_rows)"

- name: row-major operands in their usual order
  step: 2
  solved: [1]
  replace: {"b.data, b.stride, a.data, a.stride": "a.data, a.stride, b.data, b.stride"}
  error: wrong-result
  says: B times A

- name: asking cuBLAS to transpose both operands
  step: 2
  solved: [1]
  replace:
    "CUBLAS_OP_N, CUBLAS_OP_N, c.cols, c.rows": "CUBLAS_OP_T, CUBLAS_OP_T, c.rows, c.cols"
    "b.data, b.stride, a.data, a.stride": "a.data, a.stride, b.data, b.stride"
  error: wrong-result
  says: The result is transposed

- name: a leading dimension of rows
  step: 2
  solved: [1]
  replace: {"c.data, c.stride": "c.data, c.rows"}
  error: api
  says: ldc

- name: every panel replaces the strip
  step: 2
  solved: [1]
  replace: {"done == 0 ? 0.0 : 1.0": "0.0"}
  error: wrong-result
  says: only the last term

- name: the first panel adds to a strip that was never cleared
  step: 2
  solved: [1]
  replace: {"done == 0 ? 0.0 : 1.0": "1.0"}
  error: uninitialized

- name: a host panel given to cuBLAS
  step: 2
  solved: [1]
  replace: {"multiply_views(blas, a_panel": "multiply_views(blas, host_a"}
  error: wrong-memory

- name: a budget in bytes taken for words
  step: 2
  solved: [1]
  replace: {"partition_for(m, n, k, budget_bytes)": "partition_for(m, n, k, 8 * budget_bytes)"}
  error: technique
  says: its budget is

- name: half of a depth of one
  step: 3
  solved: [1]
  replace: {"std::clamp<int64_t>(room_depth / 2, 1, 512)": "room_depth / 2", "std::min(room_depth / depth, most_slots)": "2"}
  error: api
  says: Which division rounds down to nothing

- name: slots counted by a depth of zero
  step: 3
  solved: [1]
  replace: {"std::clamp<int64_t>(room_depth / 2, 1, 512)": "room_depth / 2"}
  error: crash
  at: room_depth / depth
  says: Which division rounds down to nothing

- name: no wait for the panels to arrive
  step: 3
  solved: [1]
  replace: {"CUDA_CHECK(cudaStreamWaitEvent(compute, filled));": ""}
  error: stream-order

- name: no wait for the slot to empty
  step: 3
  solved: [1]
  replace: {"CUDA_CHECK(cudaStreamWaitEvent(upload, emptied[slot]));": ""}
  error: stream-order

- name: the download in the upload stream
  step: 3
  solved: [1]
  replace: {"copy_view(host_strip, strip, compute)": "copy_view(host_strip, strip, upload)"}
  error: stream-order

- name: cuBLAS left in the default stream
  step: 3
  solved: [1]
  replace: {"CUBLAS_CHECK(cublasSetStream(blas, compute));": ""}
  error: technique
  says: no copy can run while the device computes

# ---- Correct, but unusual ----

- name: a search for the partition
  step: 1
  body: |
    for (int64_t strips = 1, rows = m; rows >= 1; rows = rows == 1 ? 0 : ceil_div(m, ++strips)) {
      const int64_t depth = (budget_words - rows * n) / (rows + n);
      if (depth >= min_depth) return Partition{rows, depth < k ? depth : k};
    }
    return {};

- name: cuBLAS's own copies into one allocation
  step: 2
  solved: [1]
  body: |
    const Partition cut = partition_for(m, n, k, budget_bytes);
    const DeviceBuffer<double> all(cut.strip_rows * n + cut.panel_depth * (cut.strip_rows + n));
    double* d_c = all.data();
    double* d_b = d_c + cut.strip_rows * n;
    double* d_a = d_b + cut.panel_depth * n;
    const double one = 1;
    for (int64_t top = 0; top < m; top += cut.strip_rows) {
      const int rows = std::min(cut.strip_rows, m - top);
      CUDA_CHECK(cudaMemset(d_c, 0, rows * n * sizeof(double)));
      for (int64_t end = k; end > 0; end -= cut.panel_depth) {
        const int depth = std::min(cut.panel_depth, end);
        CUBLAS_CHECK(cublasSetMatrix(depth, rows, 8, a + top * k + end - depth, k, d_a, depth));
        CUBLAS_CHECK(cublasSetVector(depth * n, 8, b + (end - depth) * n, 1, d_b, 1));
        CUBLAS_CHECK(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, rows, depth, &one, d_b, n, d_a,
                                 depth, &one, d_c, n));
      }
      CUBLAS_CHECK(cublasGetMatrix(n, rows, 8, d_c, n, c + top * n, n));
    }

- name: a stream for each slot with one event between the products
  step: 3
  solved: [1]
  body: |
    const Partition cut = partition_for(m, n, k, budget_bytes);
    const int64_t rows = cut.strip_rows, slots = cut.panel_depth > 1 ? 2 : 1;
    const int64_t depth = cut.panel_depth / slots;
    const DeviceBuffer<double> c_memory(rows * n), panels(slots * depth * (rows + n));
    const Stream streams[2];
    const Event strip_is_free;
    int64_t slot = 0;
    for (int64_t top = 0; top < m; top += rows) {
      const View host_c = View{c, m, n, n}.part(top, 0, rows, n);
      const View strip = host_c.packed_at(c_memory.data());
      for (int64_t done = 0; done < k; done += depth, slot = (slot + 1) % slots) {
        const ConstView host_a = ConstView{a, m, k, k}.part(top, done, rows, depth);
        const ConstView host_b = ConstView{b, k, n, n}.part(done, 0, depth, n);
        const View on_a = host_a.packed_at(panels.data() + slot * depth * (rows + n));
        const View on_b = host_b.packed_at(on_a.data + rows * depth);
        copy_view(on_a, host_a, streams[slot]);
        copy_view(on_b, host_b, streams[slot]);
        CUDA_CHECK(cudaStreamWaitEvent(streams[slot], strip_is_free));
        CUBLAS_CHECK(cublasSetStream(blas, streams[slot]));
        multiply_views(blas, on_a, on_b, done > 0, strip);
        if (done + depth >= k) copy_view(host_c, strip, streams[slot]);
        CUDA_CHECK(cudaEventRecord(strip_is_free, streams[slot]));
      }
    }
    CUDA_CHECK(cudaEventSynchronize(strip_is_free));
