#include "common/device/activity.hpp"

#include <doctest/doctest.h>

#include <array>

#include "common/cuda/buffers.hpp"
#include "common/cuda/streams.hpp"
#include "common/device/blas.hpp"
#include "common/device/memory.hpp"

namespace ladder::device {
namespace {

TEST_CASE("the peak is of what is held at once, and the grader's own memory does not count") {
  void* kept = nullptr;
  const Activity activity = watch([&] {
    const Memory<char> graders = allocate<char>(Space::device, 5000);
    const DeviceBuffer<char> outer(100);
    { const DeviceBuffer<char> first(1000); }
    { const DeviceBuffer<char> second(700); }
    CUDA_CHECK(cudaMalloc(&kept, 30));
  });
  CUDA_CHECK(cudaFree(kept));
  CHECK(activity.peak_device_bytes == 1100);
  CHECK(activity.live_device_bytes == 30);
}

TEST_CASE("copies are told apart by direction and by pinning") {
  const DeviceBuffer<unsigned> on_device(1);
  const PinnedBuffer<unsigned> pinned(1);
  const unsigned pageable = 42;
  const Activity activity = watch([&] {
    CUDA_CHECK(cudaMemcpy(on_device.data(), &pageable, 4, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(pinned.data(), on_device.data(), 4, cudaMemcpyDefault));
  });
  REQUIRE(activity.copies.size() == 2);
  CHECK(activity.copies[0].direction == Direction::upload);
  CHECK_FALSE(activity.copies[0].pinned);
  CHECK(activity.copies[1].direction == Direction::download);
  CHECK(activity.copies[1].pinned);
  CHECK(activity.copies[1].first_word == 42);
}

TEST_CASE("a dropped product is recorded and not run") {
  const Memory<double> words = allocate<double>(Space::device, 2);
  const auto square = [&](const WatchOptions& options) {
    std::array<double, 2> values = {3, 0};
    copy_bytes(words.get(), values.data(), sizeof values);
    const double one = 1;
    const Activity activity = watch(
        [&] {
          cublasDgemm(blas_handle(), CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, words.get(), 1,
                      words.get(), 1, &one, words.get() + 1, 1);
        },
        options);
    CHECK(activity.products.size() == 1);
    CHECK(activity.libraries == std::vector<std::string>{cublas_library});
    copy_bytes(values.data(), words.get(), sizeof values);
    return values[1];
  };
  CHECK(square({}) == 9);
  CHECK(square({.drop_compute = true}) == 0);
}

TEST_CASE("filling the staging area counts as overlap only while an upload may be running") {
  const DeviceBuffer<char> on_device(2);
  const PinnedBuffer<char> staging(2);
  const Stream stream;
  const auto overlaps = [&](bool fills_before_waiting) {
    const auto upload_both = [&] {
      staging.data()[0] = staging.data()[1] = 'a';
      CUDA_CHECK(cudaMemcpyAsync(on_device.data(), staging.data(), 1, cudaMemcpyDefault, stream));
      if (fills_before_waiting) staging.data()[1] = 'b';
      CUDA_CHECK(cudaStreamSynchronize(stream));
      staging.data()[1] = 'b';
      CUDA_CHECK(cudaMemcpy(on_device.data() + 1, staging.data() + 1, 1, cudaMemcpyDefault));
    };
    return watch(upload_both, {.staging = {staging.data(), 2}}).staged_during_upload;
  };
  CHECK(overlaps(true));
  CHECK_FALSE(overlaps(false));
}

}  // namespace
}  // namespace ladder::device
