ladder_add_test(ladder_unit_tests
  SOURCES bench_test.cpp fake_machine.cpp gpu_grading_test.cpp grading_test.cpp json_test.cpp
          launcher_test.cpp optional_step_test.cpp profile_test.cpp profile_view_test.cpp
          report_test.cpp sanitizer_test.cpp
  LIBRARIES ladder_commands
  DEPENDS ladder-node fake_driver)

# It stands in for NVIDIA's driver, in a folder that no program searches unless a test says so.
add_library(fake_driver SHARED fake_driver.cpp)
set_target_properties(fake_driver PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/fake_driver")

ladder_add_test(ladder_command_tests
  SOURCES authoring_test.cpp check_command_test.cpp device_choice_test.cpp
          estimate_command_test.cpp forgery_test.cpp
          hint_test.cpp own_lessons_test.cpp paths_test.cpp run_command_test.cpp student_loop_test.cpp
          workspace.cpp workspace_test.cpp
  LIBRARIES ladder_grading
  DEPENDS ladder lesson_parts fake_driver)

ladder_compile_quickly(ladder_unit_tests ladder_command_tests)
