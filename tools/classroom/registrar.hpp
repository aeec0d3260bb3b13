/// @file
/// Adds a download to the records of a class.
///
/// Downloads may come in any order and more than once, and no work is lost by that: an answer is
/// replaced by a newer one, but never by an earlier one or by none.
#pragma once

#include <string>
#include <vector>

#include "tools/classroom/intake/arrivals.hpp"
#include "tools/classroom/store/store.hpp"

namespace ladder::classroom {

/// Brings `record` up to date, and puts the files in `store`. The record is not saved.
/// Returns a sentence for each thing that the instructor should look at.
std::vector<std::string> admit(const Arrival& arrival, const std::string& download,
                               StudentRecord& record, Store& store);

/// It takes the place of any of the same name.
void keep_writing(const Writing& writing, StudentRecord& record);

/// What stands for a lesson that no download has been searched for, for this student.
Result unseen_result(const Terms& terms, const std::string& why);

}  // namespace ladder::classroom
