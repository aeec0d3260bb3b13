add_library(ladder_verify STATIC arrays.cpp elementwise.cpp mismatch.cpp values.cpp windows.cpp)
target_link_libraries(ladder_verify PUBLIC ladder_worker)
set_target_properties(ladder_verify PROPERTIES UNITY_BUILD ON)
