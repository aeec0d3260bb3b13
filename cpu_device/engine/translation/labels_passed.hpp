/// @file
/// Which ranges of the debug information hold a statement.
#pragma once

#include <set>
#include <span>

#include "cpu_device/ptx/debug_info.hpp"

namespace ladder::cpu_device::engine {

class LabelsPassed {
 public:
  /// `statement` is one of `all`.
  LabelsPassed(std::span<const ptx::Statement> all, const ptx::Statement& statement) {
    for (const ptx::Statement& one : all.first(&statement - all.data())) {
      if (one.kind == ptx::Statement::Kind::label) labels_.insert(one.name);
    }
  }

  bool is_in(ptx::LabelRange range) const {
    return range.first.empty() || (labels_.contains(range.first) && !labels_.contains(range.end));
  }

 private:
  std::set<std::string_view> labels_;
};

}  // namespace ladder::cpu_device::engine
