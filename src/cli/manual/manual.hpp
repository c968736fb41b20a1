// The man page and the shells' completions, written at build time from the commands' own tables.
#pragma once

#include <ostream>

#include "cli/options/command.hpp"

namespace pidigits::manual {

// What can be offered for an option's value.
enum class Value { none, anything, word, file, folder };

struct Argument {
  std::vector<std::string> names;  // "-o" and "--output"; none for a positional argument
  std::string placeholder;         // "FILE"
  std::string help;
  Value value = Value::none;
  std::vector<std::string> words = {};
  bool required = false;
  bool repeated = false;
};

struct Page {
  std::string path;  // "pidigits bench pi"
  const cli::Command& command;
  std::vector<Argument> arguments;
};

// The root first, and each command before its subcommands.
using Pages = std::vector<Page>;
Pages pages_of(const cli::Command& root);

void write_man(std::ostream& out, const Pages& pages);
void write_bash(std::ostream& out, const Pages& pages);
void write_zsh(std::ostream& out, const Pages& pages);
void write_fish(std::ostream& out, const Pages& pages);

std::string join(const std::vector<std::string>& words, const std::string& separator = " ");
// With a backslash before each of the `special` characters.
std::string escape(std::string_view text, std::string_view special);

}  // namespace pidigits::manual
