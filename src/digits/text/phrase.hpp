// Groups of digits that stand together on a line, and what the text around them says of them.
#pragma once

#include <optional>
#include <set>

#include "digits/text/token.hpp"

namespace pidigits::text {

// So many digits together are no date, count or timing: they are never dismissed without a reason.
inline constexpr std::size_t kManyDigits = 12;
// So many are no year and no page number.
inline constexpr std::size_t kSeveralDigits = 5;
inline constexpr std::size_t kLongestFloat = 21;    // digits of a double as programs print it
inline constexpr std::size_t kLongestPhrase = 256;  // digits that are looked ahead at

// What repeats in a file: the width of its groups, and the shapes of what stands between and around them.
struct Pattern {
  using Shapes = std::set<std::string, std::less<>>;

  std::size_t group = 0;
  Shapes separators;
  Shapes leads;
  Shapes trails;

  // Adds what the first `sample` tokens show.
  void learn(Tokens& tokens, std::size_t sample);

  // Whether the groups on either side of this gap belong to one row.
  bool joins(const Token& token) const;
};

struct Phrase {
  Phrase(Tokens& tokens, std::size_t at, const Pattern& pattern);

  std::size_t size = 1;     // tokens
  std::string digits;       // the first few hundred
  std::size_t integer = 0;  // how many of them stand before a point
  std::optional<u64> value;
  std::string_view lead;  // shapes
  std::string_view trail;
  bool captioned = false;  // words that do not repeat, or another number, stand before it
  bool remarked = false;   // such words stand after it
  bool measures = false;   // a unit follows, or it starts a date or a time of day

  bool is_float() const;             // a double as programs print it
  bool is_round() const;             // 25000
  bool is_named() const;             // its caption calls it a checksum or the like
  bool may_be_checksum() const;      // as sha256sum prints one, before a file's name
  bool may_count_something() const;  // "12 cores", but not "12 (end)" or "12 and so on"
};

// How many tokens make up a label at the start of a line, such as "51:" or "51-100", in a file with too few
// for a column. It has to be the place or the number of its row: `place` digits and `rows` rows came before.
std::size_t lone_label(Tokens& tokens, std::size_t at, const Pattern& pattern, u64 place, u64 rows);

// Whether the first token of a number is followed by a point or a decimal comma.
bool point_follows(const Token& first, const Token& second, const Pattern& pattern);

}  // namespace pidigits::text
