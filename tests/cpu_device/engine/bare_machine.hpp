/// @file
/// Runs PTX on the engine alone, in the host's own memory.
#pragma once

#include "cpu_device/engine/grid.hpp"
#include "cpu_device/engine/program.hpp"

namespace ladder::cpu_device {

class BareMachine : engine::Environment, public engine::Observer {
 public:
  explicit BareMachine(std::string text) : text_(std::move(text)), program_(text_, *this) {}

  /// Every parameter is a pointer. Throws `engine::Stopped`.
  void launch(const std::string& name, const engine::GridShape& shape,
              const std::vector<const void*>& pointers,
              std::optional<std::pair<int, int>> first_and_count = {}) {
    const std::span bytes(reinterpret_cast<const char*>(pointers.data()), pointers.size() * 8);
    engine::Grid grid(program_.kernel(name), shape, bytes, {this});
    first_and_count ? grid.run_blocks(first_and_count->first, first_and_count->second) : grid.run();
  }

  void on_incident(const engine::Incident& incident) override { incidents.push_back(incident); }

  std::vector<engine::Incident> incidents;

 private:
  engine::u64 address_of(const ptx::Variable& variable) override {
    const auto [entry, is_new] = variables_.try_emplace(&variable, variable.bytes);
    if (is_new) program_.initialize(variable, entry->second.data());
    return reinterpret_cast<engine::u64>(entry->second.data());
  }
  const engine::Native* native(std::string_view /*function*/) override { return nullptr; }
  bool is_checked(const std::string& /*file*/) override { return true; }

  std::string text_;
  std::map<const ptx::Variable*, std::vector<char>> variables_;
  engine::Program program_;
};

}  // namespace ladder::cpu_device
