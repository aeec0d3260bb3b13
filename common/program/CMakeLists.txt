add_library(ladder_program STATIC
  choices.cpp command_line.cpp lesson_program.cpp program.cpp session.cpp values.cpp)
target_link_libraries(ladder_program PUBLIC ladder_kit PRIVATE CLI11::CLI11)
ladder_compile_quickly(ladder_program)
# The probe takes these two, and none of the rest.
set_source_files_properties(command_line.cpp program.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
