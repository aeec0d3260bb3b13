#include "common/worker/requests.hpp"

#include <fmt/core.h>

#include "common/cuda/errors.hpp"
#include "common/device/errors.hpp"
#include "common/verify/fault.hpp"

namespace ladder::worker {
namespace {

// A reply is a result or a record, and then one of these letters.
constexpr char result_mark = '=';
constexpr char exception_mark = '!';

/// The finding for an error that CUDA described in `text`.
Finding explain_cuda_error(const std::string& text) {
  const auto says = [&](const char* words) { return text.find(words) != std::string::npos; };
  const std::string whereabouts = "\nA kernel did that earlier. To find its line: --device cpu";
  if (says("illegal memory access")) return verify::error(Kind::out_of_bounds, text + whereabouts);
  if (says("misaligned address")) return verify::error(Kind::misaligned, text + whereabouts);
  if (says("configuration") || says("for launch") || says("cudaGetLastError")) {
    return verify::error(Kind::launch, text +
                                           "\nA block has 1 to 1024 threads; a grid has at least "
                                           "one block, and at most 65535 along y or z.");
  }
  return verify::error(Kind::api, text);
}

}  // namespace

Record record_of_exception() {
  try {
    throw;
  } catch (const StepNotStarted&) {
    return NotStarted{};
  } catch (const device::Unavailable& error) {
    return Refused{error.what()};
  } catch (const verify::FaultFound& fault) {
    return fault.finding();
  } catch (const CudaError& error) {
    Finding finding = explain_cuda_error(error.what());
    finding.file = error.file();
    finding.line = error.line();
    return finding;
  } catch (const device::Error& error) {
    return explain_cuda_error(fmt::format("After the step, CUDA reported: {}.", error.what()));
  } catch (const std::exception& error) {
    return verify::error(Kind::crash, fmt::format("The step threw an exception: {}", error.what()));
  }
}

std::string reply_to(const std::string& request) {
  try {
    Reader reader(request);
    return reader.get<std::string (*)(Reader&)>()(reader) + result_mark;
  } catch (const std::exception&) {
    return line_of(record_of_exception()) + exception_mark;
  }
}

std::string_view result_in(const std::string& reply) {
  const std::string_view content = std::string_view(reply).substr(0, reply.size() - 1);
  if (reply.ends_with(result_mark)) return content;
  const Record record = parse_record(std::string(content)).value_or(Progress{});
  if (std::holds_alternative<NotStarted>(record)) throw StepNotStarted();
  if (const auto* refused = std::get_if<Refused>(&record)) {
    throw device::Unavailable(refused->message);
  }
  const auto* finding = std::get_if<Finding>(&record);
  if (finding == nullptr || finding->severity != Severity::error) throw Garbled();
  throw verify::FaultFound(*finding);
}

}  // namespace ladder::worker
