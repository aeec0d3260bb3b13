#include "tools/classroom/isolation/mounts.hpp"

#include <algorithm>
#include <set>

#include "tools/ladder/grading/machine.hpp"
#include "tools/toolchain/settings.hpp"

namespace ladder::classroom {
namespace {

namespace fs = std::filesystem;
using toolchain::Arguments;
using toolchain::operator+;  // NOLINT(misc-unused-using-decls): the check misses operators.

/// The installation that a tool belongs to, such as a conda environment or the CUDA Toolkit. For a
/// tool in ~/bin that would be the whole home folder, so then it is the tool alone.
fs::path installation_of(const fs::path& tool) {
  const fs::path prefix = tool.parent_path().parent_path();
  const fs::path home = toolchain::environment_variable("HOME");
  const bool is_too_wide = !prefix.has_relative_path() ||
                           is_within(fs::weakly_canonical(home), fs::weakly_canonical(prefix));
  return is_too_wide ? tool : prefix;
}

/// The libraries that were found outside the build folder.
std::vector<fs::path> linked_libraries() {
  std::vector<fs::path> libraries;
  for (const std::string& value : toolchain::all_setting_values()) {
    if (value.starts_with('/') && value.find(".so") != std::string::npos)
      libraries.emplace_back(value);
  }
  return libraries;
}

/// In order, so that a folder comes before what it holds.
std::set<fs::path> system_paths() {
  std::set<fs::path> paths = {"/usr",
                              "/bin",
                              "/sbin",
                              "/lib",
                              "/lib64",
                              "/etc/alternatives",
                              "/etc/ld.so.cache",
                              "/etc/ld.so.conf",
                              "/etc/ld.so.conf.d",
                              "/etc/openmpi",
                              "/sys/devices/system"};
  std::vector<fs::path> tools = linked_libraries();
  for (const char* key : {"cxx", "ld", "nm", "objcopy", "objdump"})
    tools.emplace_back(toolchain::setting(key));
  for (const std::string& word : toolchain::setting_list("nvcc")) tools.emplace_back(word);
  tools.push_back(find_program("compute-sanitizer"));
  for (const fs::path& tool : tools) {
    if (!tool.is_absolute() || is_within(fs::weakly_canonical(tool), toolchain::library_folder()))
      continue;
    paths.insert(
        {installation_of(tool.lexically_normal()), installation_of(fs::weakly_canonical(tool))});
  }
  return paths;
}

Arguments gpu_mounts() {
  Arguments options = {"--ro-bind", "/sys", "/sys"};
  for (const fs::directory_entry& device : fs::directory_iterator("/dev")) {
    const std::string name = device.path().filename();
    // Under WSL the GPU is /dev/dxg.
    if (name.starts_with("nvidia") || name == "dxg")
      options = options + Arguments{"--dev-bind", device.path(), device.path()};
  }
  return options;
}

}  // namespace

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

Arguments system_mounts(const std::vector<fs::path>& secrets) {
  std::set<fs::path> outermost_first;
  for (const fs::path& secret : secrets) {
    if (fs::exists(secret)) outermost_first.insert(fs::canonical(secret));
  }
  Arguments options;
  Arguments covers;
  fs::path last;
  for (const fs::path& path : system_paths()) {
    if (!fs::exists(path) || (!last.empty() && is_within(path, last))) continue;
    last = path;
    options = options + Arguments{"--ro-bind", path, path};
    const fs::path real = fs::canonical(path);
    for (const fs::path& secret : outermost_first) {
      if (!is_within(secret, real)) continue;
      const fs::path shown = path / secret.lexically_relative(real);
      covers = covers + (fs::is_directory(secret) ? Arguments{"--tmpfs", shown}
                                                  : Arguments{"--ro-bind", "/dev/null", shown});
    }
  }
  return options + covers + Arguments{"--proc", "/proc", "--dev", "/dev"};
}

Arguments mounts_for(const Access& access) {
  Arguments options = access.gpu ? gpu_mounts() : Arguments();
  for (const fs::path& path : access.readable)
    options = options + Arguments{"--ro-bind", path, path};
  for (const fs::path& path : access.writable) options = options + Arguments{"--bind", path, path};
  return options;
}

}  // namespace ladder::classroom
