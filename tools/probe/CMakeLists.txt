add_library(ladder_probe STATIC pcie.cpp survey.cpp)
target_link_libraries(ladder_probe PUBLIC ladder_gpu_table ladder_program)
target_compile_options(ladder_probe PRIVATE -O0)

add_library(ladder_probe_main OBJECT main.cpp)
target_link_libraries(ladder_probe_main PUBLIC ladder_probe)

# `ladder probe` starts the one for its device.
foreach(device IN LISTS LADDER_DEVICES)
  add_executable(ladder-probe-${device} survey_${device}.cpp)
  target_link_libraries(ladder-probe-${device} PRIVATE ladder_probe_main ladder_stopwatch_${device})
  add_dependencies(lesson_parts ladder-probe-${device})
endforeach()

if(LADDER_HAVE_GPU)
  target_sources(ladder-probe-gpu PRIVATE table_gpu.cpp)
  ladder_add_gpu_sources(ladder-probe-gpu kernels.cu traffic.cu units.cu)
endif()
