# Puts the .cu files of lessons and solutions in build/compile_commands.json, for clangd and other
# editors. ladder-cc is what compiles them; the target below is never built.

# The flags for such a file, in a course that lies in FOLDER.
function(ladder_editor_flags result folder)
  set(${result} -xcuda --cuda-host-only -nocudainc -nocudalib -Wno-unknown-cuda-version
    -Wno-unused -Wno-unused-parameter  # A starter is rightly full of unused names.
    -Xclang -fcuda-allow-variadic-functions -std=c++17 "-I${folder}"
    "-isystem${folder}/cpu_device/include" -includeladder_editor.h PARENT_SCOPE)
endfunction()

# `ladder init` writes the same for a workspace.
ladder_editor_flags(flags "\${course}")
ladder_add_setting(editor.flags ${flags})

ladder_editor_flags(flags "${PROJECT_SOURCE_DIR}")
foreach(lesson IN LISTS LADDER_LESSONS)
  file(GLOB files "lessons/${lesson}/*.cu" "solutions/${lesson}/*.cu")
  if(files)
    add_library(${lesson}_for_editors OBJECT EXCLUDE_FROM_ALL ${files})
    target_include_directories(${lesson}_for_editors PRIVATE "lessons/${lesson}")
    ladder_read_need(${lesson})
    if(need AND NOT off_reason)
      get_target_property(folders ladder_${need} LESSON_INCLUDE_DIRECTORIES)
      target_include_directories(${lesson}_for_editors PRIVATE ${folders})
    endif()
    set_source_files_properties(${files} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "${flags}")
  endif()
endforeach()
