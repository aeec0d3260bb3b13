# Finds the lessons, and gives each its check, its executables and its tests:
#
#   build/lib/check_NN_name_{cpu,gpu}.so
#   build/lessons/NN_name/{student,solution}_{harness,program}_{cpu,gpu}
#
# The targets that gather them:
#   lesson_parts         all that a .cu file is linked with
#   solutions            every solution's executables
#   NN_name, lessons     the student's executables, for one lesson or all
#   generated_starters   build/starters/NN_name/name.cu, fresh from the solutions
#   lesson_warnings      nvcc's warnings as errors, on solutions and starters
#
# A student's file may be in any state, so only NN_name and `lessons` read it, and the default
# build includes neither.

file(GLOB LADDER_LESSONS CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/lessons"
  "${PROJECT_SOURCE_DIR}/lessons/[0-9][0-9]_*")
file(GLOB LADDER_SOLUTIONS CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/solutions/*/*.cu")

add_custom_target(lesson_parts ALL)
add_custom_target(solutions ALL)
add_custom_target(lessons)
add_custom_target(generated_starters)
add_custom_target(lesson_warnings)

# A lesson whose lesson.yaml says `needs: NAME` gets LADDER_NAME_LIBRARY, _INCLUDES and
# _DEFINITIONS. Where those are missing, LADDER_NAME_OFF_REASON says why, and the lesson is off.
# This sets `need` and
# `off_reason`, either of which may be empty.
function(ladder_read_need lesson)
  set(file "${PROJECT_SOURCE_DIR}/lessons/${lesson}/lesson.yaml")
  set(name "")
  if(EXISTS "${file}")
    file(STRINGS "${file}" name REGEX "^needs:")
    string(REGEX REPLACE "^needs: *([a-z_]+).*" "\\1" name "${name}")
  endif()
  set(need "${name}" PARENT_SCOPE)
  set(off_reason "${LADDER_${name}_OFF_REASON}" PARENT_SCOPE)
endfunction()

# The target DEVICE_parts is what every lesson needs on that device.
function(ladder_add_device_parts device)
  ladder_add_wrap_options(${device})
  set(kit ladder_products ladder_doctest ladder_stopwatch_${device})
  if(device STREQUAL "gpu")
    list(APPEND kit ladder_product_rivals)
  endif()
  ladder_add_link_recipe(${device} check LIBRARIES ${kit})
  foreach(product IN ITEMS harness program)
    ladder_add_link_recipe(${device} ${product} WATCHED
      WHOLE ladder_${product}_main LIBRARIES ladder_device_${device})
  endforeach()
  add_custom_target(${device}_parts)
  add_dependencies(${device}_parts
    ladder-cc wrap_${device} ladder_harness_main ladder_program_main ${kit})
  add_dependencies(lesson_parts ${device}_parts)
  if(device STREQUAL "cpu")
    ladder_add_link_recipe(cpu standalone LIBRARIES ladder_cpu_device)
  else()
    ladder_add_link_recipe(gpu standalone WATCHED LIBRARIES ladder_device_gpu)
  endif()
endfunction()

# Builds SOURCE into build/lessons/LESSON/AUTHOR_PRODUCT_DEVICE, as part of the target GROUP.
function(ladder_add_lesson_executable group lesson author product device source)
  set(name ${author}_${product}_${device})
  ladder_add_cc_target(${lesson}_${name} "${PROJECT_BINARY_DIR}/lessons/${lesson}/${name}"
    ${device} ${product} ${lesson} "${source}")
  add_dependencies(${lesson}_${name} ${lesson}_check_${device})
  add_dependencies(${group} ${lesson}_${name})
  # The program reuses the harness's object file, and would only hold a core while waiting for it.
  if(product STREQUAL "program" AND TARGET ${lesson}_${author}_harness_${device})
    add_dependencies(${lesson}_${name} ${lesson}_${author}_harness_${device})
  endif()
endfunction()

function(ladder_add_check lesson device)
  set(library check_${lesson}_${device}.so)
  ladder_add_cc_target(${lesson}_check_${device} "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${library}"
    ${LADDER_CC_STRICTNESS} ${device} check ${lesson})
  ladder_add_setting(check.${device}.${lesson} "\${lib}/${library}")
  add_dependencies(${lesson}_check_${device} ${device}_parts)
  add_dependencies(lesson_parts ${lesson}_check_${device})
  # The second device reuses the first one's object files.
  if(device STREQUAL "gpu" AND TARGET ${lesson}_check_cpu)
    add_dependencies(${lesson}_check_gpu ${lesson}_check_cpu)
  endif()
endfunction()

function(ladder_add_solution_test lesson device)
  set(harness "${PROJECT_BINARY_DIR}/lessons/${lesson}/solution_harness_${device}")
  if(device STREQUAL "gpu")
    ladder_add_gpu_test(${lesson}_solution_gpu "${harness}")
  else()
    add_test(NAME ${lesson}_solution_cpu COMMAND "${harness}")
  endif()
endfunction()

function(ladder_add_starter lesson solution starter)
  ladder_add_cc_target(${lesson}_starter "${starter}" starter "${solution}")
  add_dependencies(generated_starters ${lesson}_starter)
  ladder_read_need(${lesson})
  if(LADDER_HAVE_GPU AND NOT off_reason)
    foreach(author IN ITEMS solution starter)
      set(name ${lesson}_${author}_warnings)
      ladder_add_cc_target(${name} "${PROJECT_BINARY_DIR}/lessons/${lesson}/${author}_strict.o"
        --werror gpu object ${lesson} "${${author}}")
      add_dependencies(${name} ${lesson}_starter)
      add_dependencies(lesson_warnings ${name})
    endforeach()
  endif()
endfunction()

function(ladder_add_lesson lesson)
  string(REGEX REPLACE "^[0-9]+_(.*)" "${lesson}/\\1.cu" file "${lesson}")
  set(solution "${PROJECT_SOURCE_DIR}/solutions/${file}")
  add_custom_target(${lesson})
  add_dependencies(lessons ${lesson})

  ladder_read_need(${lesson})
  if(off_reason)
    message(NOTICE "Lesson ${lesson} is off: ${off_reason}")
    ladder_add_setting(off.${lesson} "${off_reason}")
    ladder_skip_test(${lesson}_solution "${off_reason}")
    set(LADDER_DEVICES "")
  elseif(need)
    ladder_add_setting(include.${lesson} ${LADDER_${need}_INCLUDES})
    list(TRANSFORM LADDER_${need}_DEFINITIONS PREPEND -D OUTPUT_VARIABLE flags)
    ladder_add_setting(check.flags.${lesson} ${flags})
  endif()

  foreach(device IN LISTS LADDER_DEVICES)
    if(need)
      ladder_add_link_recipe(${device} ${lesson} LIBRARIES ${LADDER_${need}_LIBRARY})
    endif()
    ladder_add_check(${lesson} ${device})
    foreach(product IN ITEMS harness program)
      ladder_add_lesson_executable(${lesson} ${lesson} student ${product} ${device}
        "${PROJECT_SOURCE_DIR}/lessons/${file}")
      if(solution IN_LIST LADDER_SOLUTIONS)
        ladder_add_lesson_executable(solutions ${lesson} solution ${product} ${device} "${solution}")
        if(product STREQUAL "harness")
          ladder_add_solution_test(${lesson} ${device})
        endif()
      endif()
    endforeach()
  endforeach()

  if(solution IN_LIST LADDER_SOLUTIONS)
    ladder_add_starter(${lesson} "${solution}" "${PROJECT_BINARY_DIR}/starters/${file}")
  endif()
endfunction()

# Call it once the libraries have been added.
function(ladder_add_lessons)
  foreach(library IN ITEMS fmt::fmt doctest::doctest OpenBLAS::OpenBLAS)
    get_target_property(folders ${library} INTERFACE_INCLUDE_DIRECTORIES)
    list(TRANSFORM folders PREPEND -idirafter)
    ladder_add_setting(check.flags ${folders})
  endforeach()
  ladder_add_setting(check.flags "-idirafter${LADDER_CUDA_INCLUDE}")
  get_target_property(definitions fmt::fmt INTERFACE_COMPILE_DEFINITIONS)
  list(TRANSFORM definitions PREPEND -D)
  ladder_add_setting(check.flags ${definitions})

  foreach(device IN LISTS LADDER_DEVICES)
    ladder_add_device_parts(${device})
  endforeach()
  foreach(lesson IN LISTS LADDER_LESSONS)
    ladder_add_lesson(${lesson})
  endforeach()
endfunction()
