// A command's name always comes before its options, so in each shell the script first follows the leading
// words down the tree of commands, and then offers what belongs to that command.
#include <algorithm>

#include "cli/manual/manual.hpp"

namespace pidigits::manual {
namespace {

// In double quotes, which all three shells read alike once a backtick is out of the way.
std::string quote(std::string text) {
  std::ranges::replace(text, '`', '\'');
  return '"' + escape(text, "\\\"$") + '"';
}

std::vector<std::string> subcommand_paths(const Pages& pages) {
  std::vector<std::string> paths;
  for (auto page = pages.begin() + 1; page != pages.end(); ++page) paths.push_back(quote(page->path));
  return paths;
}

std::string bash_offer(const Argument& argument) {
  if (argument.value == Value::file) return "compopt -o default";
  if (argument.value == Value::folder) return "compopt -o dirnames";
  return "offers=" + quote(join(argument.words));
}

void write_bash_command(std::ostream& out, const Page& page) {
  std::vector<std::string> names, commands;
  std::string otherwise;
  for (const Argument& argument : page.arguments) {
    names.insert(names.end(), argument.names.begin(), argument.names.end());
    if (argument.names.empty() && argument.value == Value::file) otherwise = bash_offer(argument);
    if (argument.value == Value::none) continue;
    for (const std::string& name : argument.names) {
      out << "    " << quote(page.path + ":" + name + ":") << "*) " << bash_offer(argument) << " ;;\n";
    }
  }
  for (const cli::Command& subcommand : page.command.subcommands) commands.push_back(subcommand.name);
  if (!commands.empty()) otherwise = "((i < COMP_CWORD)) || offers=" + quote(join(commands));
  out << "    " << quote(page.path + ":") << "*:-*) offers=" << quote(join(names)) << " ;;\n";
  if (!otherwise.empty()) out << "    " << quote(page.path + ":") << "*) " << otherwise << " ;;\n";
}

// The part of a specification for _arguments that describes the value.
std::string zsh_value(const Argument& argument) {
  if (argument.value == Value::none) return "";
  const std::string label = ":" + escape(argument.placeholder, ":") + ":";
  if (argument.value == Value::file) return label + "_files";
  if (argument.value == Value::folder) return label + "_files -/";
  return label + (argument.value == Value::word ? "(" + join(argument.words) + ")" : " ");
}

void write_zsh_command(std::ostream& out, const Page& page) {
  out << "  " << quote(page.path) << ")\n    commands=(\n";
  for (const cli::Command& subcommand : page.command.subcommands) {
    out << "      " << quote(subcommand.name + ":" + subcommand.summary) << '\n';
  }
  out << "    )\n    arguments=(\n";
  for (const Argument& argument : page.arguments) {
    const std::string repeat = argument.repeated ? "*" : "";
    if (argument.names.empty()) out << "      " << quote(repeat + zsh_value(argument)) << '\n';
    for (const std::string& name : argument.names) {
      const char* equals = name.starts_with("--") && argument.value != Value::none ? "=" : "";
      out << "      "
          << quote(repeat + name + equals + "[" + escape(argument.help, "[]") + "]" + zsh_value(argument))
          << '\n';
    }
  }
  out << "    ) ;;\n";
}

std::string fish_value(const Argument& argument) {
  if (argument.value == Value::none) return "";
  if (argument.value == Value::file) return " -r -F";
  if (argument.value == Value::folder) return " -x -a '(__fish_complete_directories)'";
  return argument.value == Value::word ? " -x -a " + quote(join(argument.words)) : " -x";
}

void write_fish_command(std::ostream& out, const Page& page) {
  const std::string complete = "complete -c pidigits -n '__pidigits_in " + quote(page.path) + "'";
  for (const cli::Command& subcommand : page.command.subcommands) {
    out << complete << " -n 'test (count (commandline -opc)) = " << std::ranges::count(page.path, ' ') + 1
        << "' -a " << subcommand.name << " -d " << quote(subcommand.summary) << '\n';
  }
  for (const Argument& argument : page.arguments) {
    if (argument.names.empty()) {
      if (argument.value == Value::file) out << complete << " -F\n";
      continue;
    }
    out << complete;
    for (const std::string& name : argument.names) {
      out << (name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1));
    }
    out << fish_value(argument) << " -d " << quote(argument.help) << '\n';
  }
}

}  // namespace

void write_bash(std::ostream& out, const Pages& pages) {
  out << R"sh(# shellcheck shell=bash
_pidigits() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=pidigits offers='' i
  # Bash splits --name=value into three words.
  if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
  for ((i = 1; i < COMP_CWORD; i++)); do
    case "$command ${COMP_WORDS[i]}" in
      )sh"
      << join(subcommand_paths(pages), " | ") << R"sh() command+=" ${COMP_WORDS[i]}" ;;
      *) break ;;
    esac
  done
  case $command:$previous:$word in
)sh";
  for (const Page& page : pages) write_bash_command(out, page);
  out << R"sh(  esac
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}
complete -F _pidigits pidigits
)sh";
}

void write_zsh(std::ostream& out, const Pages& pages) {
  out << R"sh(#compdef pidigits
local command=pidigits ret=1
local -a commands arguments
while ((CURRENT > 2)); do
  case "$command $words[2]" in
    )sh"
      << join(subcommand_paths(pages), " | ") << R"sh() command+=" $words[2]"; shift words; ((CURRENT--)) ;;
    *) break ;;
  esac
done
case $command in
)sh";
  for (const Page& page : pages) write_zsh_command(out, page);
  out << R"sh(esac
((CURRENT == 2)) && [[ $PREFIX != -* ]] && _describe command commands && ret=0
_arguments -S : $arguments && ret=0
return ret
)sh";
}

void write_fish(std::ostream& out, const Pages& pages) {
  out << R"sh(function __pidigits_in
  set -l path pidigits
  for word in (commandline -opc)[2..-1]
    contains -- "$path $word" )sh"
      << join(subcommand_paths(pages)) << R"sh(; or break
    set path "$path $word"
  end
  test "$path" = "$argv[1]"
end
complete -c pidigits -f
)sh";
  for (const Page& page : pages) write_fish_command(out, page);
}

}  // namespace pidigits::manual
