# What instructors use: grading a class, and handouts.
if(LibArchive_FOUND)
  set(archive_source archive.cpp)
else()
  set(archive_source archive_off.cpp)
  message(NOTICE "Grading zip files is off: libarchive was not found (package libarchive-dev)")
endif()

add_library(ladder_classroom STATIC
  digest.cpp policy.cpp proctor.cpp result.cpp
  store.cpp student.cpp
  intake/${archive_source} intake/answer.cpp intake/download.cpp
  intake/owners.cpp
  isolation/cell.cpp isolation/gpu_turn.cpp isolation/mounts.cpp
  isolation/sandbox.cpp isolation/watchdog.cpp
  reports/csv.cpp reports/exports.cpp reports/gradebook.cpp
  reports/html.cpp reports/pages.cpp
  commands/class_reports.cpp commands/grade.cpp commands/handout.cpp commands/merge.cpp
  handout/contents.cpp handout/gradescope.cpp handout/leaks.cpp handout/proof.cpp)
target_link_libraries(ladder_classroom
  PUBLIC ladder_commands
  PRIVATE yaml-cpp::yaml-cpp $<TARGET_NAME_IF_EXISTS:LibArchive::LibArchive>)
target_compile_definitions(ladder_classroom PUBLIC
  LADDER_VERSION="${PROJECT_VERSION}" LADDER_HAVE_ARCHIVES=$<BOOL:${LibArchive_FOUND}>)
ladder_compile_quickly(ladder_classroom)
