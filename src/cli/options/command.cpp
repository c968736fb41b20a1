#include "cli/options/command.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/options/units.hpp"
#include "platform/error.hpp"
#include "platform/paths.hpp"
#include "platform/threads.hpp"

namespace pidigits::cli {
namespace {

// An unset shell variable must not pass for an option that was left out.
const std::string& not_empty(const std::string& text) {
  if (text.empty()) throw InputError("the value is empty");
  return text;
}

}  // namespace

Option flag(std::string names, std::string help, bool& target) {
  return {std::move(names), "", std::move(help), [&target](const std::string&) { target = true; }};
}

Option text_option(std::string names, std::string value, std::string help, std::string& target) {
  return {std::move(names), std::move(value), std::move(help),
          [&target](const std::string& text) { target = not_empty(text); }};
}

Option text_list_option(std::string names, std::string value, std::string help,
                        std::vector<std::string>& target) {
  return {.names = std::move(names),
          .value = std::move(value),
          .help = std::move(help),
          .take = [&target](const std::string& text) { target.push_back(not_empty(text)); },
          .repeated = true};
}

Option input_option(std::string names, std::string help, std::string& path) {
  return {std::move(names), "FILE", std::move(help), [&path](const std::string& text) {
            const std::vector<std::string> found = expand_wildcards(not_empty(text));
            if (found.size() > 1) throw InputError(fmt::format("'{}' names {} files", text, found.size()));
            path = found.front();
          }};
}

Option input_list_option(std::string names, std::string help, std::vector<std::string>& paths) {
  Option option = text_list_option(std::move(names), "FILE", std::move(help), paths);
  option.take = [&paths](const std::string& text) {
    std::ranges::copy(expand_wildcards(not_empty(text)), std::back_inserter(paths));
  };
  return option;
}

Option count_option(std::string names, std::string value, std::string help, u64& target) {
  return {std::move(names), std::move(value), std::move(help),
          [&target](const std::string& text) { target = parse_count(text); }};
}

Option duration_option(std::string names, std::string help, double& seconds) {
  return {std::move(names), "DURATION", std::move(help),
          [&seconds](const std::string& text) { seconds = parse_duration(text); }};
}

Option required(Option option) {
  option.required = true;
  return option;
}

Option word_option(std::string names, std::string help, std::vector<std::string> words,
                   std::function<void(std::size_t)> choose) {
  std::string value = fmt::format("{}", fmt::join(words, "|"));
  return {std::move(names), std::move(value), std::move(help),
          [words = std::move(words), choose = std::move(choose)](const std::string& text) {
            const auto found = std::find(words.begin(), words.end(), lower_case(text));
            if (found == words.end()) {
              throw InputError(fmt::format("'{}' is not one of {}", text, fmt::join(words, ", ")));
            }
            choose(static_cast<std::size_t>(found - words.begin()));
          }};
}

Option device_option(DeviceChoice& device) {
  return {"--device", "DEVICE",
          "auto (the default), cpu, gpu, cuda, opencl, or an id from 'pidigits devices'",
          [&device](const std::string& text) { device = parse_device(lower_case(text)); }};
}

Option threads_option(int& threads) {
  return {"--threads", "T", "CPU threads (default: every core)", [&threads](const std::string& text) {
            const u64 count = parse_count(text);
            if (count > kMaxThreads) {
              throw InputError(fmt::format("'{}' is more than {} threads", text, kMaxThreads));
            }
            threads = static_cast<int>(count);
          }};
}

Option output_option(std::string& path) {
  return text_option("-o,--output", "FILE", "Write to FILE, whole or not at all; - is standard output", path);
}

Option json_flag(bool& json) { return flag("--json", "Print the result as JSON", json); }

Option quiet_flag(bool& quiet) { return flag("-q,--quiet", "Show no progress and no summary", quiet); }

}  // namespace pidigits::cli
