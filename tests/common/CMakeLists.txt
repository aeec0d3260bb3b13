if(NOT LADDER_HAVE_CPU_DEVICE)
  message(STATUS "The tests of common/device and common/verify are off: they need the CPU device")
  return()
endif()

ladder_add_test(verify_test
  SOURCES arrays_test.cpp hits_test.cpp product_test.cpp
          ../../lessons/02_monte_carlo_pi/check/hits.cpp
  LIBRARIES ladder_products ladder_stopwatch_cpu)

ladder_add_test(device_test
  SOURCES activity_test.cpp host_memory_test.cpp
  LIBRARIES ladder_device_cpu ladder_toolchain)
foreach(call IN ITEMS
    cudaMalloc cudaFree cudaMemcpy cudaMemcpyAsync cudaStreamSynchronize cublasDgemm_v2)
  target_link_options(device_test PRIVATE LINKER:--wrap=${call})
endforeach()

set_target_properties(verify_test device_test PROPERTIES UNITY_BUILD ON)
set_source_files_properties(hits_test.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
