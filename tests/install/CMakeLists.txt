if(LADDER_HAVE_CPU_DEVICE AND LADDER_SOLUTIONS)
  add_test(NAME installed_copy
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
  add_test(NAME guide_to_lessons
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/guide_test.sh" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
endif()
