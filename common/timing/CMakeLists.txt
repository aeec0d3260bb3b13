add_library(ladder_timing STATIC ceilings.cpp launches.cpp repeats.cpp)
target_link_libraries(ladder_timing PUBLIC ladder_report)
ladder_compile_quickly(ladder_timing)

# What differs between the devices.
if(LADDER_HAVE_CPU_DEVICE)
  add_library(ladder_stopwatch_cpu STATIC stopwatch_cpu.cpp)
  # CMake may name the archive before those that call it, where it would be passed over.
  target_sources(ladder_stopwatch_cpu INTERFACE $<TARGET_OBJECTS:ladder_stopwatch_cpu>)
endif()
if(LADDER_HAVE_GPU)
  add_library(ladder_stopwatch_gpu STATIC copies.cpp)
  ladder_add_gpu_sources(ladder_stopwatch_gpu stopwatch_gpu.cu)
endif()
foreach(device IN LISTS LADDER_DEVICES)
  target_link_libraries(ladder_stopwatch_${device} PUBLIC ladder_device_${device})
  target_link_options(ladder_stopwatch_${device} INTERFACE LINKER:--no-as-needed)
endforeach()
