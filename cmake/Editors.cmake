# Puts the lessons, their checks and their solutions in build/compile_commands.json, for clangd,
# other editors and clang-tidy. ladder-cc is what compiles them; the targets below are never built.

# The flags for such a file, in a course that lies in FOLDER.
function(ladder_editor_flags result folder)
  set(${result} -xcuda --cuda-host-only -nocudainc -nocudalib -Wno-unknown-cuda-version
    -Wno-unused -Wno-unused-parameter  # A starter is rightly full of unused names.
    -Xclang -fcuda-allow-variadic-functions -std=c++17 "-I${folder}"
    "-isystem${folder}/cpu_device/include" "-isystem${LADDER_CUDA_INCLUDE}"
    "-isystem${LADDER_CUDA_INCLUDE}/cccl" -includeladder_editor.h PARENT_SCOPE)
endfunction()

# `ladder init` writes the same for a workspace.
ladder_editor_flags(flags "\${course}")
ladder_add_setting(editor.flags ${flags})

ladder_editor_flags(flags "${PROJECT_SOURCE_DIR}")
foreach(lesson IN LISTS LADDER_LESSONS)
  file(GLOB files "lessons/${lesson}/*.cu" "solutions/${lesson}/*.cu")
  file(GLOB checks CONFIGURE_DEPENDS "lessons/${lesson}/check/*.cpp")
  ladder_read_need(${lesson})
  if(off_reason OR NOT files OR NOT checks)
    continue()
  endif()
  add_library(${lesson}_for_editors OBJECT EXCLUDE_FROM_ALL ${files})
  set_source_files_properties(${files} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "${flags}")
  add_library(${lesson}_check_for_editors OBJECT EXCLUDE_FROM_ALL ${checks})
  target_link_libraries(${lesson}_check_for_editors PRIVATE ladder_products)
  target_compile_definitions(${lesson}_check_for_editors PRIVATE ${LADDER_${need}_DEFINITIONS})
  foreach(target IN ITEMS ${lesson}_for_editors ${lesson}_check_for_editors)
    target_include_directories(${target} PRIVATE "lessons/${lesson}")
    target_include_directories(${target} SYSTEM PRIVATE ${LADDER_${need}_INCLUDES})
  endforeach()
endforeach()
