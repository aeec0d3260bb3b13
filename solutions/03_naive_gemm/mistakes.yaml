# ---- Faulty ----

- name: a float sum
  step: 1
  replace: {"double sum = 0.0;": "float sum = 0.0;"}
  error: wrong-result
  says: all that a float holds

- name: = for +=
  step: 1
  replace: {"sum += a": "sum = a"}
  error: wrong-result
  says: only the last term

- name: B times A
  step: 1
  replace: {"dot(n, k, a, b, row, col)": "dot(n, k, b, a, row, col)"}
  error: wrong-result
  says: B times A

- name: B read along a row
  step: 1
  replace: {"b[i * n + col]": "b[col * k + i]"}
  error: wrong-result
  says: B was read as if it were transposed

- name: C stored by columns
  step: 2
  replace: {"c[row * n + col]": "c[col * m + row]"}
  error: wrong-result
  says: The result is transposed

- name: the stride of a square matrix
  step: 1
  replace: {"a[row * k + i]": "a[row * n + i]"}
  error: out-of-bounds
  at: "a[row * n + i]"
  says: [Square matrices passed, A is 2 x 1]

- name: rows of B that are m wide
  step: 1
  replace: {"dot(n, k, a, b, row, col)": "dot(m, k, a, b, row, col)"}
  error: wrong-result
  says: Square matrices passed

- name: rows of C that are m wide
  step: 1
  replace: {"c[row * n + col]": "c[row * m + col]"}
  error: race
  says: C is 2 x 3

- name: a NaN for every element
  step: 3
  replace: {"c[element] = dot(": "c[element] = 0.0 / 0.0 * dot("}
  error: wrong-result
  says: got NaN

- name: zeros for every element
  step: 3
  replace: {"return sum;": "return 0 * sum;"}
  error: wrong-result
  says: are all 0

- name: cuBLAS in place of the kernel
  step: 3
  helpers: |
    #include <cublas_v2.h>
  body: |
    cublasHandle_t blas;
    cublasCreate(&blas);
    const double one = 1, zero = 0;
    cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n);
    cublasDestroy(blas);
  error: technique
  says: uses cuBLAS

- name: a block size of one's own
  step: 2
  replace: {"<<<ceil_div(n, block_size), block_size>>>": "<<<ceil_div(n, 256), 256>>>"}
  error: technique
  says: block_size is

- name: the last step's kernel handed in for the first
  step: 1
  solved: [3]
  body: gemm_thread_per_element(m, n, k, a, b, c, block_size);
  error: technique
  says: a thread computes a whole row

- name: neighbouring threads a row apart
  step: 3
  replace:
    "c[element] = dot(n, k, a, b, element / n, element % n);":
      "c[element % m * n + element / m] = dot(n, k, a, b, element % m, element / m);"
  warning: uncoalesced
  at: "sum += a["

# ---- Correct, but unusual ----

- name: clearing C and adding to it in place
  step: 2
  helpers: |
    namespace {
    struct Operands {
      const double *a, *b;
      double* c;
      int64_t m, n, k;
    };

    __global__ void axpy_kernel(const Operands p) {
      const auto col = thread_index();
      for (int64_t i = p.k; col < p.n && i-- > 0;) {
        for (int64_t row = 0; row < p.m; row++) {
          double& sum = p.c[row * p.n + col];
          sum = fma(p.a[row * p.k + i], p.b[i * p.n + col], sum);
        }
      }
    }
    }  // namespace
  body: |
    CUDA_CHECK(cudaMemsetAsync(c, 0, m * n * sizeof(double)));
    axpy_kernel<<<(n - 1) / block_size + 1, block_size>>>({a, b, c, m, n, k});
    CUDA_CHECK(cudaGetLastError());

- name: a fixed grid with sizes in constant memory and a compensated sum
  step: 3
  helpers: |
    __constant__ int64_t sizes[3];

    template <typename T>
    __global__ static void kahan_kernel(const T* a, const T* b, T* c) {
      const int64_t m = sizes[0], n = sizes[1], k = sizes[2];
      for (int64_t at = thread_index(); at < m * n; at += gridDim.x * blockDim.x) {
        T sum{}, lost{};
        for (int64_t i = 0; i != k; ++i) {
          const T term = a[at / n * k + i] * b[i * n + at % n] - lost;
          const T next = sum + term;
          lost = (next - sum) - term;
          sum = next;
        }
        c[at] = sum;
      }
    }
  body: |
    const int64_t on_host[] = {m, n, k};
    CUDA_CHECK(cudaMemcpyToSymbol(sizes, on_host, sizeof on_host));
    cudaDeviceProp device;
    CUDA_CHECK(cudaGetDeviceProperties(&device, 0));
    kahan_kernel<<<2 * device.multiProcessorCount, block_size>>>(a, b, c);
    CUDA_CHECK(cudaGetLastError());
