#include "output/digit_output.hpp"

#include <fmt/format.h>

#include "digits/ycd.hpp"
#include "platform/error.hpp"

namespace pidigits {

DigitOutput::DigitOutput(const DigitDestination& destination, FinishedFiles& finished,
                         std::function<void()> before_terminal)
    : destination_(destination),
      finished_(finished),
      before_terminal_(std::move(before_terminal)),
      output_(destination.first_file()),
      on_terminal_(before_terminal_ && output_.is_terminal()),
      abridged_(on_terminal_ && !destination.is_named() && destination.excerpt().count() > kMaxOnTerminal) {
  if (on_terminal_ && destination.format().writer == ycd_writer) {
    throw InputError("a .ycd file is not text: add -o FILE");
  }
}

void DigitOutput::begin(std::string_view integer_part, std::optional<i64> exponent) {
  Excerpt excerpt = destination_.excerpt();
  excerpt.integer_part = integer_part;
  if (exponent) {
    const bool is_ten = integer_part.ends_with("10");
    if (is_ten) excerpt.integer_part.pop_back();
    excerpt.ending = fmt::format("e{:+}", *exponent + (is_ten ? 1 : 0));
  }
  const ByteSink sink = [this](std::string_view bytes) { write_bytes(bytes); };
  writer_ = abridged_ ? abridged_writer(excerpt, sink)
                      : destination_.writer(excerpt, sink, [this] { next_file(); });
}

void DigitOutput::write_bytes(std::string_view bytes) {
  if (on_terminal_) before_terminal_();
  output_.write(bytes);
  file_bytes_.back() += bytes.size();
}

void DigitOutput::next_file() {
  output_.finish(finished_);
  output_.continue_with(destination_.files().at(file_bytes_.size()));
  file_bytes_.push_back(0);
}

void DigitOutput::finish() {
  writer_->finish();
  output_.finish(finished_);
}

std::vector<WrittenFile> DigitOutput::files() const {
  std::vector<WrittenFile> written;
  written.reserve(file_bytes_.size());
  for (const u64 bytes : file_bytes_) {
    written.push_back({destination_.path_of(written.size()), destination_.excerpt().base,
                       destination_.format().name(), bytes});
  }
  return written;
}

std::optional<std::string> DigitOutput::stray_block() const {
  if (destination_.format().block_size == 0) return std::nullopt;
  const std::string next = destination_.path_of(destination_.files().size());
  return is_present(next) ? std::optional(next) : std::nullopt;
}

}  // namespace pidigits
