#include "cli/commands/match_printer.hpp"

#include <fmt/format.h>

#include <iterator>

#include "cli/console.hpp"
#include "platform/terminal.hpp"
#include "report/json.hpp"

namespace pidigits::cli {

MatchPrinter::MatchPrinter(Progress& progress, bool json)
    : progress_(progress), json_(json), on_terminal_(is_terminal(StandardStream::output)) {
  if (json_) text_ = "{\n  \"matches\": [";
}

void MatchPrinter::add_match(std::string_view string, std::string_view pattern,
                             const std::optional<Match>& match) {
  if (json_) {
    add_json(string, match ? std::optional(match->place) : std::nullopt);
  } else if (match && on_terminal_) {
    fmt::format_to(std::back_inserter(text_), "{:<12} {:>{}}[{}]{}\n", match->place, match->before,
                   Match::kContext, pattern, match->after);
  } else if (match) {
    fmt::format_to(std::back_inserter(text_), "{}\n", match->place);
  }
  end_row(match.has_value());
}

void MatchPrinter::add_row(std::string_view string, std::optional<u64> place) {
  if (json_) {
    add_json(string, place);
  } else {
    fmt::format_to(std::back_inserter(text_), "{}\t{}\n", string, place ? std::to_string(*place) : "none");
  }
  end_row(place.has_value());
}

// The JSON library writes each row, but not the brackets around them, since it can only write a whole
// document that it holds. With --all a short string has a match every few places: 10^8 of them in a billion
// digits.
void MatchPrinter::add_json(std::string_view string, std::optional<u64> place) {
  text_ += rows_ == 0 ? "\n    " : ",\n    ";
  text_ += Json{{"string", string}, {"place", value_or_null(place)}}.dump();
}

void MatchPrinter::end_row(bool found) {
  constexpr std::size_t kPrintedAtOnce = 1 << 16;
  ++rows_;
  if (found) ++found_;
  if (text_.size() >= kPrintedAtOnce) flush();
}

void MatchPrinter::finish() {
  if (json_) text_ += "\n  ]\n}\n";
  flush();
}

void MatchPrinter::flush() {
  progress_.finish();
  print(text_);
  text_.clear();
}

}  // namespace pidigits::cli
