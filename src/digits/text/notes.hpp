// What the user is told of the text that was skipped.
#pragma once

#include <array>
#include <vector>

#include "digits/text/token.hpp"

namespace pidigits::text {

class Notes {
 public:
  enum Where { before, among, after };

  // Counts a stretch of text that starts in line `line`, unless it is only blanks and punctuation.
  void add(Where where, std::string_view text, u64 line);

  std::vector<std::string> in_words(const std::string& file, u64 labels) const;

 private:
  struct Note {
    u64 count = 0;
    u64 line = 0;
    std::string example;
  };
  std::array<Note, 3> notes_;
};

// The text around a token, in quotes, fit for a message.
std::string quote(Tokens& tokens, std::size_t at);

}  // namespace pidigits::text
