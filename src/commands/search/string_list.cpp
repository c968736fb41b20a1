#include "commands/search/string_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "commands/search/matcher.hpp"
#include "digits/input_file.hpp"
#include "formula/located.hpp"
#include "platform/error.hpp"
#include "platform/utf16.hpp"

namespace pidigits {
namespace {

constexpr u64 kMaxListBytes = 256 << 20;

// As UTF-8, with plain blanks.
std::string text_of_list(const InputFile& input) {
  if (input.size_up_to(kMaxListBytes + 1) > kMaxListBytes)
    throw InputError(input.name() + " is longer than a list of strings may be, 256 MiB");
  std::string text = at_location(input.name(), [&] { return as_utf8(input.first_bytes(kMaxListBytes)); });
  if (text.find('\0') != std::string::npos) {
    throw InputError(input.name() +
                     " is not text that can be read: save it as UTF-8, with a string on each line");
  }
  // Byte-order marks, which joined files have in the middle too, and the spaces that group thousands.
  for (const std::string_view blank : {"\xef\xbb\xbf", "\xc2\xa0", "\xe2\x80\xaf"}) {
    for (std::size_t at = 0; (at = text.find(blank, at)) != std::string::npos;) {
      std::fill_n(&text[at], blank.size(), '\0');
      text[at] = ' ';
    }
  }
  std::erase(text, '\0');
  return text;
}

// A spreadsheet quotes its cells, and writes a separator for each empty one.
std::string_view without_padding(std::string_view line) {
  constexpr std::string_view kPadding = " \t\f\x1a\"',;";
  line.remove_prefix(std::min(line.find_first_not_of(kPadding), line.size()));
  return line.substr(0, line.find_last_not_of(kPadding) + 1);
}

// A spreadsheet quotes a cell that has a comma in it. `string` is the part of the row without padding.
bool has_columns(std::string_view row, std::string_view string) {
  const bool quoted = row.substr(0, string.data() - row.data()).find('"') != std::string_view::npos;
  if (string.find_first_of(quoted ? "\"" : ",;\t") != std::string_view::npos) return true;
  return !quoted && string.find("  ") != std::string_view::npos;
}

}  // namespace

StringList::StringList(const std::string& path) {
  const InputFile input(path);
  name_ = input.name();
  const std::string text = text_of_list(input);
  std::string_view rest = text;
  for (u64 line = 1; !rest.empty(); ++line) {
    const std::string_view row = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(row.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : rest.empty() ? 0 : 1);
    if (const std::string_view string = without_padding(row); !string.empty()) {
      if (has_columns(row, string)) {
        throw InputError(
            fmt::format("{}, line {}: '{}' could be several columns; keep one column, and put quotes around "
                        "a string that "
                        "has commas",
                        name_, line, row.substr(0, 60)));
      }
      strings_.emplace_back(string);
      lines_.push_back(line);
    }
  }
  if (strings_.empty()) throw InputError(name_ + " has no strings to search for");
}

std::vector<std::string> StringList::patterns(int base) const {
  std::vector<std::string> patterns;
  patterns.reserve(strings_.size());
  try {
    for (const std::string& string : strings_) patterns.push_back(parse_pattern(string, base));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}, line {}: {}; each line must hold one string, and nothing else", name_,
                                 lines_[patterns.size()], error.what()));
  }
  return patterns;
}

}  // namespace pidigits
