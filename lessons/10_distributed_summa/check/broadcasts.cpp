#include "broadcasts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <optional>
#include <span>
#include <vector>

#include "common/report/units.hpp"
#include "common/verify/fault.hpp"
#include "cpu_device/inspect.hpp"
#include "job.hpp"
#include "orders.hpp"
#include "waiting.hpp"

namespace ladder::mpi {
namespace {

/// What every rank of a broadcast must agree on.
struct Terms {
  std::int64_t root = 0;
  std::int64_t bytes = 0;

  bool operator==(const Terms&) const = default;
};

/// MPI checks no terms, and lets a short broadcast return before the others have joined it. So a
/// faulty program may work by luck. Here the ranks also exchange their terms, which checks them and
/// makes every broadcast wait for everyone, as the standard allows.
struct Broadcast {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Request exchange = MPI_REQUEST_NULL;
  Terms terms;
  std::vector<Terms> terms_by_rank;
  std::string group;  ///< "its row"
  bool is_root = false;
  int loan = 0;
};

struct Watch {
  Traffic traffic;
  std::list<Broadcast> unfinished;
};

std::optional<Watch> current_watch;

int size_of(MPI_Comm communicator) {
  int size = 0;
  MPI_Comm_size(communicator, &size);
  return size;
}

std::string name_of_group(MPI_Comm communicator) {
  char name[MPI_MAX_OBJECT_NAME] = {};
  int length = 0;
  MPI_Comm_get_name(communicator, name, &length);
  return length > 0 ? name : "a communicator";
}

void note_change() {
  double bytes = 0;
  for (const Broadcast& broadcast : current_watch->unfinished) bytes += broadcast.terms.bytes;
  note_progress(bytes);
}

Whereabouts waiting_in(const char* call) {
  return [call] {
    const std::string place = place_of(cpu_device::at_current_line({}));
    std::string text = fmt::format("waits in {}{}{}", call, place.empty() ? "" : " at ", place);
    if (current_watch->unfinished.empty()) return text;
    const Broadcast& oldest = current_watch->unfinished.front();
    return text + fmt::format(", for root {} of {}", oldest.terms.root, oldest.group);
  };
}

void count(const Broadcast& broadcast) {
  Traffic& traffic = current_watch->traffic;
  if (broadcast.is_root) {
    traffic.sent_bytes += broadcast.terms.bytes * (std::ssize(broadcast.terms_by_rank) - 1);
    ++traffic.sent_broadcasts;
  } else {
    traffic.received_bytes += broadcast.terms.bytes;
  }
}

int start_broadcast(const char* call, void* buffer, int elements, MPI_Datatype type, int root,
                    MPI_Comm group, MPI_Request* request) {
  if (size_of(group) == 1 || elements < 0) {
    return PMPI_Ibcast(buffer, elements, type, root, group, request);
  }
  int rank = 0;
  int element_bytes = 0;
  MPI_Comm_rank(group, &rank);
  MPI_Type_size(type, &element_bytes);

  Broadcast& broadcast = current_watch->unfinished.emplace_back();
  broadcast.terms = {root, std::int64_t{elements} * element_bytes};
  broadcast.terms_by_rank.resize(size_of(group));
  broadcast.group = name_of_group(group);
  broadcast.is_root = rank == root;
  broadcast.loan = cpu_device::lend(buffer, broadcast.terms.bytes, !broadcast.is_root, call);
  count(broadcast);
  note_change();

  MPI_Iallgather(&broadcast.terms, sizeof(Terms), MPI_BYTE, broadcast.terms_by_rank.data(),
                 sizeof(Terms), MPI_BYTE, group, &broadcast.exchange);
  const int status = PMPI_Ibcast(buffer, elements, type, root, group, request);
  broadcast.request = *request;
  return status;
}

void require_agreement(const Broadcast& broadcast) {
  const std::vector<Terms>& all = broadcast.terms_by_rank;
  if (std::equal(all.begin() + 1, all.end(), all.begin())) return;
  std::string text =
      fmt::format("A rank and the rest of {} disagree about a broadcast.\n", broadcast.group);
  for (size_t i = 0; i < all.size(); ++i) {
    text += fmt::format("number {} passes root {} and {}\n", i, all[i].root,
                        count_of(all[i].bytes, "byte"));
  }
  end_job(cpu_device::at_current_line(verify::error(
      Kind::api,
      text + "All must pass the same root and count. Has one of them skipped a broadcast?")));
}

/// Whether every rank has joined the broadcasts that are among `requests`.
bool have_all_joined(std::span<const MPI_Request> requests) {
  for (Broadcast& broadcast : current_watch->unfinished) {
    if (std::find(requests.begin(), requests.end(), broadcast.request) == requests.end()) continue;
    int is_exchanged = 0;
    PMPI_Test(&broadcast.exchange, &is_exchanged, MPI_STATUS_IGNORE);
    if (is_exchanged == 0) return false;
    require_agreement(broadcast);
  }
  return true;
}

void finish_broadcast(MPI_Request request) {
  std::list<Broadcast>& unfinished = current_watch->unfinished;
  const auto found = std::find_if(unfinished.begin(), unfinished.end(),
                                  [&](const Broadcast& one) { return one.request == request; });
  if (found == unfinished.end()) return;
  const bool was_overlapped = cpu_device::take_back(found->loan);
  if (found->is_root && was_overlapped) ++current_watch->traffic.overlapped_broadcasts;
  unfinished.erase(found);
  note_change();
}

/// One of the library's tests, which sets its flag if the matching wait would return.
using Test = std::function<void(int& flag)>;

bool try_once(std::span<MPI_Request> requests, const Test& test) {
  if (!have_all_joined(requests)) return false;
  const std::vector<MPI_Request> before(requests.begin(), requests.end());
  int flag = 0;
  test(flag);
  for (size_t i = 0; i < before.size(); ++i) {
    if (requests[i] != before[i]) finish_broadcast(before[i]);
  }
  return flag != 0;
}

int wait_in(const char* call, std::span<MPI_Request> requests, const Test& test) {
  wait_until([&] { return try_once(requests, test); }, waiting_in(call));
  return MPI_SUCCESS;
}

int wait_for_one(const char* call, MPI_Request* request, MPI_Status* status = MPI_STATUS_IGNORE) {
  return wait_in(call, {request, 1}, [&](int& flag) { PMPI_Test(request, &flag, status); });
}

int test_in(const char* call, std::span<MPI_Request> requests, int* flag, const Test& test) {
  *flag = try_once(requests, test) ? 1 : 0;
  if (*flag == 0) note_waiting(waiting_in(call));
  return MPI_SUCCESS;
}

int meet(const char* call, MPI_Comm group) {
  MPI_Request request = MPI_REQUEST_NULL;
  note_change();
  MPI_Ibarrier(group, &request);
  return wait_for_one(call, &request);
}

Test test_of_some(int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses) {
  *done = 0;
  return [=](int& flag) {
    PMPI_Testsome(count, requests, done, indices, statuses);
    flag = *done != 0 ? 1 : 0;
  };
}

std::span<MPI_Request> span_of(MPI_Request* requests, int count) {
  return {requests, static_cast<size_t>(std::max(count, 0))};
}

}  // namespace

Traffic watch_mpi(int ranks, const std::function<void()>& work) {
  current_watch.emplace();
  note_change();
  try {
    work();
  } catch (const std::exception&) {
    const Record cause = worker::record_of_exception();
    const bool is_orderly = ranks == 1 || (std::holds_alternative<NotStarted>(cause) &&
                                           current_watch->unfinished.empty());
    current_watch.reset();
    if (is_orderly) throw;
    emit(cause);
    end_job();
  }
  if (!current_watch->unfinished.empty()) {
    end_job(verify::error(Kind::stream_order,
                          "The step returns with a broadcast that it never waited for.\n"
                          "Does the request of every MPI_Ibcast reach a wait, on the root too?"));
  }
  const Traffic traffic = current_watch->traffic;
  current_watch.reset();
  return traffic;
}

// Outside `watch_mpi`, each of these is the library's own. Inside, none blocks without polling.

extern "C" {

int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm group) {
  if (!current_watch) return PMPI_Bcast(buffer, count, type, root, group);
  MPI_Request request = MPI_REQUEST_NULL;
  start_broadcast(__func__, buffer, count, type, root, group, &request);
  return wait_for_one(__func__, &request);
}

int MPI_Ibcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm group,
               MPI_Request* request) {
  if (!current_watch) return PMPI_Ibcast(buffer, count, type, root, group, request);
  return start_broadcast(__func__, buffer, count, type, root, group, request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  return current_watch ? wait_for_one(__func__, request, status) : PMPI_Wait(request, status);
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  if (!current_watch) return PMPI_Waitall(count, requests, statuses);
  return wait_in(__func__, span_of(requests, count),
                 [&](int& flag) { PMPI_Testall(count, requests, &flag, statuses); });
}

int MPI_Waitany(int count, MPI_Request* requests, int* index, MPI_Status* status) {
  if (!current_watch) return PMPI_Waitany(count, requests, index, status);
  return wait_in(__func__, span_of(requests, count),
                 [&](int& flag) { PMPI_Testany(count, requests, index, &flag, status); });
}

int MPI_Waitsome(int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses) {
  if (!current_watch) return PMPI_Waitsome(count, requests, done, indices, statuses);
  return wait_in(__func__, span_of(requests, count),
                 test_of_some(count, requests, done, indices, statuses));
}

int MPI_Test(MPI_Request* request, int* is_done, MPI_Status* status) {
  if (!current_watch) return PMPI_Test(request, is_done, status);
  return test_in(__func__, {request, 1}, is_done,
                 [&](int& flag) { PMPI_Test(request, &flag, status); });
}

int MPI_Testall(int count, MPI_Request* requests, int* is_done, MPI_Status* statuses) {
  if (!current_watch) return PMPI_Testall(count, requests, is_done, statuses);
  return test_in(__func__, span_of(requests, count), is_done,
                 [&](int& flag) { PMPI_Testall(count, requests, &flag, statuses); });
}

int MPI_Testany(int count, MPI_Request* requests, int* index, int* is_done, MPI_Status* status) {
  if (!current_watch) return PMPI_Testany(count, requests, index, is_done, status);
  *index = MPI_UNDEFINED;
  return test_in(__func__, span_of(requests, count), is_done,
                 [&](int& flag) { PMPI_Testany(count, requests, index, &flag, status); });
}

int MPI_Testsome(int count, MPI_Request* requests, int* done, int* indices, MPI_Status* statuses) {
  if (!current_watch) return PMPI_Testsome(count, requests, done, indices, statuses);
  int is_done = 0;
  return test_in(__func__, span_of(requests, count), &is_done,
                 test_of_some(count, requests, done, indices, statuses));
}

int MPI_Barrier(MPI_Comm group) {
  return current_watch ? meet(__func__, group) : PMPI_Barrier(group);
}

int MPI_Comm_split(MPI_Comm group, int color, int key, MPI_Comm* part) {
  if (current_watch) meet(__func__, group);
  return PMPI_Comm_split(group, color, key, part);
}
}

}  // namespace ladder::mpi
