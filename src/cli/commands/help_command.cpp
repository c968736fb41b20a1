// pidigits help [COMMAND]: what `pidigits [COMMAND] --help` prints.
#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.hpp"
#include "cli/options/parser.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {
namespace {

Exit print_help(const Command& root, const std::vector<std::string>& words) {
  std::vector<const char*> arguments{root.name.c_str()};
  const Command* command = &root;
  for (const std::string& word : words) {
    const auto found = std::ranges::find(command->subcommands, word, &Command::name);
    if (found == command->subcommands.end()) {
      throw InputError(fmt::format("'{}' has no command '{}' (see --help)", command->name, word));
    }
    command = &*found;
    arguments.push_back(word.c_str());
  }
  arguments.push_back("--help");
  return parse_arguments(root, static_cast<int>(arguments.size()), arguments.data())();
}

}  // namespace

Command help_command(std::function<Command()> root) {
  const auto words = std::make_shared<std::vector<std::string>>();
  return {.name = "help",
          .summary = "Describe the program, or one of its commands",
          .options = {text_list_option("COMMAND", "COMMAND", "Such as bbp, or bench pi", *words)},
          .action = [root = std::move(root), words] { return print_help(root(), *words); }};
}

}  // namespace pidigits::cli
