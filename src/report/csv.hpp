// Rows of comma-separated values, as in RFC 4180 but with plain line ends.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "platform/portable.hpp"

namespace pidigits {

class CsvField {
 public:
  // Text is always quoted. A spreadsheet would still run text that begins like a formula, so that gets an
  // apostrophe before it.
  CsvField(std::string_view text);
  CsvField(const std::string& text) : CsvField(std::string_view(text)) {}
  CsvField(const char* text) : CsvField(std::string_view(text)) {}

  CsvField(bool value) : text_(value ? "true" : "false") {}
  CsvField(u64 value) : text_(std::to_string(value)) {}
  CsvField(int value) : text_(std::to_string(value)) {}
  CsvField(double value);  // to nine significant digits
  CsvField(std::optional<double> value) : text_(value ? CsvField(*value).text_ : "") {}

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

// With its closing newline.
std::string csv_row(std::initializer_list<CsvField> fields);

}  // namespace pidigits
