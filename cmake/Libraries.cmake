# Finds every library, and decides which devices can be built:
#   LADDER_HAVE_CPU_DEVICE   with DebugInfo::DebugInfo
#   LADDER_NVCC              the compiler that both need, with its headers in LADDER_CUDA_INCLUDE
#   LADDER_HAVE_GPU          with CUDA::cudart, CUDA::cublas and CUDA::curand
#   LADDER_DEVICES           the list of those that are on: cpu, gpu
# For a device that is off, LADDER_CPU_OFF_REASON or LADDER_GPU_OFF_REASON says why.

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(doctest REQUIRED)

find_package(fmt 8 REQUIRED)
# Before version 11, fmt/core.h is the quick way to fmt::format. Since 12.2 it must be asked to be.
target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)

find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)  # Its name before version 0.8.
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# ladder_find_library(NAME TARGET LIBRARY HEADER [REQUIRED])
# For libraries whose package files are missing, or differ from one distribution to the next.
# Defines TARGET if both files are found. -DNAME_LIBRARY=FILE overrides the search.
function(ladder_find_library name target library header)
  find_library(${name}_LIBRARY ${library} PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} ${ARGN})
  find_path(${name}_INCLUDE_DIR ${header} PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
    PATH_SUFFIXES ${library}-pthread ${library} ${ARGN})
  if(${name}_LIBRARY AND ${name}_INCLUDE_DIR)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
  endif()
endfunction()

ladder_find_library(OpenBLAS OpenBLAS::OpenBLAS openblas openblas_config.h REQUIRED)

find_package(LibArchive QUIET)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND OR NOT MPIEXEC_EXECUTABLE)
  set(LADDER_mpi_OFF_REASON
    "it needs MPI. Install libopenmpi-dev (on conda-forge, openmpi), and run `make` again")
endif()
set(LADDER_mpi_LIBRARY MPI::MPI_CXX)
set(LADDER_mpi_INCLUDES ${MPI_CXX_INCLUDE_DIRS})
set(LADDER_mpi_DEFINITIONS LADDER_MPIEXEC="${MPIEXEC_EXECUTABLE}")

include("${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake")

set(LADDER_DEVICES "")

set(LADDER_HAVE_CPU_DEVICE OFF)
if(LADDER_CPU_DEVICE)
  # Either turns addresses into source lines. Debian's and Ubuntu's g++ brings the first, and
  # conda-forge has only the second.
  set(DebugInfo_READER libbacktrace)
  ladder_find_library(Libbacktrace DebugInfo::DebugInfo backtrace backtrace.h)
  if(NOT TARGET DebugInfo::DebugInfo)
    set(DebugInfo_READER libdw)
    ladder_find_library(Libdw DebugInfo::DebugInfo dw elfutils/libdwfl.h)
  endif()
endif()
if(NOT LADDER_CPU_DEVICE)
  set(LADDER_CPU_OFF_REASON "it was switched off with -DLADDER_CPU_DEVICE=OFF")
elseif(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(LADDER_CPU_OFF_REASON "it needs g++, and the compiler is ${CMAKE_CXX_COMPILER_ID}")
elseif(NOT TARGET DebugInfo::DebugInfo)
  set(LADDER_CPU_OFF_REASON "neither libbacktrace nor libdw was found (package libdw-dev)")
else()
  set(LADDER_HAVE_CPU_DEVICE ON)
  list(APPEND LADDER_DEVICES cpu)
endif()

set(LADDER_HAVE_GPU OFF)
if(LADDER_GPU AND NOT LADDER_NO_TOOLKIT)
  find_package(CUDAToolkit QUIET)
endif()
if(NOT LADDER_GPU)
  set(LADDER_GPU_OFF_REASON "it was switched off with -DLADDER_GPU=OFF")
elseif(LADDER_NO_TOOLKIT)
  set(LADDER_GPU_OFF_REASON "${LADDER_NO_TOOLKIT}")
elseif(NOT TARGET CUDA::cublas OR NOT TARGET CUDA::curand)
  set(LADDER_GPU_OFF_REASON "the CUDA Toolkit lacks cuBLAS or cuRAND")
else()
  set(LADDER_HAVE_GPU ON)
  list(APPEND LADDER_DEVICES gpu)
endif()

if(NOT LADDER_HAVE_CPU_DEVICE)
  message(NOTICE "The CPU device is off: ${LADDER_CPU_OFF_REASON}")
endif()
if(NOT LADDER_HAVE_GPU)
  message(NOTICE "The GPU build is off: ${LADDER_GPU_OFF_REASON}")
endif()
