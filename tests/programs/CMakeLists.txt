ladder_add_test(timing_test
  SOURCES explanations_test.cpp repeats_test.cpp
  LIBRARIES ladder_timing)
set_target_properties(timing_test PROPERTIES UNITY_BUILD ON)

if(NOT LADDER_HAVE_CPU_DEVICE)
  message(STATUS "The tests of the kit and the programs are off: they need the CPU device")
  return()
endif()

add_executable(faulty_program faulty_program.cpp no_rivals.cpp)
target_link_libraries(faulty_program PRIVATE
  ladder_program_main ladder_products ladder_doctest ladder_stopwatch_cpu)
target_compile_options(faulty_program PRIVATE -O0)
set_target_properties(faulty_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

ladder_add_test(programs_test
  SOURCES contest_test.cpp probe_test.cpp programs_test.cpp traffic_test.cpp
          values_test.cpp no_rivals.cpp
  LIBRARIES ladder_probe ladder_toolchain ladder_products ladder_stopwatch_cpu
  DEPENDS faulty_program)
set_target_properties(programs_test PROPERTIES UNITY_BUILD ON)
