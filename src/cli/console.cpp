#include "cli/console.hpp"

#include <algorithm>
#include <string>

#include "platform/file.hpp"
#include "platform/terminal.hpp"

namespace pidigits::cli {

void print(std::string_view text) {
  File output(StandardStream::output, "standard output");
  if (output.is_terminal()) clear_status();
  output.write(std::as_bytes(std::span(text)));
  output.close();
}

void note(std::string_view text) {
  clear_status();
  write_standard_error(std::string(text) + '\n');
}

void complain(std::string_view message) {
  std::string line = "pidigits: " + std::string(message);
  std::replace_if(
      line.begin(), line.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  note(line);
}

}  // namespace pidigits::cli
