#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "digits/writer.hpp"

namespace pidigits {
namespace {

// Moves digits from the front of `digits` to `text` until it has `length`.
void fill(std::string& text, std::size_t length, std::string_view& digits) {
  const std::string_view taken = digits.substr(0, length - text.size());
  text += taken;
  digits.remove_prefix(taken.size());
}

class PlainWriter final : public DigitWriter {
 public:
  PlainWriter(const Excerpt& excerpt, ByteSink sink) : excerpt_(excerpt), sink_(std::move(sink)) {}

  u64 max_bytes() const override {
    return excerpt_.integer_part.size() + excerpt_.count() + excerpt_.ending.size() + 2;
  }

  void write(std::string_view digits) override {
    if (excerpt_.with_integer_part) sink_(excerpt_.opening());
    excerpt_.with_integer_part = false;
    sink_(digits);
  }

  void finish() override { sink_(excerpt_.opening() + excerpt_.ending + '\n'); }

 private:
  Excerpt excerpt_;
  ByteSink sink_;
};

class GroupedWriter final : public DigitWriter {
 public:
  GroupedWriter(const Excerpt& excerpt, ByteSink sink)
      : excerpt_(excerpt), sink_(std::move(sink)), place_(excerpt.first - 1) {
    if (excerpt.with_integer_part) text_ = excerpt.opening() + '\n';
  }

  u64 max_bytes() const override {
    const u64 row_bytes = kLabelColumn + fmt::formatted_size("{}\n", excerpt_.last);
    return excerpt_.integer_part.size() + 2 + ceil_div(excerpt_.count(), kRow) * row_bytes;
  }

  void write(std::string_view digits) override {
    while (!digits.empty()) {
      fill(row_, kRow, digits);
      if (row_.size() == kRow) end_row();
      if (text_.size() >= kFlushBytes) flush();
    }
  }

  void finish() override {
    if (!row_.empty()) end_row();
    flush();
  }

 private:
  static constexpr std::size_t kGroup = 10;
  static constexpr std::size_t kRow = 50;
  static constexpr std::string_view kBlankRow = "                                                        :  ";
  static constexpr std::size_t kLabelColumn = kBlankRow.size();
  static constexpr std::size_t kFlushBytes = std::size_t{1} << 18;  // stays in the cache

  void end_row() {
    text_ += kBlankRow;
    char* const row = text_.data() + text_.size() - kLabelColumn;
    for (std::size_t at = 0; at < row_.size(); at += kGroup) row_.copy(row + at + at / kGroup, kGroup, at);
    place_ += row_.size();
    const fmt::format_int label(place_);
    text_.append(label.data(), label.size()).push_back('\n');
    row_.clear();
  }

  void flush() {
    sink_(text_);
    text_.clear();
  }

  Excerpt excerpt_;
  ByteSink sink_;
  u64 place_;         // of the last digit in a finished row
  std::string row_;   // the digits of the unfinished row
  std::string text_;  // finished rows
};

class AbridgedWriter final : public DigitWriter {
 public:
  AbridgedWriter(const Excerpt& excerpt, ByteSink sink) : excerpt_(excerpt), sink_(std::move(sink)) {}

  u64 max_bytes() const override {
    return excerpt_.integer_part.size() + 2 * kShown + excerpt_.ending.size() + 5;
  }

  void write(std::string_view digits) override {
    fill(head_, kShown, digits);
    tail_ += last_of(digits);
    tail_ = std::string(last_of(tail_));
  }

  void finish() override {
    const bool cut = excerpt_.count() > 2 * kShown;
    sink_(fmt::format("{}{}{}{}{}\n", excerpt_.opening(), head_, cut ? "..." : "", tail_, excerpt_.ending));
  }

 private:
  static constexpr std::size_t kShown = 50;

  static std::string_view last_of(std::string_view digits) {
    return digits.substr(digits.size() - std::min(digits.size(), kShown));
  }

  Excerpt excerpt_;
  ByteSink sink_;
  std::string head_;
  std::string tail_;
};

}  // namespace

std::unique_ptr<DigitWriter> plain_writer(const Excerpt& excerpt, ByteSink sink) {
  return std::make_unique<PlainWriter>(excerpt, std::move(sink));
}

std::unique_ptr<DigitWriter> grouped_writer(const Excerpt& excerpt, ByteSink sink) {
  return std::make_unique<GroupedWriter>(excerpt, std::move(sink));
}

std::unique_ptr<DigitWriter> abridged_writer(const Excerpt& excerpt, ByteSink sink) {
  return std::make_unique<AbridgedWriter>(excerpt, std::move(sink));
}

}  // namespace pidigits
