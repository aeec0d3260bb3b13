# The toolchain links these into each lesson's check. They spend their time in ladder_verify and in
# the checked code, so they are not optimised.
add_library(ladder_kit STATIC
  case.cpp contest.cpp cpu_rivals.cpp habits.cpp harness.cpp judge.cpp limits.cpp overseer.cpp
  reads.cpp rules.cpp step.cpp)
target_link_libraries(ladder_kit PUBLIC ladder_timing ladder_verify doctest::doctest)
ladder_compile_quickly(ladder_kit)

add_library(ladder_doctest STATIC doctest.cpp)
target_link_libraries(ladder_doctest PUBLIC doctest::doctest)
target_compile_options(ladder_doctest PRIVATE -O0)

foreach(product IN ITEMS harness program)
  add_library(ladder_${product}_main STATIC main.cpp)
  target_compile_definitions(ladder_${product}_main PRIVATE LADDER_ENTRY=ladder_${product}_main)
endforeach()
