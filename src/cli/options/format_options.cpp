#include "cli/options/format_options.hpp"

#include "digits/ycd.hpp"
#include "platform/error.hpp"

namespace pidigits::cli {

Option FormatOptions::format_option() {
  return choice_option("--format", "The layout of the digits (default: ycd for a .ycd name, else plain)",
                       DigitFormat::names(), writer_);
}

Option FormatOptions::block_size_option() {
  return count_option("--block-size", "B",
                      "Write .ycd files of B places each: 'pi - 0.ycd' and so on for -o pi.ycd", block_size_);
}

DigitFormat FormatOptions::chosen(std::string_view path) const {
  if (block_size_ == 0) return writer_ != nullptr ? DigitFormat{writer_} : DigitFormat::for_name(path);
  if (writer_ != nullptr && writer_ != ycd_writer) throw InputError("--block-size is for --format ycd alone");
  return {ycd_writer, block_size_};
}

DigitFormat FormatOptions::chosen_for_hex(std::string_view path) const {
  const DigitFormat format = chosen(path);
  return format.writer == ycd_writer && !has_ycd_ending(path) ? DigitFormat{} : format;
}

}  // namespace pidigits::cli
