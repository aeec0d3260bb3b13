if(NOT LADDER_HAVE_CPU_DEVICE)
  return()
endif()

ladder_add_test(cpu_device_unit_tests
  SOURCES inspect_test.cpp race_shadow_test.cpp stream_order_test.cpp
  LIBRARIES ladder_cpu_device)

ladder_add_test(engine_tests
  SOURCES engine/engine_test.cpp engine/operand_values.cpp engine/random_programs.cpp
          engine/reader_test.cpp engine/test_kernels.cpp
  LIBRARIES ladder_engine ladder_toolchain)
ladder_add_test(cpu_device_program_tests
  SOURCES checked_program.cpp counts_test.cpp debugger_test.cpp findings_test.cpp
  LIBRARIES ladder_profile_json ladder_toolchain
  DEPENDS cpu_parts)
set_target_properties(engine_tests cpu_device_unit_tests cpu_device_program_tests
  PROPERTIES UNITY_BUILD ON)

add_custom_target(cpu_device_benchmark
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/benchmark/run.sh" "$<TARGET_FILE:ladder-cc>"
  USES_TERMINAL VERBATIM)
add_dependencies(cpu_device_benchmark cpu_parts)
