#include "report/csv.hpp"

#include <fmt/format.h>

namespace pidigits {

CsvField::CsvField(std::string_view text) : text_("\"") {
  if (text.find_first_of("=+-@\t\r") == 0) text_ += '\'';
  for (const char character : text) text_.append(character == '"' ? 2 : 1, character);
  text_ += '"';
}

CsvField::CsvField(double value) : text_(fmt::format("{:.9g}", value)) {}

std::string csv_row(std::initializer_list<CsvField> fields) {
  std::string row;
  for (const CsvField& field : fields) {
    if (&field != fields.begin()) row += ',';
    row += field.text();
  }
  return row + '\n';
}

}  // namespace pidigits
