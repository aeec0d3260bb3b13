// Arrays and 3D memory.

#include "cpu_device/runtime/api/arrays.hpp"

#include <map>

#include "cpu_device/runtime/api/allocation.hpp"
#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/api/copies.hpp"
#include "cpu_device/runtime/lasting.hpp"

namespace ladder::cpu_device {
namespace {

/// By their handles, which are the addresses of their memory.
std::map<cudaArray_const_t, engine::Texture>& arrays() {
  return lasting<std::map<cudaArray_const_t, engine::Texture>>();
}

void allocate_array(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent) {
  require(format != nullptr && extent.width > 0, "an array needs a format and a width.");
  engine::Texture texels = texels_in({}, extent, *format);
  texels.strides[1] = texels.strides[0] * texels.extents[0];
  texels.strides[2] = texels.strides[1] * texels.extents[1];
  Buffer& buffer = *allocate(reinterpret_cast<void**>(array), Space::device,
                             texels.strides[2] * texels.extents[2]);
  texels.address = buffer.start;
  arrays()[*array] = texels;
}

/// One side of a copy, with x in bytes.
struct Corner {
  char* start;
  size_t pitch;
  size_t slice_bytes;
};

Corner corner_of(const cudaPitchedPtr& rows, cudaPos at) {
  const size_t slice_bytes = rows.pitch * rows.ysize;
  return {static_cast<char*>(rows.ptr) + at.z * slice_bytes + at.y * rows.pitch + at.x, rows.pitch,
          slice_bytes};
}

Corner corner_of(cudaArray_const_t array, cudaPos at, cudaExtent size) {
  const engine::Texture& texels = texels_of(array);
  const auto rows = static_cast<size_t>(texels.extents[1]);
  require(at.x + size.width <= texels.strides[1] && at.y + size.height <= rows &&
              at.z + size.depth <= static_cast<size_t>(texels.extents[2]),
          "the copy does not fit in the array.");
  return corner_of({to_pointer(texels.address), texels.strides[1], 0, rows}, at);
}

void copy_volume(const cudaMemcpy3DParms* asked, std::optional<cudaStream_t> stream) {
  require(asked != nullptr, "it was given no parameters.");
  // An array's x is in texels, and with an array, so is the width.
  const auto texel_bytes = [](cudaArray_const_t array) {
    return array == nullptr ? 1 : texels_of(array).strides[0];
  };
  cudaExtent size = asked->extent;
  size.width *= std::max(texel_bytes(asked->dstArray), texel_bytes(asked->srcArray));
  const auto side = [&](cudaArray_const_t array, const cudaPitchedPtr& rows, cudaPos at) {
    at.x *= texel_bytes(array);
    return array == nullptr ? corner_of(rows, at) : corner_of(array, at, size);
  };
  const Corner to = side(asked->dstArray, asked->dstPtr, asked->dstPos);
  const Corner from = side(asked->srcArray, asked->srcPtr, asked->srcPos);
  for (size_t z = 0; z < size.depth; ++z) {
    run_copy({to.start + z * to.slice_bytes, to.pitch, from.start + z * from.slice_bytes,
              from.pitch, size.width, size.height, asked->kind},
             stream);
  }
}

/// For the copies that take an array's rows as one run of bytes.
char* byte_in(cudaArray_const_t array, size_t x, size_t y) {
  return corner_of(array, {x, y, 0}, {}).start;
}

}  // namespace

engine::Texture texels_in(const cudaPitchedPtr& rows, cudaExtent extent,
                          const cudaChannelFormatDesc& format) {
  const auto bits = static_cast<unsigned>(format.x + format.y + format.z + format.w);
  require(format.f <= cudaChannelFormatKindFloat &&
              (format.x == 8 || format.x == 16 || format.x == 32) && std::has_single_bit(bits) &&
              bits <= 128,
          "a texel has one, two or four channels of 8, 16 or 32 bits.",
          cudaErrorInvalidChannelDescriptor);
  constexpr ptx::Family families[] = {ptx::Family::signed_int, ptx::Family::unsigned_int,
                                      ptx::Family::ieee};
  const auto counted = [](size_t count) {
    return std::max<engine::s64>(static_cast<engine::s64>(count), 1);
  };
  return {.address = to_address(rows.ptr),
          .extents = {counted(extent.width), counted(extent.height), counted(extent.depth)},
          .strides = {bits / 8, rows.pitch, 0},
          .channel = {families[format.f], format.x}};
}

const engine::Texture& texels_of(cudaArray_const_t array) {
  require(arrays().contains(array), "its array was never allocated, or has been freed.",
          cudaErrorInvalidResourceHandle);
  return arrays().at(array);
}

extern "C" {

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned /*flags*/) {
  return api_call(__func__, [&] { allocate_array(array, format, {width, height, 0}); });
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned /*flags*/) {
  return api_call(__func__, [&] { allocate_array(array, format, extent); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* rows, cudaExtent extent) {
  return api_call(__func__, [&] {
    result_at(rows) = {nullptr, 0, extent.width, extent.height};
    rows->pitch = allocate_rows(&rows->ptr, extent.width, extent.height * extent.depth);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api_call(__func__, [&] {
    free_buffer(array, /*pinned=*/false);
    arrays().erase(array);
  });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* asked) {
  return api_call(__func__, [&] { copy_volume(asked, std::nullopt); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* asked, cudaStream_t stream) {
  return api_call(__func__, [&] { copy_volume(asked, stream); });
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t array, size_t x, size_t y, const void* from,
                                size_t pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return api_call(__func__, [&] {
    const Corner to = corner_of(array, {x, y, 0}, {row_bytes, rows, 1});
    run_copy({to.start, to.pitch, from, pitch, row_bytes, rows, kind}, std::nullopt);
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t array, size_t x,
                                  size_t y, size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return api_call(__func__, [&] {
    const Corner from = corner_of(array, {x, y, 0}, {row_bytes, rows, 1});
    run_copy({to, pitch, from.start, from.pitch, row_bytes, rows, kind}, std::nullopt);
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t array, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return api_call(__func__, [&] {
    run_copy({byte_in(array, x, y), bytes, from, bytes, bytes, 1, kind}, std::nullopt);
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t array, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return api_call(__func__, [&] {
    run_copy({to, bytes, byte_in(array, x, y), bytes, bytes, 1, kind}, std::nullopt);
  });
}
}

}  // namespace ladder::cpu_device
