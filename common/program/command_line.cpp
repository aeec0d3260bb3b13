// Splits a command line into options. It keeps CLI11, which is slow to compile, in one file.

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>

#include "common/program/choices.hpp"
#include "common/program/values.hpp"

namespace ladder {
namespace {

void declare(CLI::App& app, const Option& option) {
  if (option.takes == Takes::nothing) {
    app.add_flag(option.name, option.help);
    return;
  }
  CLI::Option* declared = app.add_option(option.name, CLI::callback_t{}, option.help);
  declared->type_name(option.value_name);
  if (option.takes == Takes::values) declared->expected(1, -1)->allow_extra_args()->delimiter(',');
}

}  // namespace

std::optional<Choices> Choices::parse(int argc, const char* const* argv, const std::string& title,
                                      const std::vector<Option>& options) {
  CLI::App app(title);
  app.footer("Numbers may be written 4096, 1e9, 2^28 or 384M. K, M and G are powers of 1024.");
  for (const Option& option : options) declare(app, option);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    std::fputs(app.help().c_str(), stdout);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(std::string(error.what()) + ". --help lists the options.");
  }

  Choices choices;
  for (const Option& each : options)
    choices.given_[each.name] = app.get_option(each.name)->results();
  return choices;
}

}  // namespace ladder
