#include "digits/text/reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "digits/text/rows.hpp"
#include "platform/error.hpp"

namespace pidigits::text {
namespace {

using Input = std::shared_ptr<const InputFile>;

constexpr u64 kPlainBytesAtOnce = 1 << 17;  // they stay in the second-level cache
constexpr u64 kTrustedRun = 1 << 24;        // digits; nobody wraps lines this late

// Reads from the start of the text, and drops the first `unwanted` digits.
class WrappedReader final : public DigitReader {
 public:
  WrappedReader(Input input, const Layout& layout, u64 unwanted)
      : input_(std::move(input)), rows_(*input_, layout), unwanted_(unwanted) {}

  std::string_view next() override {
    std::string_view digits = rows_.next();
    for (; !digits.empty() && digits.size() <= unwanted_; digits = rows_.next()) unwanted_ -= digits.size();
    return digits.empty() ? digits : digits.substr(std::exchange(unwanted_, 0));
  }

  std::string location() const override { return rows_.location(); }

 private:
  Input input_;
  Rows rows_;
  u64 unwanted_;
};

// Reads digits that stand side by side, so it can start anywhere.
class PlainReader final : public DigitReader {
 public:
  PlainReader(Input input, int base, Rows::Run run, std::string location)
      : input_(std::move(input)), base_(base), left_(run), location_(std::move(location)) {}

  std::string_view next() override {
    digits_.resize(std::min(left_.length, kPlainBytesAtOnce));
    if (input_->read(left_.offset, digits_) != digits_.size()) return {};
    if (span_digits(digits_, base_) != digits_.size()) {
      throw InputError(fmt::format("{}: the digits are broken off near byte {}", location_, left_.offset));
    }
    if (base_ == 16) {
      for (char& digit : digits_) digit |= 0x20;
    }
    skip(digits_.size());
    return digits_;
  }

  u64 skip(u64 count) override {
    count = std::min(count, left_.length);
    left_ = {left_.offset + count, left_.length - count};
    return count;
  }

  std::string location() const override { return location_; }

 private:
  Input input_;
  int base_;
  Rows::Run left_;
  std::string location_;
  std::string digits_;
};

// Where the file's last digit ends, if its last bytes are digits and white space.
std::optional<u64> plain_end(const InputFile& input, int base) {
  std::string tail(kPlainBytesAtOnce, '\0');
  const u64 start = input.size() - tail.size();
  tail.resize(input.read(start, tail));
  const std::size_t digits = span_digits(tail, base);
  if (digits == 0 || digits + span<is_space>(tail.substr(digits)) != tail.size()) return std::nullopt;
  return start + digits;
}

// Turns `layout` from that of the file before into this one's.
DigitFile open_part(const Input& input, ReadOptions options, Layout& layout) {
  layout = settle_layout(*input, options, layout);
  Rows rows(*input, layout);
  u64 unread = 0;
  for (bool may_trust = options.trust_plain; unread == 0 && !rows.next().empty();) {
    const Rows::Run run = rows.last_run();
    if (!may_trust || run.length < kTrustedRun || rows.point() != rows.count() - run.length) continue;
    may_trust = false;
    unread = std::max(plain_end(*input, layout.base).value_or(0), run.offset + run.length) - run.offset -
             run.length;
  }

  DigitFile file;
  file.name = input->name();
  file.base = layout.base;
  file.first_place = layout.first_place;
  file.negative = layout.negative;
  file.skipped = rows.skipped();
  // Place 1 is no 3 in either base, so without a point a leading 3 is the integer part.
  const bool three = file.first_place == 1 && layout.first_digits.starts_with('3');
  const long point = static_cast<long>(rows.point().value_or(three ? 1 : 0)) + rows.exponent();
  const u64 count = rows.count() + unread;
  if (count == 0)
    throw InputError(fmt::format("{} has no digits, or only short numbers among words", file.name));
  if (point < 0)
    throw InputError(fmt::format("{}: the exponent puts zeros before the digits", rows.location()));
  const auto integers = static_cast<u64>(point);
  if (count <= integers) throw InputError(fmt::format("{} has no digits after the point", rows.location()));
  file.places = count - integers;
  for (Rows again(*input, layout); file.integer_part.size() < integers;) {
    const std::string_view digits = again.next().substr(0, integers - file.integer_part.size());
    if (digits.empty()) throw FileError(fmt::format("{}: the file changed while it was read", file.name));
    file.integer_part += digits;
  }
  if (integers != 0)
    file.integer_part.erase(0, std::min<u64>(file.integer_part.find_first_not_of('0'), integers - 1));

  if (const Rows::Run run = rows.last_run(); run.length + unread >= file.places) {
    const Rows::Run places{run.offset + run.length + unread - file.places, file.places};
    file.read = [input, base = file.base, places, location = rows.location()] {
      return std::make_unique<PlainReader>(input, base, places, location);
    };
  } else {
    file.read = [input, layout, integers] {
      return std::make_unique<WrappedReader>(input, layout, integers);
    };
  }
  layout = rows.layout();
  return file;
}

}  // namespace

std::vector<DigitFile> open(const std::vector<Input>& inputs, ReadOptions options) {
  std::vector<DigitFile> parts;
  Layout layout;
  for (const Input& input : inputs) {
    parts.push_back(open_part(input, options, layout));
    options.base = parts.back().base;
    options.starts_at = parts.back().last_place() + 1;
  }
  return parts;
}

}  // namespace pidigits::text
