# What the tools need of the CPU device. It builds even where the runtime cannot.
add_library(ladder_profile_json STATIC estimates_json.cpp profile_json.cpp)
target_link_libraries(ladder_profile_json PUBLIC ladder_report)

add_subdirectory(gpus)

if(NOT LADDER_HAVE_CPU_DEVICE)
  return()
endif()

# Makes each folder of a target one translation unit, so that its headers are parsed once.
function(ladder_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

add_subdirectory(engine)
add_subdirectory(estimate)

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
list(FILTER runtime_sources EXCLUDE REGEX "/debug_info_[a-z]+\\.cpp$")
list(APPEND runtime_sources runtime/reporting/debug_info_${DebugInfo_READER}.cpp)
add_library(ladder_cpu_device SHARED ${runtime_sources})
target_include_directories(ladder_cpu_device SYSTEM PUBLIC include "${LADDER_CUDA_INCLUDE}")
target_compile_definitions(ladder_cpu_device PRIVATE LADDER_CUDA_INCLUDE="${LADDER_CUDA_INCLUDE}")
target_link_libraries(ladder_cpu_device
  PUBLIC ladder_report
  PRIVATE ladder_estimate ladder_profile_json ladder_source DebugInfo::DebugInfo OpenBLAS::OpenBLAS)

# Checked code instantiates the same templates with hooks in them, and the runtime must never end up
# calling those copies.
target_link_options(ladder_cpu_device PRIVATE -Wl,-Bsymbolic-functions)

# See program_image.cpp.
target_link_options(ladder_cpu_device PRIVATE -Wl,--wrap=dl_iterate_phdr)

target_compile_options(ladder_cpu_device PRIVATE -fno-semantic-interposition -ftls-model=initial-exec)

ladder_compile_by_folder(ladder_cpu_device)
target_compile_options(ladder_cpu_device PRIVATE -O2)
