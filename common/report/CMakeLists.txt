add_library(ladder_report SHARED
  endings.cpp finding.cpp json.cpp measurement.cpp measurement_table.cpp next_steps.cpp records.cpp
  serialize.cpp table.cpp text.cpp units.cpp)
target_link_libraries(ladder_report PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)
# Everything waits for this library to compile, and nothing waits for it to run.
target_compile_options(ladder_report PRIVATE -O0)
# The CPU device reports from inside its hooks, where a call must not land in checked code's
# instrumented copy of a standard template.
target_link_options(ladder_report PRIVATE LINKER:-Bsymbolic-functions)
set_target_properties(ladder_report PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
