#include "common/kit/overseer.hpp"

#include <fmt/core.h>

#include <utility>

#include "common/cuda/errors.hpp"
#include "common/device/errors.hpp"
#include "common/kit/case.hpp"

namespace ladder::kit {
namespace {

/// Runs `work`. If the worker blames the machine, this returns the finding for when that is untrue.
verify::Fault excuse_from(const Overseer::Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const device::Unavailable& error) {
    return verify::error(
        Kind::crash,
        fmt::format("With this file, and only with it, the grader cannot set up the case: "
                    "{}\nDoes the code hold on to memory, or damage it?",
                    error.what()));
  } catch (const worker::Ended& ended) {
    if (!ended.may_be_the_machine()) throw;
    return ended.finding();
  }
}

}  // namespace

Overseer::Overseer(std::optional<worker::Recipe> worker, std::optional<worker::Recipe> blank_worker)
    : worker_(std::move(worker)), blank_worker_(std::move(blank_worker)) {
  if (worker_) worker_->listener = [this](const Record& record) { hear(record); };
  if (blank_worker_) blank_worker_->listener = [](const Record& /*ignored*/) {};
}

void Overseer::engage(const std::optional<worker::Recipe>& recipe) {
  if (recipe && !worker::employed()) worker::employ(std::make_shared<worker::Process>(*recipe));
}

void Overseer::dismiss() {
  stock_ = {};
  worker::employ(nullptr);
}

void Overseer::hear(const Record& record) {
  const auto* finding = std::get_if<Finding>(&record);
  has_error_ |= finding != nullptr && finding->severity == Severity::error;
  has_hung_ |= finding != nullptr && finding->kind == Kind::hang;
  lacks_feature_ |= std::holds_alternative<Unsupported>(record);
  if (!is_silent_ || std::holds_alternative<Progress>(record)) emit(record);
}

void Overseer::fail(const Finding& finding) {
  if (!has_failed()) emit(finding);
  has_failed_ = true;
}

/// @throws device::Unavailable if a worker with no checked code in it fares no better.
void Overseer::test_excuse(const Work& work) {
  dismiss();
  engage(blank_worker_);
  std::string refusal;
  try {
    work();
  } catch (const device::Unavailable& error) {
    refusal = error.what();
  } catch (const worker::Ended& ended) {
    refusal = "The grader cannot run here. " + ended.finding().message;
  } catch (const StepNotStarted&) {
    refusal.clear();  // It got as far as the step, which it does not have.
  }
  dismiss();
  if (!refusal.empty()) throw device::Unavailable(refusal);
}

/// A machine can also fail for a moment, so only a second false excuse is the code's fault.
void Overseer::run_in_worker(const Work& work) {
  if (!worker_) return work();
  for (int tries = 1;; ++tries) {
    engage(worker_);
    const verify::Fault if_untrue = excuse_from(work);
    if (!if_untrue) return;
    if (!has_error_ && !lacks_feature_) test_excuse(work);
    if (has_error_ || lacks_feature_ || tries == 2) throw verify::FaultFound(*if_untrue);
  }
}

bool Overseer::passes(const Work& work) {
  is_silent_ = has_failed();
  has_error_ = lacks_feature_ = false;
  const int earlier_errors = errors_emitted();
  try {
    run_in_worker(work);
    if (!has_error_ && errors_emitted() == earlier_errors) return true;
  } catch (const NotTaken&) {
    throw;
  } catch (const LessonError&) {
    throw;
  } catch (const std::exception&) {
    const Record cause = worker::record_of_exception();
    const auto* finding = std::get_if<Finding>(&cause);
    if (!has_failed() && lacks_feature_) throw LacksFeature();
    if (!has_failed() && finding == nullptr) throw;
    // The CPU device's own report comes first and is the cause. Only the result adds news to it.
    const bool is_news =
        !has_failed() || (finding != nullptr && finding->kind == Kind::wrong_result);
    if (is_news && !is_silent_) emit(*finding);
  }
  has_failed_ = true;
  dismiss();
  return false;
}

bool Overseer::survives(const Work& work) {
  constexpr double most_seconds = 20;
  is_silent_ = true;
  try {
    engage(worker_);
    if (worker::employed()) worker::employed()->limit_to(most_seconds);
    work();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace ladder::kit
