#include "orders.hpp"

#include "job.hpp"
#include "waiting.hpp"

namespace ladder::mpi {

void obey_orders() {
  while (true) {
    while (!has_message(leader, order_tag)) doze();
    const std::string order = receive(leader, order_tag);
    if (order.empty()) return;
    const std::string reply = worker::reply_to(order);
    if (errors_emitted() > 0) end_job();  // The CPU device has spoken, and the leader cannot know.
    send(leader, reply_tag, reply);
  }
}

void dismiss_ranks() {
  for (int rank = 1; rank < job_size(); ++rank) send(rank, order_tag, "");
}

std::vector<std::string> order(int ranks, const std::string& request) {
  expect_replies_from(ranks);
  for (int rank = 1; rank < ranks; ++rank) send(rank, order_tag, request);

  std::vector<std::string> replies = {worker::reply_to(request)};
  wait_for_replies();
  for (int rank = 1; rank < ranks; ++rank) replies.push_back(receive(rank, reply_tag));
  for (std::string& reply : replies) reply = std::string(worker::result_in(reply));
  return replies;
}

}  // namespace ladder::mpi
