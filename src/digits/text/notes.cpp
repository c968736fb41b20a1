#include "digits/text/notes.hpp"

#include <fmt/format.h>

namespace pidigits::text {
namespace {

constexpr std::size_t kLongestQuote = 40;

std::string in_quotes(std::string_view text) {
  text = trail_of(text.substr(span<is_space>(text)));
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  std::string shown(text.substr(0, kLongestQuote));
  for (char& c : shown) {
    if (c < ' ' || c > '~') c = is_space(c) ? ' ' : '?';
  }
  return '"' + shown + (text.size() > kLongestQuote ? "...\"" : "\"");
}

}  // namespace

void Notes::add(Where where, std::string_view text, u64 line) {
  const auto* const word =
      std::find_if(text.begin(), text.end(), [](char c) { return is_alnum(c) || c == kForeign; });
  if (word == text.end() || notes_[where].count++ != 0) return;
  notes_[where].line = line + std::count(text.begin(), word, '\n');
  notes_[where].example = in_quotes(text.substr(text.rfind('\n', word - text.begin()) + 1));
}

std::vector<std::string> Notes::in_words(const std::string& file, u64 labels) const {
  std::vector<std::string> lines;
  for (const Where where : {before, among, after}) {
    const Note& note = notes_[where];
    if (note.count == 0) continue;
    lines.push_back(fmt::format("{}, line {}: the text {} the digits, {}{}", file, note.line,
                                std::array{"before", "among", "after"}[where], note.example,
                                note.count > 1 ? fmt::format(" and {} more", note.count - 1) : ""));
  }
  if (labels != 0) lines.push_back(fmt::format("{}: {} label(s)", file, labels));
  return lines;
}

std::string quote(Tokens& tokens, std::size_t at) {
  std::string text(lead_of(tokens[at].gap));
  text.erase(0, text.size() - std::min(text.size(), kLongestQuote / 2));
  for (std::size_t i = at; i < at + kLongestQuote && text.size() < 2 * kLongestQuote; ++i) {
    text.append(tokens[i].digits, 0, 2 * kLongestQuote).append(tokens[i + 1].gap);
    if (tokens[i + 1].digits.empty()) break;
  }
  return in_quotes(text);
}

}  // namespace pidigits::text
