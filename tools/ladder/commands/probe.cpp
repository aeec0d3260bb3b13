
#include "tools/ladder/commands/preamble.hpp"
#include "tools/ladder/commands/program.hpp"
#include "tools/ladder/views/grade_view.hpp"
#include "tools/ladder/views/terminal.hpp"

namespace ladder {

int probe_command(const Options& options) {
  const Machine machine = prepare_machine(options);
  Command command{.arguments = {probe_program(machine)}, .interactive = true};
  if (!options.json.empty())
    command.arguments.insert(command.arguments.end(), {"--json", options.json});
  if (!options.table.empty())
    command.arguments.insert(command.arguments.end(), {"--table", options.table});
  print(device_line(machine));

  const Trial trial = try_program(machine.device, command);
  print(trial_text(trial));
  return trial.verdict == Verdict::passed ? exit_passed : exit_cannot_run;
}

}  // namespace ladder
