#include "cli/manual/manual.hpp"

#include <sstream>

namespace pidigits::manual {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

Argument argument_of(const cli::Option& option) {
  Argument argument{{}, option.value, option.help, Value::anything, {}, option.required, option.repeated};
  if (option.names.starts_with('-')) argument.names = split(option.names, ',');
  if (option.value.empty()) argument.value = Value::none;
  if (option.value == "FILE") argument.value = Value::file;
  if (option.value == "DIR") argument.value = Value::folder;
  if (option.value == "DEVICE") argument.words = {"auto", "cpu", "gpu", "cuda", "opencl"};
  if (option.value.find('|') != std::string::npos) argument.words = split(option.value, '|');
  if (!argument.words.empty()) argument.value = Value::word;
  return argument;
}

void add_pages(Pages& pages, const std::string& path, const cli::Command& command) {
  Page page{path, command, {}};
  for (const cli::Option& option : command.options) page.arguments.push_back(argument_of(option));
  page.arguments.push_back({{"-h", "--help"}, "", "Print the help"});
  if (pages.empty()) page.arguments.push_back({{"--version"}, "", "Print the version"});
  pages.push_back(std::move(page));
  for (const cli::Command& subcommand : command.subcommands) {
    add_pages(pages, path + " " + subcommand.name, subcommand);
  }
}

}  // namespace

Pages pages_of(const cli::Command& root) {
  Pages pages;
  add_pages(pages, root.name, root);
  return pages;
}

std::string join(const std::vector<std::string>& words, const std::string& separator) {
  std::string text;
  for (const std::string& word : words) text += (&word == words.data() ? "" : separator) + word;
  return text;
}

std::string escape(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char character : text) {
    if (special.find(character) != std::string_view::npos) escaped += '\\';
    escaped += character;
  }
  return escaped;
}

}  // namespace pidigits::manual
