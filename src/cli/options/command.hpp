// Commands and their options as plain data. A command's file keeps a struct of options, says here which
// argument fills which member, and acts on the struct.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "platform/device.hpp"

namespace pidigits::cli {

enum class Exit { done = 0, wrong = 1, usage = 2, resource = 3, file = 4 };

using Action = std::function<Exit()>;

struct Option {
  std::string names;  // "-o,--output", or "FILE" for a positional argument
  std::string value;  // what the help calls the value; empty for a flag
  std::string help;
  std::function<void(const std::string&)> take;  // stores one value, or throws InputError
  bool required = false;
  bool repeated = false;  // `take` hears each of several values
  bool recurs = false;    // it may be given again, with one value each time
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples = {};
  std::vector<Option> options = {};
  Action action = {};  // empty where a subcommand must be named; it owns the struct that the options fill
  std::vector<Command> subcommands = {};
};

// Each of these stores into its last argument, which keeps its value where the option is not given. A count
// is never 0, so 0 can stand for "not given".
Option flag(std::string names, std::string help, bool& target);
Option text_option(std::string names, std::string value, std::string help, std::string& target);
Option text_list_option(std::string names, std::string value, std::string help,
                        std::vector<std::string>& target);
// For the names of files that are read, which may have wildcards.
Option input_option(std::string names, std::string help, std::string& path);
Option input_list_option(std::string names, std::string help, std::vector<std::string>& paths);
Option count_option(std::string names, std::string value, std::string help, u64& target);
Option duration_option(std::string names, std::string help, double& seconds);
Option required(Option option);

// One of `words`, in either letter case. `choose` hears its index.
Option word_option(std::string names, std::string help, std::vector<std::string> words,
                   std::function<void(std::size_t)> choose);

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

template <class T>
Option choice_option(std::string names, std::string help, const Choices<T>& choices, T& target) {
  std::vector<std::string> words;
  for (const auto& choice : choices) words.push_back(choice.first);
  return word_option(std::move(names), std::move(help), std::move(words),
                     [choices, &target](std::size_t index) { target = choices[index].second; });
}

// The options that mean the same in every command.
Option device_option(DeviceChoice& device);
Option threads_option(int& threads);
Option output_option(std::string& path);
Option json_flag(bool& json);
Option quiet_flag(bool& quiet);

}  // namespace pidigits::cli
