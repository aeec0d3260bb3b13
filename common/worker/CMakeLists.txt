# It is compiled once. Whoever links it also links one device's ladder_stopwatch_* library.
add_library(ladder_worker STATIC
  call.cpp channel.cpp fenced.cpp function.cpp process.cpp requests.cpp wire.cpp worker.cpp)
target_link_libraries(ladder_worker PUBLIC
  ladder_device_headers ladder_report OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
ladder_compile_quickly(ladder_worker)
