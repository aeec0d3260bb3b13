# Finds nvcc, which both devices need. The rest of the CUDA Toolkit is only for a GPU.
#   LADDER_NVCC           the command, with a host compiler that it accepts
#   LADDER_CUDA_INCLUDE   the folder of its headers

# FindCUDAToolkit uses the same variable, and so takes the same compiler.
find_program(CUDAToolkit_NVCC_EXECUTABLE nvcc
  HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT PATHS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
if(NOT CUDAToolkit_NVCC_EXECUTABLE)
  message(FATAL_ERROR "No nvcc was found on the PATH or in /usr/local/cuda. `make` installs one.")
endif()

execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" --version OUTPUT_VARIABLE about)
if(NOT about MATCHES "release ([0-9.]+)" OR CMAKE_MATCH_1 VERSION_LESS 12)
  message(FATAL_ERROR "${CUDAToolkit_NVCC_EXECUTABLE} is not the nvcc of CUDA 12 or newer.")
endif()

# The host compiler is that of CUDAHOSTCXX, the project's, or nvcc's own choice. The list of what an
# empty file includes shows where the headers are.
foreach(host IN ITEMS $ENV{CUDAHOSTCXX} "${CMAKE_CXX_COMPILER}" "")
  set(command "${CUDAToolkit_NVCC_EXECUTABLE}")
  if(host)
    list(APPEND command -ccbin "${host}")
  endif()
  execute_process(COMMAND ${command} -E -x cu /dev/null
    RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_QUIET)
  if(status EQUAL 0 AND text MATCHES "\"([^\"\n]*)/cuda_runtime\\.h\"")
    set(LADDER_NVCC ${command})
    file(REAL_PATH "${CMAKE_MATCH_1}" LADDER_CUDA_INCLUDE)
    return()
  endif()
endforeach()
message(FATAL_ERROR
  "nvcc does not accept g++ ${CMAKE_CXX_COMPILER_VERSION}, so name an older one in CUDAHOSTCXX.")
