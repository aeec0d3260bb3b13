/// @file
/// The CPU device's extra senses (cpu_device/inspect.hpp), callable on either device.
/// On a GPU these only run the work that they are given.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "cpu_device/inspect.hpp"

namespace ladder::device {

void name_buffer(const void* pointer, const std::string& name, int element_bytes);
void mark_uninitialized(const void* pointer);
void without_findings(const std::function<void()>& work);

/// Put every call of checked code inside one of these.
void run_case(const std::function<void()>& work);

/// Whether the host has yet to wait for a copy of pinned memory. A GPU cannot tell, and says no.
bool has_copies_in_flight();

int lend(const void* pointer, std::int64_t bytes, bool is_written, const std::string& borrower);

/// @return False on a GPU.
bool take_back(int number);

Finding at_current_line(Finding finding);
Finding at_last_allocation(Finding finding);

/// @return Nothing on a GPU.
std::optional<cpu_device::Profile> profile(const std::function<void()>& work);

}  // namespace ladder::device
