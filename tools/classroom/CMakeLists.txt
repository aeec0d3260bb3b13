# What instructors use: grading a class, and handouts.
if(LibArchive_FOUND)
  set(archive_source archive.cpp)
else()
  set(archive_source archive_off.cpp)
  message(NOTICE "Grading zip files is off: libarchive was not found (package libarchive-dev)")
endif()

add_library(ladder_classroom STATIC
  assignment.cpp code.cpp digest.cpp marks.cpp names.cpp policy.cpp proctor.cpp registrar.cpp
  result.cpp rubric.cpp standing.cpp student.cpp
  intake/${archive_source} intake/answer.cpp intake/arrivals.cpp intake/clone.cpp
  intake/download.cpp intake/headers.cpp intake/owners.cpp intake/plain_text.cpp
  intake/writings.cpp
  isolation/cell.cpp isolation/gpu_turn.cpp isolation/mounts.cpp
  isolation/sandbox.cpp isolation/watchdog.cpp
  store/record_json.cpp store/store.cpp store/upgrade.cpp
  gradebook/entry.cpp gradebook/gradebook.cpp gradebook/ledger.cpp gradebook/seating.cpp
  likeness/class_likeness.cpp likeness/likeness.cpp likeness/own_code.cpp likeness/sim.cpp
  reports/class_page.cpp reports/csv.cpp reports/exports.cpp reports/feedback_page.cpp
  reports/html.cpp reports/moodle_feedback.cpp
  commands/class_gradebook.cpp commands/class_reports.cpp
  commands/grade.cpp commands/handout.cpp commands/merge.cpp
  handout/contents.cpp handout/gradescope.cpp handout/leaks.cpp handout/proof.cpp)
target_link_libraries(ladder_classroom
  PUBLIC ladder_commands
  PRIVATE yaml-cpp::yaml-cpp $<TARGET_NAME_IF_EXISTS:LibArchive::LibArchive>)
target_compile_definitions(ladder_classroom PUBLIC
  LADDER_VERSION="${PROJECT_VERSION}" LADDER_HAVE_ARCHIVES=$<BOOL:${LibArchive_FOUND}>)
ladder_compile_quickly(ladder_classroom)
