#include "cpu_device/runtime/hooks/thread_hooks.hpp"

#include <pthread.h>
#include <semaphore.h>

namespace ladder::cpu_device {

constinit thread_local bool has_signalled = false;

extern "C" {

int ladder_pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*run)(void*),
                          void* argument) {
  has_signalled = true;
  return pthread_create(thread, attributes, run, argument);
}

int ladder_pthread_mutex_unlock(pthread_mutex_t* mutex) {
  has_signalled = true;
  return pthread_mutex_unlock(mutex);
}

int ladder_sem_post(sem_t* semaphore) {
  has_signalled = true;
  return sem_post(semaphore);
}
}

}  // namespace ladder::cpu_device
