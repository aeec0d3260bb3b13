// What a GPU's runtime calls each error, since programs print and compare these texts.

#include "cpu_device/runtime/reporting/failures.hpp"

namespace ladder::cpu_device {
namespace {

struct ErrorText {
  cudaError_t error;
  const char* name;
  const char* meaning;
};

#define LADDER_ERROR(error, meaning) \
  { error, #error, meaning }

constexpr ErrorText error_texts[] = {
    LADDER_ERROR(cudaSuccess, "no error"),
    LADDER_ERROR(cudaErrorInvalidValue, "invalid argument"),
    LADDER_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    LADDER_ERROR(cudaErrorInitializationError, "initialization error"),
    LADDER_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    LADDER_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    LADDER_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    LADDER_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    LADDER_ERROR(cudaErrorInvalidTexture, "invalid texture reference"),
    LADDER_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    LADDER_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    LADDER_ERROR(cudaErrorInsufficientDriver,
                 "CUDA driver version is insufficient for CUDA runtime version"),
    LADDER_ERROR(cudaErrorMissingConfiguration, "__global__ function call is not configured"),
    LADDER_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    LADDER_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    LADDER_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    LADDER_ERROR(cudaErrorNoKernelImageForDevice,
                 "no kernel image is available for execution on the device"),
    LADDER_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    LADDER_ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    LADDER_ERROR(cudaErrorNotReady, "device not ready"),
    LADDER_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    LADDER_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    LADDER_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    LADDER_ERROR(cudaErrorAssert, "device-side assert triggered"),
    LADDER_ERROR(cudaErrorHostMemoryAlreadyRegistered,
                 "part or all of the requested memory range is already mapped"),
    LADDER_ERROR(cudaErrorHostMemoryNotRegistered,
                 "pointer does not correspond to a registered memory region"),
    LADDER_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    LADDER_ERROR(cudaErrorInvalidAddressSpace,
                 "operation not supported on global/shared address space"),
    LADDER_ERROR(cudaErrorInvalidPc, "invalid program counter"),
    LADDER_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    LADDER_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    LADDER_ERROR(cudaErrorNotSupported, "operation not supported"),
    LADDER_ERROR(cudaErrorStreamCaptureUnsupported,
                 "operation not permitted when stream is capturing"),
    LADDER_ERROR(cudaErrorStreamCaptureInvalidated,
                 "operation failed due to a previous error during capture"),
    LADDER_ERROR(cudaErrorStreamCaptureUnmatched, "the capture was not initiated in this stream"),
    LADDER_ERROR(cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
    LADDER_ERROR(cudaErrorStreamCaptureIsolation,
                 "dependency created on uncaptured work in another stream"),
    LADDER_ERROR(cudaErrorStreamCaptureImplicit,
                 "operation would make the legacy stream depend on a capturing blocking stream"),
    LADDER_ERROR(cudaErrorCapturedEvent,
                 "operation not permitted on an event last recorded in a capturing stream"),
    LADDER_ERROR(cudaErrorUnknown, "unknown error"),
};

#undef LADDER_ERROR

ErrorText text_of(cudaError_t error) {
  if (error != cudaSuccess) note_failures_noticed();
  for (const ErrorText& text : error_texts) {
    if (text.error == error) return text;
  }
  return {error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

extern "C" {

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return text_of(error).meaning; }
}

}  // namespace ladder::cpu_device
