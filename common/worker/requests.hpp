/// @file
/// Has another process call a function, and returns what it returned or throws what it threw.
#pragma once

#include <string>

#include "common/report/records.hpp"
#include "common/worker/wire.hpp"

namespace ladder::worker {

template <typename Result, typename... Parameters>
std::string serve(Reader& request) {
  const auto function = request.get<Result (*)(Parameters...)>();
  // Braces read the arguments from left to right.
  std::tuple<std::decay_t<Parameters>...> arguments{request.get<std::decay_t<Parameters>>()...};
  return pack_result([&] { return std::apply(function, arguments); });
}

template <typename Result, typename... Parameters>
std::string request_for(Result (*function)(Parameters...),
                        const std::decay_t<Parameters>&... arguments) {
  return pack(&serve<Result, Parameters...>, function, arguments...);
}

/// Carries out a request. It never throws: an exception goes into the reply.
std::string reply_to(const std::string& request);

/// The packed result in a reply.
/// @throws verify::FaultFound, StepNotStarted or device::Unavailable, if the function threw.
std::string_view result_in(const std::string& reply);

/// What to report for the exception that is being handled.
Record record_of_exception();

}  // namespace ladder::worker
