#include "common/worker/worker.hpp"

#include <utility>

namespace ladder::worker {
namespace {

std::shared_ptr<Process> current;

}  // namespace

void employ(std::shared_ptr<Process> process) { current = std::move(process); }

const std::shared_ptr<Process>& employed() { return current; }

void Discard::operator()(void* object) const {
  if (is_local) return destroy(object);
  if (!current || maker.lock() != current) return;
  try {
    ask(destroy, object);
  } catch (const std::exception&) {
    return;  // A worker that has ended says so again at the next request.
  }
}

}  // namespace ladder::worker
