# `cmake --install` and `make package`: a copy that works wherever it is moved.
#
#   bin/ladder                 a link to the real one
#   lib/cuda-ladder/bin, lib   as in the build folder, where they already find each other by
#                              relative paths, so they are copied as they are
#   lib/cuda-ladder/nvcc       the compiler, if it was fetched
#   lib/cuda-ladder/course     the lessons, their solutions, the pages, and the sources for a handout
#
# Include it last: it installs the libraries that the settings name.

set(home lib/cuda-ladder)
get_property(settings GLOBAL PROPERTY ladder_settings)

list(TRANSFORM LADDER_DEVICES PREPEND ladder-probe- OUTPUT_VARIABLE probes)
foreach(program IN ITEMS ladder ladder-cc ladder-node ${probes})
  install(PROGRAMS "$<TARGET_FILE:${program}>" DESTINATION ${home}/bin)
endforeach()
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/installed")
file(CREATE_LINK ../${home}/bin/ladder "${PROJECT_BINARY_DIR}/installed/ladder" SYMBOLIC)
install(FILES "${PROJECT_BINARY_DIR}/installed/ladder" DESTINATION bin)

string(REGEX MATCHALL "\\$<TARGET_FILE_NAME:[^>]+>|check_[^\n/]+\\.so" libraries "${settings}")
list(REMOVE_DUPLICATES libraries)
foreach(device IN LISTS LADDER_DEVICES)
  list(APPEND libraries wrap_${device}.txt)
endforeach()
list(TRANSFORM libraries PREPEND "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/")
install(FILES ${libraries} DESTINATION ${home}/lib)

if(LADDER_NO_TOOLKIT)
  install(DIRECTORY "${LADDER_FETCHED_NVCC}" DESTINATION ${home} USE_SOURCE_PERMISSIONS)
endif()

# The copy may be read-only. With no cache of its own, it uses one in each user's home.
string(REGEX REPLACE "\ncache=[^\n]*" "" settings "${settings}")
string(REGEX REPLACE "\ncourse=[^\n]*" "\ncourse=\${lib}/../course\ninstalled=yes" settings "${settings}")
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/installed/ladder.conf" CONTENT "${settings}")
install(FILES "${PROJECT_BINARY_DIR}/installed/ladder.conf" DESTINATION ${home}/lib)

install(DIRECTORY .devcontainer cmake common cpu_device docs scripts tools DESTINATION ${home}/course
  USE_SOURCE_PERMISSIONS PATTERN __pycache__ EXCLUDE)
install(FILES .clang-format .clang-tidy .gitattributes .gitignore CMakeLists.txt LICENSE Makefile
  README.md DESTINATION ${home}/course OPTIONAL)
install(FILES tests/test_main.cpp DESTINATION ${home}/course/tests)
install(FILES tests/mistakes/README.md DESTINATION ${home}/course/tests/mistakes OPTIONAL)
if(LADDER_SOLUTIONS)
  # Starters are made from the solutions, so nobody's own work need leave this checkout.
  install(DIRECTORY lessons DESTINATION ${home}/course
    FILES_MATCHING REGEX "\\.(hpp|cpp|yaml|md|svg)$|/check/")
  install(DIRECTORY solutions DESTINATION ${home}/course)
else()
  install(DIRECTORY lessons DESTINATION ${home}/course)
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "cuda-ladder-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}")
include(CPack)
