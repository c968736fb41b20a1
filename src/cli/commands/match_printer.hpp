// The results of a search on standard output, printed as they come: there may be millions.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "cli/progress.hpp"
#include "commands/search/matcher.hpp"

namespace pidigits::cli {

class MatchPrinter {
 public:
  MatchPrinter(Progress& progress, bool json);

  // Of a single string, whose digits are `pattern`. A terminal is shown the digits around it.
  void add_match(std::string_view string, std::string_view pattern, const std::optional<Match>& match);
  // Of one string in a list.
  void add_row(std::string_view string, std::optional<u64> place);
  void finish();

  // The rows that have a place.
  u64 found() const { return found_; }

 private:
  void add_json(std::string_view string, std::optional<u64> place);
  void end_row(bool found);
  void flush();

  Progress& progress_;
  bool json_;
  bool on_terminal_;
  std::string text_;
  u64 rows_ = 0;
  u64 found_ = 0;
};

}  // namespace pidigits::cli
