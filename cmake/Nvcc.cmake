# Finds nvcc, which both devices need, or else fetches it. The rest of the toolkit is only for a GPU.
#   LADDER_NVCC             the command, with a host compiler that it accepts
#   LADDER_CUDA_INCLUDE     the folder of its headers
#   LADDER_NO_TOOLKIT       why the machine's own nvcc is not used, if it is not
#   LADDER_FETCHED_NVCC     the folder that it is fetched into

file(REAL_PATH "${PROJECT_BINARY_DIR}" build)
set(LADDER_FETCHED_NVCC "${build}/nvcc")

# Sets the first two of those variables, or else PROBLEM.
function(ladder_try_nvcc nvcc problem)
  execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE about ERROR_QUIET)
  if(NOT about MATCHES "release ([0-9.]+)" OR CMAKE_MATCH_1 VERSION_LESS 12)
    set(${problem} "no working nvcc of CUDA 12 or newer was found" PARENT_SCOPE)
    return()
  endif()
  # The host compiler is that of CUDAHOSTCXX, the project's, or nvcc's own choice. The list of what
  # an empty file includes shows where the headers are.
  foreach(host IN ITEMS $ENV{CUDAHOSTCXX} "${CMAKE_CXX_COMPILER}" "")
    set(command "${nvcc}")
    if(host)
      list(APPEND command -ccbin "${host}")
    endif()
    execute_process(COMMAND ${command} -E -x cu /dev/null
      RESULT_VARIABLE status OUTPUT_VARIABLE text ERROR_QUIET)
    if(status EQUAL 0 AND text MATCHES "\"([^\"\n]*)/cuda_runtime\\.h\"")
      file(REAL_PATH "${CMAKE_MATCH_1}" headers)
      set(LADDER_NVCC ${command} PARENT_SCOPE)
      set(LADDER_CUDA_INCLUDE "${headers}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  set(${problem}
    "nvcc does not accept g++ ${CMAKE_CXX_COMPILER_VERSION}, so name an older one in CUDAHOSTCXX"
    PARENT_SCOPE)
endfunction()

# NVIDIA publishes the compiler and its headers on PyPI. They need no root, and no driver.
function(ladder_fetch_nvcc)
  if("$ENV{LADDER_SETUP}" STREQUAL "off")
    message(FATAL_ERROR "LADDER_SETUP is off, and ${LADDER_NO_TOOLKIT}.")
  endif()
  message(NOTICE "setup: fetching NVIDIA's compiler alone (270 MB) into ${LADDER_FETCHED_NVCC}")
  set(packages cuda-nvcc nvvm cuda-crt cuda-runtime cuda-cccl)
  list(TRANSFORM packages REPLACE "^.+$" "nvidia-\\0==13.0.*")
  set(unpacked "${LADDER_FETCHED_NVCC}.part")
  file(REMOVE_RECURSE "${unpacked}")
  execute_process(
    COMMAND pip3 install --quiet --no-deps --only-binary :all: --retries 1 --target "${unpacked}"
            ${packages}
    RESULT_VARIABLE status ERROR_VARIABLE complaint)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "pip3 could not fetch nvcc. It needs the network; or install CUDA Toolkit "
                        "12 or 13.\n${status}\n${complaint}")
  endif()
  file(RENAME "${unpacked}/nvidia/cu13" "${LADDER_FETCHED_NVCC}")
  file(REMOVE_RECURSE "${unpacked}")
endfunction()

# FindCUDAToolkit uses the same variable, and so takes the same compiler.
find_program(CUDAToolkit_NVCC_EXECUTABLE nvcc
  HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT PATHS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
ladder_try_nvcc("${CUDAToolkit_NVCC_EXECUTABLE}" LADDER_NO_TOOLKIT)
if(LADDER_NO_TOOLKIT)
  if(NOT EXISTS "${LADDER_FETCHED_NVCC}")
    ladder_fetch_nvcc()
  endif()
  ladder_try_nvcc("${LADDER_FETCHED_NVCC}/bin/nvcc" problem)
  if(problem)
    message(FATAL_ERROR "In ${LADDER_FETCHED_NVCC}, ${problem}.")
  endif()
endif()
