#include "cli/commands/advice.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"

namespace pidigits::cli {

void advise_on(const DigitOutput& output) {
  if (output.is_abridged())
    note("These are the first and last 50 digits. For all of them, add -o FILE or -o -");
  if (const std::optional<std::string> block = output.stray_block()) {
    complain(fmt::format("'{}' was there before, and is not one of the new blocks", *block));
  }
}

}  // namespace pidigits::cli
