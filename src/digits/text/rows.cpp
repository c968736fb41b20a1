#include "digits/text/rows.hpp"

#include <fmt/format.h>

#include "digits/text/scanner.hpp"
#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr u64 kUnwrappedRow = 200;        // digits; nobody wraps lines this late
constexpr u64 kMostSkippedDigits = 512;   // a few checksums and samples, but not the digits themselves
constexpr std::size_t kRemembered = 256;  // digits

}  // namespace

Rows::Rows(const InputFile& input, Layout layout)
    : input_(input),
      layout_(std::move(layout)),
      source_(input),
      tokens_(layout_.tokens(source_, input.name())) {}

std::string_view Rows::next() {
  digits_.clear();
  while (digits_.size() < kLongestRun / 8) {
    const Token& token = (*tokens_)[0];
    if (token.digits.empty() || (!digits_.empty() && token.line != token_.line)) break;
    if (!is_digits()) continue;
    take();
    if (digits_.empty() && token_.digits.size() >= kLongestRun / 8) return token_.digits;
    digits_ += token_.digits;
  }
  return digits_;
}

bool Rows::skip(std::size_t count, Since since) {
  u64 digits = 0;
  for (std::size_t i = 0; i < count; ++i) digits += (*tokens_)[i].digits.size();
  if (digits > kLongestFloat && (skipped_digits_ += digits) > kMostSkippedDigits)
    fail("mixes words with too many digits to be skipped");
  if (since_ == Since::nothing) trail_ = trail_of((*tokens_)[0].shape);
  for (Token token; count != 0; --count) {
    tokens_->pop(token);
    if (skipped_text_.size() < kRemembered)
      skipped_text_.append(token.gap).append(since == Since::label ? "" : token.digits);
  }
  since_ = since;
  lone_labels_ += since == Since::label ? 1 : 0;
  return false;
}

void Rows::take() {
  const Token& token = (*tokens_)[0];
  if (exponent_) fail("follows the exponent, which ends the number");
  if (count_ == 0 || since_ > Since::blank_line ||
      (has_word(token.shape) && !layout_.pattern.separators.contains(token.shape))) {
    note_skipped_text(count_ == 0 ? Notes::before : Notes::among);
  }
  const bool long_integer = run_.length == count_ && count_ >= kManyDigits && layout_.first_place == 1 &&
                            since_ == Since::nothing && !has_word(token.shape) &&
                            point_follows(token_, token, layout_.pattern);
  if (token.offset == layout_.fraction) point_ = count_;
  if (long_integer && !point_) point_ = count_;
  if (point_ == count_) row_ = widest_row_ = rows_ = 0;
  if (rows_ == 0 || breaks_line(token.shape)) {
    if (rows_ != 0) widest_gap_ = std::max(widest_gap_, since_);
    if (count_ == 0 || breaks_line(token.shape)) lead_ = lead_of(token.shape);
    if (since_ == Since::nothing && count_ != 0) trail_ = trail_of(token.shape);
    row_ = 0;
    ++rows_;
  }
  if (!token.shape.empty()) run_ = {token.offset, 0};
  tokens_->pop(token_);
  const std::size_t width = token_.digits.size();
  run_.length += width;
  count_ += width;
  row_ += width;
  widest_row_ = std::max(widest_row_, row_);
  since_ = Since::nothing;
  lines_since_ = 0;
  skipped_text_.clear();
  if (last_digits_.size() > 4 * kRemembered) last_digits_.erase(0, last_digits_.size() - kRemembered);
  last_digits_.append(token_.digits, width - std::min(width, kRemembered));
}

void Rows::note_skipped_text(Notes::Where where) {
  notes_.add(where, skipped_text_ + (*tokens_)[0].gap, std::max<u64>(token_.line, 1));
}

std::vector<std::string> Rows::skipped() {
  note_skipped_text(Notes::after);
  u64 labels = lone_labels_;
  for (const LabelColumn& column : layout_.labels) labels += column.count;
  return notes_.in_words(input_.name(), labels);
}

std::string Rows::location() const { return fmt::format("{}, line {}", input_.name(), token_.line); }

// The place of the last digit so far.
u64 Rows::place() const {
  const bool three = layout_.first_place == 1 && layout_.first_digits.starts_with('3') && count_ != 0;
  return layout_.first_place - 1 + count_ - point_.value_or(three ? 1 : 0);
}

// Labels may count the 3 too, and may give the place after the last.
bool Rows::states_the_place(const Phrase& phrase) const {
  return phrase.value && *phrase.value - place() <= 1;
}

// Whether it is a sample of the first or the last digits. Its own last digit may be rounded.
bool Rows::repeats_digits(const Phrase& phrase) const {
  const std::string sample = phrase.digits.substr(phrase.integer, phrase.digits.size() - phrase.integer - 1);
  return layout_.first_digits.find(sample) <= 1 || (count_ != 0 && last_digits_.ends_with(phrase.digits));
}

// Whether the last row looks like the end of the digits.
bool Rows::closed() const { return ended_short() || (row_ > kUnwrappedRow && rows_ == 1); }

void Rows::fail(std::string_view cause) {
  throw InputError(
      fmt::format("{}, line {}: {} {}", input_.name(), (*tokens_)[0].line, quote(*tokens_, 0), cause));
}

void Rows::doubt() { fail("could be more digits or a note: remove it, or write it as the other digits are"); }

void Rows::stray() { fail(fmt::format("stands among the digits, at place {}", place() + 1)); }

}  // namespace pidigits::text
