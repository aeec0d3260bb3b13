/// @file
/// NVTX's marks and ranges, which do nothing without a profiler. NVIDIA's compiler alone lacks the
/// header, so this has its usual calls.
#pragma once

#if __has_include_next(<nvtx3/nvToolsExt.h>)
#include_next <nvtx3/nvToolsExt.h>
#else

#include <cstdint>

using nvtxRangeId_t = std::uint64_t;

enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };

struct nvtxEventAttributes_t {
  std::uint16_t version;
  std::uint16_t size;
  std::uint32_t category;
  std::int32_t colorType;
  std::uint32_t color;
  std::int32_t messageType;
  union {
    const char* ascii;
  } message;
};

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE static_cast<std::uint16_t>(sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

inline void nvtxMarkA(const char* /*message*/) {}
inline void nvtxMarkEx(const nvtxEventAttributes_t* /*event*/) {}
inline int nvtxRangePushA(const char* /*message*/) { return NVTX_NO_PUSH_POP_TRACKING; }
inline int nvtxRangePushEx(const nvtxEventAttributes_t* /*event*/) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
inline int nvtxRangePop() { return NVTX_NO_PUSH_POP_TRACKING; }
inline nvtxRangeId_t nvtxRangeStartA(const char* /*message*/) { return 0; }
inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* /*event*/) { return 0; }
inline void nvtxRangeEnd(nvtxRangeId_t /*range*/) {}
inline void nvtxNameOsThreadA(std::uint32_t /*thread*/, const char* /*name*/) {}

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameOsThread nvtxNameOsThreadA

#endif
