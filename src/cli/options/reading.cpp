#include "cli/options/reading.hpp"

#include <algorithm>

#include "cli/console.hpp"
#include "cli/options/units.hpp"
#include "output/file_claims.hpp"
#include "platform/terminal.hpp"

namespace pidigits::cli {

Option files_argument(std::vector<std::string>& paths) {
  return required(
      input_list_option("FILE", "Text in the order given, or .ycd blocks; - is standard input", paths));
}

Option starts_at_option(ReadOptions& options) {
  return count_option("--starts-at", "P", "The file is a fragment that begins at place P", options.starts_at);
}

Option base_option(ReadOptions& options) {
  return choice_option("--base", "The file's base (default: 16 if it has the letters a to f)",
                       Choices<int>{{"10", 10}, {"16", 16}}, options.base);
}

Option unused_device_option() {
  return {"--device", "DEVICE", "Has no effect here: files are read on the CPU",
          [](const std::string& text) { parse_device(lower_case(text)); }};
}

DigitFile open_and_tell(const std::vector<std::string>& paths, ReadOptions options, const Constant* constant,
                        bool quiet) {
  for (const std::string& path : paths) refuse_printing_into("the input", path);
  if (!quiet && is_terminal(StandardStream::input) && std::count(paths.begin(), paths.end(), "-") == 1) {
    note(std::string("Reading digits from the terminal, up to ") + kEndOfInputKeys + ".");
  }
  DigitFile file = open_number(paths, std::move(options), constant);
  if (!quiet) {
    for (const std::string& skipped : file.skipped) note("Skipped in " + skipped);
  }
  return file;
}

}  // namespace pidigits::cli
