# Reading C++ source and symbols, for the toolchain and for the CPU device's messages.
add_library(ladder_source STATIC source_text.cpp symbols.cpp tokens.cpp)
set_target_properties(ladder_source PROPERTIES UNITY_BUILD ON)
