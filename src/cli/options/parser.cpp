#include "cli/options/parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "cli/console.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

constexpr std::size_t kHelpColumn = 26;

constexpr std::string_view built_for() {
  if (kHasCuda) return kHasOpenCl ? "CUDA, OpenCL and CPU" : "CUDA and CPU";
  return kHasOpenCl ? "OpenCL and CPU" : "CPU only";
}

void declare(CLI::App& app, const Option& option) {
  if (option.value.empty()) {
    const auto set = [&option] { option.take(""); };
    app.add_flag_callback(option.names, set, option.help);
    return;
  }
  const CLI::callback_t take_all = [&option](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) option.take(value);
    } catch (const InputError& error) {
      if (!option.names.starts_with('-')) throw;
      const std::string long_name = option.names.substr(option.names.rfind(',') + 1);
      throw InputError(fmt::format("{}: {}", long_name, error.what()));
    }
    return true;
  };
  CLI::Option* declared = app.add_option(option.names, take_all, option.help)->required(option.required);
  declared->type_name(option.value == option.names ? "" : option.value);
  if (option.repeated) declared->expected(1, -1)->allow_extra_args();
  if (option.recurs) declared->take_all();
}

void declare(CLI::App& app, const Command& command) {
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // /data/pi.txt is a path on every system
  for (const Option& option : command.options) declare(app, option);
  for (const Command& subcommand : command.subcommands) {
    declare(*app.add_subcommand(subcommand.name, subcommand.summary)->group("Commands"), subcommand);
  }
}

// An option before a command's name would fill another command's struct, and so be ignored.
void refuse_options_before(const CLI::App& app, const Command& subcommand) {
  if (app.parse_order().empty()) return;
  throw InputError(fmt::format("the command '{}' must come before its options", subcommand.name));
}

Action chosen_action(const CLI::App& app, const Command& command) {
  std::vector<std::string> names;
  for (const Command& subcommand : command.subcommands) {
    if (app.got_subcommand(subcommand.name)) {
      refuse_options_before(app, subcommand);
      return chosen_action(*app.get_subcommand(subcommand.name), subcommand);
    }
    names.push_back(subcommand.name);
  }
  if (command.action) return command.action;
  throw InputError(fmt::format("'{}' needs one of {}", command.name, fmt::join(names, ", ")));
}

// The examples are added here because newer versions of CLI11 would reflow them as a paragraph.
std::string help_text(const CLI::App& app, const Command& command, const std::string& options) {
  for (const Command& subcommand : command.subcommands) {
    if (app.got_subcommand(subcommand.name)) {
      return help_text(*app.get_subcommand(subcommand.name), subcommand, options);
    }
  }
  std::string text = options.substr(0, options.find_last_not_of("\n ") + 1) + '\n';
  if (!command.examples.empty())
    text += fmt::format("\nExamples:\n  {}\n", fmt::join(command.examples, "\n  "));
  return text;
}

Action printing(std::string text) {
  return [text = std::move(text)] {
    print(text);
    return Exit::done;
  };
}

}  // namespace

Action parse_arguments(const Command& root, int argc, const char* const* argv) {
  CLI::App app(root.summary, root.name);
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "pidigits " PIDIGITS_VERSION, "Print the version");
  declare(app, root);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return printing(help_text(app, root, app.help()));
  } catch (const CLI::CallForVersion& version) {
    return printing(fmt::format("{} ({})\n", version.what(), built_for()));
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see --help)", error.what()));
  }
  return chosen_action(app, root);
}

}  // namespace pidigits::cli
