ladder_add_test(toolchain_tests
  SOURCES architectures_test.cpp definitions_test.cpp diagnostics_test.cpp job_test.cpp
          process_test.cpp starter_test.cpp
  LIBRARIES ladder_toolchain)
set_target_properties(toolchain_tests PROPERTIES UNITY_BUILD ON)

# These run the real compilers, so each needs its device's libraries, but no GPU.
foreach(device IN LISTS LADDER_DEVICES)
  ladder_add_test(toolchain_${device}_tests SOURCES build_test.cpp build_${device}_test.cpp
    LIBRARIES ladder_toolchain DEPENDS lesson_parts)
  target_compile_definitions(toolchain_${device}_tests PRIVATE DEVICE_UNDER_TEST=${device})
  set_target_properties(toolchain_${device}_tests PROPERTIES UNITY_BUILD ON)
endforeach()

add_test(NAME setup_script COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/setup_test.sh")
list(GET LADDER_NVCC 0 nvcc)
add_test(NAME fetch_nvcc
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/fetch_nvcc_test.sh" "${nvcc}" "${CMAKE_CXX_COMPILER}")
add_test(NAME starters_script
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/starters_test.sh" "$<TARGET_FILE:ladder-cc>")
