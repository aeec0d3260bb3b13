#include "tools/probe/survey.hpp"

namespace ladder::probe {

std::optional<Survey> take_survey() { return std::nullopt; }

cpu_device::GpuTable make_table(const Survey& /*survey*/) { return {}; }

}  // namespace ladder::probe
