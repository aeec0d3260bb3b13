if(NOT LADDER_HAVE_CPU_DEVICE)
  message(STATUS "The tests of LZW are off: they need the CPU device")
  return()
endif()

set(checks archive.cpp check.cpp codec.cpp text.cpp)
list(TRANSFORM checks PREPEND ../../lessons/11_parallel_lzw/check/)
ladder_add_test(lzw_test
  SOURCES codec_test.cpp program_test.cpp ${checks}
  LIBRARIES ladder_toolchain ladder_verify ladder_stopwatch_cpu)
