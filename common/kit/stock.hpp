/// @file
/// Keeps arrays from one timed case for the next, since gigabytes take seconds to fill and to pin.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace ladder::kit {

class Stock {
 public:
  /// Before anything new is made, all that this case has not asked for is freed.
  std::shared_ptr<void> find_or_make(const std::string& key,
                                     const std::function<std::shared_ptr<void>()>& make) {
    if (in_use_.contains(key)) return in_use_[key];
    if (spare_.contains(key)) return in_use_.insert(spare_.extract(key)).position->second;
    spare_.clear();
    return in_use_.emplace(key, make()).first->second;
  }

  void start_case() {
    spare_.merge(in_use_);
    in_use_.clear();
  }

 private:
  std::map<std::string, std::shared_ptr<void>> in_use_;
  std::map<std::string, std::shared_ptr<void>> spare_;
};

}  // namespace ladder::kit
