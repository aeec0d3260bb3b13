#include "common/worker/worker.hpp"

#include <utility>

#include "common/worker/process.hpp"

namespace ladder::worker {
namespace {

std::shared_ptr<Process> current;

}  // namespace

void employ(std::shared_ptr<Process> process) { current = std::move(process); }

const std::shared_ptr<Process>& employed() { return current; }

std::string exchange(const std::string& request) { return current->exchange(request); }

void Discard::operator()(void* object) const {
  if (is_local) return destroy(object);
  if (!current || maker.lock() != current) return;
  try {
    exchange(request_for(
        +[](void (*function)(void*), void* it) { function(it); }, destroy, object));
  } catch (const std::exception&) {
    return;  // A worker that has ended says so again at the next request.
  }
}

}  // namespace ladder::worker
