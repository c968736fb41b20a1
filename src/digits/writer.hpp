// Lays out a stream of digits as the bytes of a file.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "platform/portable.hpp"

namespace pidigits {

// Takes consecutive pieces of a file. It may throw.
using ByteSink = std::function<void(std::string_view)>;

// The places that a file holds.
struct Excerpt {
  int base = 10;
  u64 first = 1;
  u64 last = 0;
  bool with_integer_part = true;   // whether that and a point stand before them
  std::string integer_part = "3";  // with its sign
  std::string ending = {};         // an exponent, in plain text

  u64 count() const { return last - first + 1; }
  std::string opening() const { return with_integer_part ? integer_part + (count() == 0 ? "" : ".") : ""; }
};

// A writer is silent until it has digits, so a run that fails its checks leaves no trace.
class DigitWriter {
 public:
  virtual ~DigitWriter() = default;

  // No fewer than the file will have.
  virtual u64 max_bytes() const = 0;

  // Takes the excerpt's digits in consecutive pieces of any length.
  virtual void write(std::string_view digits) = 0;
  virtual void finish() = 0;
};

using WriterMaker = std::unique_ptr<DigitWriter> (*)(const Excerpt&, ByteSink);

// 3.14159 and a newline. The pieces pass through uncopied.
std::unique_ptr<DigitWriter> plain_writer(const Excerpt& excerpt, ByteSink sink);

// Rows of five groups of ten digits, each followed by the place of its last digit.
std::unique_ptr<DigitWriter> grouped_writer(const Excerpt& excerpt, ByteSink sink);

// The first and the last 50 digits, for a glance at a long result.
std::unique_ptr<DigitWriter> abridged_writer(const Excerpt& excerpt, ByteSink sink);

}  // namespace pidigits
