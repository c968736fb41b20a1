// A text file as runs of digits and the gaps between them.
#pragma once

#include <algorithm>
#include <deque>
#include <string>

#include "digits/text/characters.hpp"
#include "platform/portable.hpp"

namespace pidigits::text {

// A gap's shape is its text in a form that is the same wherever the gap repeats: in lower case, without
// padding, and with these stand-ins. A gap of nothing but blanks has the shape " ", or "\t" if it is wide.
inline constexpr char kLabel = '\x01';  // a number that is no part of the digits
inline constexpr char kForeign =
    '\x02';                           // a visible character outside ASCII; a byte like a tag's tells which
inline constexpr char kTag = '\x80';  // markup; its bytes have this bit, and differ from tag to tag

struct Token {
  std::string gap;     // the text before the digits; of a long one only both ends
  std::string shape;   // empty where a very long run goes on, since that comes in pieces
  std::string digits;  // in lower case; empty at the end of the file
  u64 line = 0;
  u64 offset = 0;  // of the digits
};

constexpr bool is_tag(char c) { return (c & kTag) != 0; }
constexpr bool is_blank(std::string_view shape) { return shape == " " || shape == "\t"; }
constexpr bool breaks_line(std::string_view shape) { return shape.find('\n') != std::string_view::npos; }

// The parts of a gap that share a line with the digits before it, and with those after it.
constexpr std::string_view trail_of(std::string_view gap) { return gap.substr(0, gap.find('\n')); }
constexpr std::string_view lead_of(std::string_view gap) { return gap.substr(gap.rfind('\n') + 1); }

inline std::size_t count_letters(std::string_view shape) {
  return std::count_if(shape.begin(), shape.end(), [](char c) { return is_alpha(c) || c == kForeign; });
}

inline bool has_word(std::string_view shape) { return count_letters(shape) != 0; }
inline bool has_label(std::string_view shape) { return shape.find(kLabel) != std::string_view::npos; }

// Whether a gap shows on a screen as blanks at most.
inline bool is_invisible(std::string_view shape) {
  return is_blank(shape) || std::all_of(shape.begin(), shape.end(), is_tag);
}

// Keeps the memory for a gap small, however much text it spans.
inline void shorten(std::string& gap) {
  constexpr std::size_t kEnd = 200;
  if (gap.size() < 4 * kEnd) return;
  const std::size_t middle = gap.size() - 2 * kEnd;
  gap.replace(kEnd, middle, breaks_line(std::string_view(gap).substr(kEnd, middle)) ? "\n" : "");
}

// A stream of tokens that can be looked ahead in.
class Tokens {
 public:
  virtual ~Tokens() = default;

  // Past the end, this is the token without digits.
  const Token& operator[](std::size_t ahead) {
    while (size_ <= ahead && !ended_) {
      produce(ahead_.emplace_back());
      ended_ = ahead_.back().digits.empty();
      ++size_;
    }
    return ahead_[std::min(ahead, size_ - 1)];
  }

  void pop(Token& token) {
    if ((*this)[0].digits.empty()) {
      token = ahead_.front();
      return;
    }
    token = std::move(ahead_.front());
    ahead_.pop_front();
    --size_;
  }

 private:
  virtual void produce(Token& token) = 0;

  std::deque<Token> ahead_;
  std::size_t size_ = 0;
  bool ended_ = false;
};

}  // namespace pidigits::text
