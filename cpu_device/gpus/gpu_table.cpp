#include "cpu_device/gpus/gpu_table.hpp"

#include <map>
#include <string_view>

#include "common/report/text.hpp"

namespace ladder::cpu_device {
namespace {

/// CMake writes a line for each JSON file in this folder: its name, and its text.
const std::map<std::string, std::string>& built_in_tables() {
  static const std::map<std::string, std::string> tables = {
#include "gpu_tables.inc"
  };
  return tables;
}

/// Calls `visit(key, figure)` for each number in a table.
template <typename Table, typename Visit>
void for_each_figure(Table& it, const Visit& visit) {
#define FIGURE(member) visit(#member, it.member)
#define UNIT(member) FIGURE(member.busy), FIGURE(member.latency)
  FIGURE(compute_capability), FIGURE(multiprocessors), FIGURE(threads_per_multiprocessor);
  FIGURE(blocks_per_multiprocessor), FIGURE(registers_per_multiprocessor);
  FIGURE(shared_bytes_per_multiprocessor), FIGURE(l2_bytes), FIGURE(memory_bytes);
  FIGURE(clock_hertz), FIGURE(peak_bytes_per_second);
  UNIT(fp32), UNIT(fp64), UNIT(integer), UNIT(integer_multiply), UNIT(special);
  UNIT(branch), UNIT(barrier), UNIT(shuffle);
  UNIT(shared), UNIT(shared_atomic), UNIT(shared_swap), FIGURE(shared_swap_again), UNIT(constant),
      FIGURE(l1_latency);
  UNIT(half_matrix), UNIT(double_matrix), UNIT(small_double_matrix);
  UNIT(l2_read), FIGURE(l2_read_alone), FIGURE(l2_read_line);
  FIGURE(l2_write), FIGURE(l2_write_line), FIGURE(l2_write_part);
  FIGURE(l2_atomic), FIGURE(l2_atomic_line);
  UNIT(memory_read), FIGURE(memory_read_alone), FIGURE(memory_write);
  UNIT(block), FIGURE(warp_start);
  FIGURE(crowded_sector), FIGURE(crowded_word), FIGURE(crowded_float);
  FIGURE(launch_seconds), FIGURE(call_seconds), FIGURE(copy_seconds);
  FIGURE(upload_bytes_per_second), FIGURE(download_bytes_per_second);
  FIGURE(both_ways_bytes_per_second);
  FIGURE(pageable_upload_bytes_per_second), FIGURE(pageable_download_bytes_per_second);
  FIGURE(host_bytes_per_second), FIGURE(host_threads_bytes_per_second);
  FIGURE(sgemm_flops_per_second), FIGURE(dgemm_flops_per_second);
#undef UNIT
#undef FIGURE
}

}  // namespace

Json to_json(const GpuTable& table) {
  Json::Members members = {{"name", table.name}, {"measured", table.is_measured}};
  for_each_figure(table,
                  [&](const char* key, double figure) { members.emplace_back(key, figure); });
  return Json::object(members);
}

GpuTable gpu_table_from(const Json& json) {
  GpuTable table;
  table.name = one_line(json["name"].text());
  table.is_measured = json["measured"].flag();
  for_each_figure(table, [&](const char* key, double& figure) {
    figure = json[key].number();
    json[key].require(figure > 0, "above 0");
  });
  return table;
}

std::vector<std::string> known_gpus() {
  std::vector<std::string> names;
  for (const auto& [name, text] : built_in_tables()) names.push_back(name);
  return names;
}

GpuTable load_gpu_table(const std::string& choice) {
  const auto known = built_in_tables().find(choice.empty() ? "h100" : lower_case(choice));
  const std::optional<Json> json =
      known != built_in_tables().end() ? Json::parse(known->second) : Json::load(choice);
  if (json) return gpu_table_from(*json);
  throw std::runtime_error("there is no GPU called \"" + one_line(choice) + "\"; choose " +
                           join(known_gpus(), ", ") + ", or a file from `ladder probe --table`");
}

std::string with_article(const GpuTable& table) {
  // These names are read out a letter at a time.
  const bool starts_with_vowel = table.name.find_first_of("AEFHILMNORSX") == 0;
  return (starts_with_vowel ? "an " : "a ") + table.name +
         (table.is_measured ? "" : " (unchecked)");
}

}  // namespace ladder::cpu_device
