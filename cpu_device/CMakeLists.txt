# What the tools need of the CPU device. It builds even where the runtime cannot.
file(GLOB rewriter_sources CONFIGURE_DEPENDS rewriter/*.cpp)
add_library(ladder_rewriter STATIC ${rewriter_sources} profile_json.cpp)
target_link_libraries(ladder_rewriter PUBLIC ladder_report)
set_target_properties(ladder_rewriter PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(NOT LADDER_HAVE_CPU_DEVICE)
  return()
endif()

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
list(FILTER runtime_sources EXCLUDE REGEX "/debug_info_[a-z]+\\.cpp$")
list(APPEND runtime_sources runtime/reporting/debug_info_${DebugInfo_READER}.cpp)
add_library(ladder_cpu_device SHARED ${runtime_sources})
target_include_directories(ladder_cpu_device SYSTEM PUBLIC include)
target_link_libraries(ladder_cpu_device
  PUBLIC ladder_report
  PRIVATE ladder_rewriter Boost::context DebugInfo::DebugInfo OpenBLAS::OpenBLAS)

# Checked code instantiates the same templates with hooks in them, and the runtime must never end up
# calling those copies.
target_link_options(ladder_cpu_device PRIVATE -Wl,-Bsymbolic-functions)

# See program_image.cpp.
target_link_options(ladder_cpu_device PRIVATE -Wl,--wrap=dl_iterate_phdr)

# The hooks run for every access of a kernel. Packing their arguments into vector registers only
# slows them down.
target_compile_options(ladder_cpu_device PRIVATE
  -O2 -fno-tree-vectorize -fno-semantic-interposition -ftls-model=initial-exec)

# Two translation units of about equal size, which compile side by side.
set_target_properties(ladder_cpu_device PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set(hot_sources ${runtime_sources})
list(FILTER hot_sources INCLUDE REGEX "runtime/(execution|hooks|profile)/")
set_source_files_properties(${runtime_sources} PROPERTIES UNITY_GROUP api)
set_source_files_properties(${hot_sources} PROPERTIES UNITY_GROUP execution)
