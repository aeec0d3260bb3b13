// Textures, surfaces, arrays and 3D memory.
#include <cmath>

#include "../support.cuh"

/// Runs `fetch` in one thread.
template <typename Fetch>
__global__ void run(Fetch fetch, float* result) {
  *result = fetch();
}

template <typename Fetch>
float on_device(Fetch fetch) {
  const Array<float> result(1);
  run<<<1, 1>>>(fetch, result.data());
  return result.values()[0];
}

#define FETCHED(...) on_device([=] __device__() -> float { return __VA_ARGS__; })

/// An array whose texels are 0, 1, 2 and so on, with a texture on it.
template <typename Texel>
struct Counting {
  Counting(cudaExtent extent, unsigned flags, cudaTextureDesc reading) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
    if (extent.depth == 0) extent.depth = 1;
    std::vector<Texel> texels(extent.width * extent.height * extent.depth);
    for (size_t i = 0; i < texels.size(); ++i) texels[i] = i;
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {texels.data(), extent.width * sizeof(Texel), extent.width, extent.height};
    copy.dstArray = resource.res.array.array;
    copy.extent = extent;
    copy.kind = cudaMemcpyHostToDevice;
    EXPECT(cudaMemcpy3D(&copy) == cudaSuccess);
    EXPECT(cudaCreateTextureObject(&texture, &resource, &reading, nullptr) == cudaSuccess);
  }
  Counting(const Counting&) = delete;
  ~Counting() {
    cudaDestroyTextureObject(texture);
    cudaFreeArray(resource.res.array.array);
  }

  cudaResourceDesc resource{};
  cudaTextureObject_t texture = 0;
};

float at_edge(cudaTextureAddressMode mode, bool is_normalized, float x) {
  cudaTextureDesc reading{};
  reading.addressMode[0] = mode;
  reading.normalizedCoords = is_normalized;
  reading.borderColor[0] = 9;
  const Counting<float> array({4, 2, 0}, 0, reading);
  const cudaTextureObject_t texture = array.texture;
  return FETCHED(tex2D<float>(texture, x, 0));
}

void edges() {
  EXPECT(at_edge(cudaAddressModeWrap, true, 1.3f) == 1);
  EXPECT(at_edge(cudaAddressModeWrap, true, -0.1f) == 3);
  EXPECT(at_edge(cudaAddressModeWrap, false, 5) == 3);
  EXPECT(at_edge(cudaAddressModeMirror, true, 1.3f) == 2);
  EXPECT(at_edge(cudaAddressModeClamp, false, -7) == 0);
  EXPECT(at_edge(cudaAddressModeBorder, false, 4) == 9);
}

void filters() {
  cudaTextureDesc reading{};
  reading.filterMode = cudaFilterModeLinear;
  const Counting<float> volume({4, 4, 4}, 0, reading), layers({4, 4, 3}, cudaArrayLayered, reading);
  cudaTextureObject_t texture = volume.texture;
  EXPECT(FETCHED(tex3D<float>(texture, 1, 1, 1)) == 10.5f);
  EXPECT(FETCHED(tex3D<float>(texture, 0.8f, 0.5f, 0.5f)) == 77 / 256.0f);
  texture = layers.texture;
  EXPECT(FETCHED(tex2DLayered<float>(texture, 1.75f, 0.5f, 2)) == 33.25f);
  EXPECT(FETCHED(tex2DLayered<float>(texture, 0.5f, 0.5f, 7)) == 32);

  reading.readMode = cudaReadModeNormalizedFloat;
  const Counting<unsigned char> grey({4, 4, 0}, 0, reading);
  texture = grey.texture;
  EXPECT(std::abs(FETCHED(tex2D<float>(texture, 2, 1.5f)) - 5.5f / 255) < 1e-4f);
}

void cube() {
  const Counting<int> faces({2, 2, 6}, cudaArrayCubemap, {.normalizedCoords = 1});
  const cudaTextureObject_t texture = faces.texture;
  EXPECT(FETCHED(texCubemap<int>(texture, 2, 1, -1)) == 1);
  EXPECT(FETCHED(texCubemap<int>(texture, -1, -2, -1)) == 14);
  EXPECT(FETCHED(texCubemap<int>(texture, -1, -1, -2)) == 23);
}

void linear_memory() {
  const Array<short2> pairs(3, {5, -6});
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {pairs.data(), cudaCreateChannelDesc<short2>(), 3 * sizeof(short2)};
  const cudaTextureDesc reading{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &reading, nullptr);
  EXPECT(FETCHED(tex1Dfetch<short2>(texture, 2).y) == -6);
  EXPECT(FETCHED(tex1Dfetch<short2>(texture, 3).x) == 0);
  cudaDestroyTextureObject(texture);
}

void surfaces() {
  const Counting<float> array({4, 2, 0}, cudaArraySurfaceLoadStore, {});
  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &array.resource);
  EXPECT(FETCHED(surf2Dread<float>(surface, 8, 1)) == 6);
  EXPECT(FETCHED(surf2Dread<float>(surface, 16, 1, cudaBoundaryModeClamp)) == 7);
  EXPECT(FETCHED(surf2Dread<float>(surface, 16, 1, cudaBoundaryModeZero)) == 0);
  FETCHED(surf2Dwrite(-1.0f, surface, 4, 1), 0);
  float row[2] = {};
  cudaMemcpy2DFromArray(row, sizeof row, array.resource.res.array.array, 4, 1, sizeof row, 1,
                        cudaMemcpyDeviceToHost);
  EXPECT(row[0] == -1 && row[1] == 6);
  cudaDestroySurfaceObject(surface);
}

void volumes() {
  char letters[] = "abcdefghijkl";
  cudaMemcpy3DParms copy{};
  copy.extent = {3, 2, 2};
  cudaMalloc3D(&copy.dstPtr, copy.extent);
  copy.srcPtr = {letters, 3, 3, 2};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  const cudaPitchedPtr rows = copy.dstPtr;
  EXPECT(FETCHED(static_cast<char*>(rows.ptr)[3 * rows.pitch + 1]) == 'k');
  cudaFree(rows.ptr);
}

int main() {
  edges();
  filters();
  cube();
  linear_memory();
  surfaces();
  volumes();
}
