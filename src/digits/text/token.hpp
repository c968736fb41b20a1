// A text file as runs of digits and the gaps between them.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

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
constexpr bool breaks_line(std::string_view shape) {
  for (const char c : shape) {  // shapes are too short to repay a call of memchr
    if (c == '\n') return true;
  }
  return false;
}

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

  // Past the end, this is the token without digits. A token stays where it is until it is popped.
  const Token& operator[](std::size_t ahead) { return ahead < size_ ? *slot(ahead) : read_up_to(ahead); }

  void pop(Token& token) {
    if ((*this)[0].digits.empty()) {
      token = *slot(0);
      return;
    }
    token = std::move(*slot(0));
    ++first_;
    --size_;
  }

 private:
  // Overwrites `token`.
  virtual void produce(Token& token) = 0;

  std::unique_ptr<Token>& slot(std::size_t ahead) { return ring_[(first_ + ahead) & (ring_.size() - 1)]; }

  const Token& read_up_to(std::size_t ahead) {
    while (size_ <= ahead && (size_ == 0 || !slot(size_ - 1)->digits.empty())) {
      if (size_ == ring_.size()) {
        std::rotate(ring_.begin(), ring_.begin() + (&slot(0) - ring_.data()), ring_.end());
        first_ = 0;
        ring_.resize(2 * size_);
      }
      if (!slot(size_)) slot(size_) = std::make_unique<Token>();
      produce(*slot(size_));
      ++size_;
    }
    return *slot(std::min(ahead, size_ - 1));
  }

  std::vector<std::unique_ptr<Token>> ring_ =
      std::vector<std::unique_ptr<Token>>(1);  // its size is a power of two
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace pidigits::text
