# For code that is compiled once and runs on either device. It needs a cublas_v2.h only for the
# name of the handle's type, which is the same in both.
add_library(ladder_device_headers INTERFACE)
target_include_directories(ladder_device_headers INTERFACE
  "${PROJECT_SOURCE_DIR}/cpu_device/include")
target_include_directories(ladder_device_headers SYSTEM INTERFACE "${LADDER_CUDA_INCLUDE}")

add_library(ladder_device_neutral OBJECT host_memory.cpp recorder.cpp upload_watch.cpp)
set_target_properties(ladder_device_neutral PROPERTIES UNITY_BUILD ON)

# The sources named here call CUDA, so they are compiled once for each device.
function(ladder_add_device_layer device)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;LIBRARIES")
  add_library(ladder_device_${device} SHARED
    blas.cpp intercept.cpp kernels.cpp memory.cpp properties.cpp wrap_libraries.cpp
    wrap_runtime.cpp ${layer_SOURCES} $<TARGET_OBJECTS:ladder_device_neutral>)
  target_link_libraries(ladder_device_${device} PUBLIC ladder_report ${layer_LIBRARIES}
    PRIVATE ladder_source)
  target_link_options(ladder_device_${device} PRIVATE LINKER:-Bsymbolic-functions)
  set_target_properties(ladder_device_${device} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

if(LADDER_HAVE_CPU_DEVICE)
  ladder_add_device_layer(cpu SOURCES cpu/platform.cpp LIBRARIES ladder_cpu_device)
  target_link_libraries(ladder_device_cpu PRIVATE ladder_device_headers)
endif()
if(LADDER_HAVE_GPU)
  ladder_add_device_layer(gpu
    SOURCES gpu/inspection.cpp gpu/timeline.cpp gpu/wrap_gpu_only.cpp
    LIBRARIES CUDA::cudart CUDA::cublas CUDA::curand)
endif()
