#include "cpu_device/runtime/api/textures.hpp"

#include "cpu_device/runtime/api/arrays.hpp"
#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/api/handles.hpp"
#include "cpu_device/runtime/api/operands.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"

namespace ladder::cpu_device {
namespace {

using Edge = engine::Texture::Edge;

struct TextureObject : engine::Texture {
  using Handle = void*;
  static constexpr const char* noun = "texture or surface object";
  static constexpr cudaError_t error = cudaErrorInvalidValue;
};

engine::Texture texels_behind(const cudaResourceDesc* resource) {
  require(resource != nullptr, "it was given no resource.");
  if (resource->resType == cudaResourceTypeArray) return texels_of(resource->res.array.array);
  if (resource->resType == cudaResourceTypePitch2D) {
    const auto& rows = resource->res.pitch2D;
    require(rows.pitchInBytes % 32 == 0,
            "the pitch is no multiple of 32 bytes. cudaMallocPitch gives one.");
    return texels_in({rows.devPtr, rows.pitchInBytes, 0, 0}, {rows.width, rows.height, 0},
                     rows.desc);
  }
  require(resource->resType == cudaResourceTypeLinear, "that is no type of resource.");
  const auto& line = resource->res.linear;
  resolve({to_address(line.devPtr), line.sizeInBytes}, Side::device, "the resource");
  engine::Texture texels = texels_in({line.devPtr, 0, 0, 0}, {}, line.desc);
  texels.extents[0] = static_cast<engine::s64>(line.sizeInBytes / texels.strides[0]);
  return texels;
}

engine::Texture texture_of(const cudaResourceDesc* resource, const cudaTextureDesc& reading) {
  engine::Texture texture = texels_behind(resource);
  const bool is_line = resource->resType == cudaResourceTypeLinear;
  texture.has_unit_coordinates = reading.normalizedCoords != 0 && !is_line;
  texture.has_unit_values = reading.readMode == cudaReadModeNormalizedFloat;
  texture.is_filtered = reading.filterMode == cudaFilterModeLinear && !is_line;
  require(!texture.is_filtered || texture.has_unit_values || texture.channel.is_float(),
          "only what is read as a float can be filtered.", cudaErrorInvalidFilterSetting);
  for (int axis = 0; axis < 3; ++axis) {
    const auto edge = is_line ? Edge::border : static_cast<Edge>(reading.addressMode[axis]);
    texture.edges[axis] = texture.has_unit_coordinates || edge == Edge::border ? edge : Edge::clamp;
  }
  if (!is_line) std::copy_n(reading.borderColor, texture.border.size(), texture.border.begin());
  return texture;
}

}  // namespace

const engine::Texture* find_texture(engine::u64 handle) {
  const auto found = Handles<TextureObject>::all().find(handle);
  return found == Handles<TextureObject>::all().end() ? nullptr : &found->second;
}

extern "C" {

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* reading,
                                    const cudaResourceViewDesc* view) {
  return api_call(__func__, [&] {
    if (view != nullptr) refuse_feature("a view of a texture (cudaResourceViewDesc)");
    require(reading != nullptr, "it was given no cudaTextureDesc.");
    result_at(object) =
        to_address(Handles<TextureObject>::create({texture_of(resource, *reading)}));
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return api_call(__func__, [&] {
    require(resource != nullptr && resource->resType == cudaResourceTypeArray,
            "a surface needs an array.");
    result_at(object) = to_address(Handles<TextureObject>::create({texels_behind(resource)}));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return api_call(__func__, [&] {
    if (object != 0) Handles<TextureObject>::destroy(to_pointer(object));
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
  return cudaDestroyTextureObject(object);
}
}

}  // namespace ladder::cpu_device
