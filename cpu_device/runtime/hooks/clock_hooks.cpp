// Checked code reads the host's clocks through these: see hooked_symbols.txt.

#include <sys/time.h>

#include <chrono>
#include <ctime>

#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/streams/timing.hpp"

namespace ladder::cpu_device {
namespace {

void note_reading() {
  const DeviceLock lock;
  timing().note_clock_reading();
}

}  // namespace

// These return classes, so they get their plain names without C's linkage.
std::chrono::steady_clock::time_point steady_now() asm("ladder_steady_now");
std::chrono::system_clock::time_point system_now() asm("ladder_system_now");

std::chrono::steady_clock::time_point steady_now() {
  note_reading();
  return std::chrono::steady_clock::now();
}

std::chrono::system_clock::time_point system_now() {
  note_reading();
  return std::chrono::system_clock::now();
}

extern "C" {

std::clock_t ladder_clock() {
  note_reading();
  return std::clock();
}

int ladder_clock_gettime(clockid_t which, timespec* time) {
  note_reading();
  return clock_gettime(which, time);
}

int ladder_gettimeofday(timeval* time, void* zone) {
  note_reading();
  return gettimeofday(time, zone);
}

double ladder_omp_get_wtime() {
  return std::chrono::duration<double>(steady_now().time_since_epoch()).count();
}
}

}  // namespace ladder::cpu_device
