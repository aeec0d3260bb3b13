add_library(ladder_toolchain STATIC
  architectures.cpp build_json.cpp cache.cpp check.cpp compile_cpu.cpp compile_gpu.cpp
  definitions.cpp diagnostics.cpp files.cpp interrupts.cpp job.cpp link.cpp nvcc.cpp
  overreach.cpp pasted.cpp process.cpp recovery.cpp removed_features.cpp seal.cpp settings.cpp
  starter.cpp toolchain.cpp unset_locals.cpp unsupported.cpp)
target_link_libraries(ladder_toolchain PUBLIC ladder_report ladder_source PRIVATE Threads::Threads)

add_executable(ladder-cc ladder_cc.cpp)
target_link_libraries(ladder-cc PRIVATE ladder_lesson ladder_toolchain)

# Its time goes to the compilers that it starts, and every lesson waits for it to be built.
ladder_compile_quickly(ladder_toolchain ladder-cc)
set_source_files_properties(overreach.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1)  # Every verdict waits for its patterns.
