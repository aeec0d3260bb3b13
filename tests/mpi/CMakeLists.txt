if(LADDER_mpi_OFF_REASON OR NOT LADDER_HAVE_CPU_DEVICE)
  ladder_skip_test(mpi_job_tests "it needs MPI and the CPU device")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS ../../lessons/10_distributed_summa/check/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(program|steps)\\.cpp$")
add_library(ladder_job OBJECT ${sources})
target_link_libraries(ladder_job PUBLIC
  ladder_products ladder_doctest ladder_stopwatch_cpu ${LADDER_mpi_LIBRARY})
target_compile_definitions(ladder_job PRIVATE ${LADDER_mpi_DEFINITIONS})
target_compile_options(ladder_job PRIVATE -O0)

# A program that starts its own ranks, on the CPU device.
function(ladder_add_job name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE ladder_job ${ARGN})
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

ladder_add_job(troubled_job)
ladder_add_test(mpi_job_tests SOURCES job_test.cpp LIBRARIES ladder_toolchain DEPENDS troubled_job)

find_library(ScaLAPACK_LIBRARY NAMES scalapack-openmpi scalapack)
if(ScaLAPACK_LIBRARY)
  ladder_add_job(scalapack_layout "${ScaLAPACK_LIBRARY}")
  add_test(NAME scalapack_layout COMMAND scalapack_layout)
else()
  ladder_skip_test(scalapack_layout "it needs ScaLAPACK (package libscalapack-openmpi-dev)")
endif()
