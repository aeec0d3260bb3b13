#include "cpu_device/runtime/streams/loans.hpp"

#include <fmt/core.h>

#include <map>

#include "cpu_device/inspect.hpp"
#include "cpu_device/runtime/api/call.hpp"
#include "cpu_device/runtime/lasting.hpp"
#include "cpu_device/runtime/memory/host_access.hpp"
#include "cpu_device/runtime/reporting/findings.hpp"
#include "cpu_device/runtime/streams/queue.hpp"

namespace ladder::cpu_device {
namespace {

struct Loan {
  std::string borrower;
  Rows rows;
  Access access;
  CallStack lent_at;
  std::int64_t kernels_before;  ///< How many had been queued at the start.
  bool began_beside_kernel;
};

struct Loans {
  std::map<int, Loan> by_number;
  int next_number = 0;
};

}  // namespace

void check_against_loans(const Rows& rows, Access access, const std::string& who) {
  for (const auto& [number, loan] : lasting<Loans>().by_number) {
    if (!conflict(loan.access, access)) continue;
    if (!ByteRanges(rows).first_overlap(ByteRanges(loan.rows))) continue;
    const Place place = here();
    report(
        Kind::stream_order, place,
        both_sides(place, fmt::format("{} {} a buffer on the host", who, does(access)),
                   loan.lent_at.place(),
                   fmt::format("while {} may still be {} it", loan.borrower, doing(loan.access))) +
            "That call only started the work. What should the host wait for first?");
  }
}

int lend(const void* pointer, std::int64_t bytes, bool is_written, const std::string& borrower) {
  const DeviceLock lock;
  const Rows rows{to_address(pointer), static_cast<size_t>(bytes)};
  const Access access = is_written ? Access::write : Access::read;
  if (bytes > 0) {
    check_against_buffers(rows.hull(), access, borrower);
    check_against_loans(rows, access, borrower);
  }
  auto& loans = lasting<Loans>();
  loans.by_number.emplace(loans.next_number,
                          Loan{borrower, rows, access, CallStack::capture(),
                               queue().kernels_queued(), queue().has_kernels_in_flight()});
  return loans.next_number++;
}

bool take_back(int number) {
  const DeviceLock lock;
  const Loan loan = lasting<Loans>().by_number.extract(number).mapped();
  return loan.began_beside_kernel || queue().kernels_queued() > loan.kernels_before;
}

}  // namespace ladder::cpu_device
