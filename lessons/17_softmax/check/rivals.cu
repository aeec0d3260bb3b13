// cuDNN is no part of the CUDA Toolkit. So this file declares the few functions that it calls, and
// looks for them at run time.

#include <functional>
#include <memory>

#include "common/cuda/errors.hpp"
#include "common/device/optional_library.hpp"

namespace {

constexpr const char* library = "libcudnn.so.9";

constexpr int row_major = 0;     // CUDNN_TENSOR_NCHW
constexpr int of_floats = 0;     // CUDNN_DATA_FLOAT
constexpr int stable = 1;        // CUDNN_SOFTMAX_ACCURATE
constexpr int for_each_row = 0;  // CUDNN_SOFTMAX_MODE_INSTANCE

/// The arguments' types must be those of the function. Handles and descriptors are pointers.
template <typename... Arguments>
void call(const char* name, Arguments... arguments) {
  auto* const function = ladder::device::find_function<int(Arguments...)>(library, name);
  if (function == nullptr || function(arguments...) != 0) {
    throw CudaError(name, "cuDNN refused", __FILE__, __LINE__);
  }
}

std::shared_ptr<void> make(const char* create, const char* destroy) {
  void* object = nullptr;
  call(create, &object);
  return {object, ladder::device::find_function<int(void*)>(library, destroy)};
}

}  // namespace

bool has_cudnn() {
  return ladder::device::find_function<void()>(library, "cudnnSoftmaxForward") != nullptr;
}

std::function<void()> softmax_by_cudnn(int m, int n, const float* x, float* y) {
  const auto handle = make("cudnnCreate", "cudnnDestroy");
  const auto shape = make("cudnnCreateTensorDescriptor", "cudnnDestroyTensorDescriptor");
  call("cudnnSetTensor4dDescriptor", shape.get(), row_major, of_floats, m, n, 1, 1);
  return [=] {
    const float one = 1;  // y = 1 × softmax(x) + 0 × y
    const float zero = 0;
    call("cudnnSoftmaxForward", handle.get(), stable, for_each_row, &one, shape.get(), x, &zero,
         shape.get(), y);
  };
}
