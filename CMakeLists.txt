cmake_minimum_required(VERSION 3.22...4.0)
project(CudaLadder VERSION 0.2.0 LANGUAGES CXX)

option(LADDER_GPU "Build for NVIDIA GPUs, if the CUDA Toolkit is installed" ON)
option(LADDER_CPU_DEVICE "Build the CPU device, if its libraries are installed" ON)
option(LADDER_WARNINGS_AS_ERRORS "Stop at a compiler warning in the course's own code" OFF)
set(LADDER_CUDA_ARCH "" CACHE STRING "GPU architectures, such as 80,90; empty to detect them")

include(cmake/Settings.cmake)
include(cmake/Libraries.cmake)
include(cmake/Testing.cmake)
include(cmake/Toolchain.cmake)
include(cmake/Lessons.cmake)

# A new library, tool or test suite is a new folder with a CMakeLists.txt.
file(GLOB parts CONFIGURE_DEPENDS
  common/*/CMakeLists.txt cpu_device/CMakeLists.txt tools/*/CMakeLists.txt tests/*/CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

ladder_add_lessons()
include(cmake/Editors.cmake)
ladder_write_settings()
include(cmake/Install.cmake)
