#include "digits/text_file.hpp"

#include <fmt/format.h>

#include <utility>

#include "digits/text/rows.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

using text::Layout;
using text::Rows;

constexpr u64 kReadAtOnce = 1 << 17;  // digits
constexpr u64 kWorthSeeking = 1000;   // places

// The places of any text, by another pass. `integers` digits stand before them, or minus so many zeros.
class RowReader final : public DigitReader {
 public:
  RowReader(Rows rows, i64 integers) : rows_(std::move(rows)), integers_(integers) {}

  std::string_view next() override {
    if (integers_ < 0) {
      zeros_.assign(std::min<u64>(-integers_, kReadAtOnce), '0');
      integers_ += std::ssize(zeros_);
      return zeros_;
    }
    std::string_view digits = rows_.next();
    for (; !digits.empty() && std::ssize(digits) <= integers_; digits = rows_.next())
      integers_ -= std::ssize(digits);
    return digits.empty() ? digits : digits.substr(std::exchange(integers_, 0));
  }

  std::string location() const override { return rows_.location(); }

 private:
  Rows rows_;
  i64 integers_;
  std::string zeros_;
};

// Places that the first pass has found side by side, in the bytes [start, end).
class PlainReader final : public DigitReader {
 public:
  PlainReader(std::shared_ptr<const InputFile> input, u64 start, u64 end, std::string location)
      : input_(std::move(input)), at_(start), end_(end), location_(std::move(location)) {}

  std::string_view next() override {
    digits_.resize(std::min(end_ - at_, kReadAtOnce));
    at_ += input_->read(at_, digits_);
    if (text::span<text::is_hex>(digits_) != digits_.size())
      throw FileError(location_ + ": the file changed while it was read");
    for (char& digit : digits_) digit |= 0x20;
    return digits_;
  }

  u64 skip(u64 count) override {
    count = std::min(count, end_ - at_);
    at_ += count;
    return count;
  }

  std::string location() const override { return location_; }

 private:
  std::shared_ptr<const InputFile> input_;
  u64 at_, end_;
  std::string location_, digits_;
};

bool opens_as(const text::Opening& opening, const NumberStart& start) {
  return !start.places.empty() &&
         start.places.starts_with(opening.digits.substr(opening.integer, start.places.size()));
}

// Three hex digits in eight are letters. Far fewer are damage in a decimal file, unless the number itself is
// short of letters, as 2^-100 is. A single one may be a suffix, as in 3.14159f, and any e an exponent's.
bool is_hex_text(const text::Opening& opening, const ReadOptions& options) {
  const bool only_as_hex = opens_as(opening, options.hex_start) && !opens_as(opening, options.decimal_start);
  if (only_as_hex && options.starts_at <= 1 && opening.digits.size() >= 8) return true;
  std::string letters = opening.digits;
  std::erase_if(letters, text::is_decimal);
  const bool after_decimals = text::span<text::is_decimal>(opening.digits) > 4;
  const bool suffix = opening.pointed && text::is_listed(letters, after_decimals ? "b d e f" : "e");
  const bool exponents = letters.size() >= 6 && letters.find_first_not_of('e') == std::string::npos;
  return !letters.empty() && !suffix && !exponents && 32 * letters.size() >= opening.digits.size();
}

// Without a point, the digits could be the places or the significant ones, and may lack their sign.
void require_known_position(const Layout& layout, bool negative, const std::string& location) {
  const bool lacks_zeros = layout.start.integer_part == "0" && layout.start.places.starts_with('0') &&
                           !layout.opening.digits.starts_with('0');
  if (lacks_zeros || (negative && layout.unpointed_integer != 0 && !layout.opening.negative)) {
    throw InputError(
        fmt::format("{}: the digits have no point, and lack the number's {}: write its start in full",
                    location, lacks_zeros ? "leading zeros" : "sign"));
  }
}

std::string integer_part(Rows rows, u64 length) {
  std::string digits;
  while (digits.size() < length) {
    const std::string_view more = rows.next();
    if (more.empty()) throw FileError(rows.location() + ": the file changed while it was read");
    digits += more.substr(0, length - digits.size());
  }
  return digits.substr(digits.empty() ? 0 : std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

}  // namespace

DigitFile open_text(const std::shared_ptr<const InputFile>& input, const ReadOptions& options,
                    Layout& layout) {
  const Layout tried = text::learn_layout(*input, options.base != 0 ? options.base : 16, options, layout);
  const bool fits = options.base != 0 || is_hex_text(tried.opening, options);
  layout = fits ? tried : text::learn_layout(*input, 10, options, layout);
  if (layout.opening.digits.empty())
    throw InputError(input->name() + " has no digits, or only short numbers among words");
  Rows found(input, layout);
  found.next();
  const std::string first_line = found.location();
  while (!found.next().empty()) continue;

  if (found.point == found.digits && found.digits >= text::kManyDigits) found.point.reset();  // a full stop
  if (!found.point && options.starts_at == 0)
    require_known_position(layout, options.decimal_start.integer_part.starts_with('-'), first_line);
  if (!found.point && found.exponent.value_or(0) != 0)
    throw InputError(found.location() + ": the digits have an exponent, but no point");
  const i64 integers =
      static_cast<i64>(found.point.value_or(layout.unpointed_integer)) + found.exponent.value_or(0);
  if (integers >= static_cast<i64>(found.digits))
    throw InputError(found.location() + " has no digits after the point");

  DigitFile file{.name = input->name(),
                 .base = layout.base,
                 .first_place = layout.first_place,
                 .places = found.digits - integers,
                 .negative = layout.opening.negative && layout.first_place == 1,
                 .integer_part = integers <= 0 && found.exponent
                                     ? "0"
                                     : integer_part(Rows(input, layout), std::max<i64>(integers, 0)),
                 .skipped = found.skipped,
                 .read = [=] { return std::make_unique<RowReader>(Rows(input, layout), integers); }};
  if (found.stretch >= std::max(file.places, kWorthSeeking)) {
    file.read = [input, start = found.end - file.places, end = found.end, location = found.location()] {
      return std::make_unique<PlainReader>(input, start, end, location);
    };
  }
  if (const u64 labels = found.layout.labels.count - layout.labels.count)
    file.skipped.push_back(fmt::format("{}: {} label(s)", file.name, labels));
  layout = found.layout;
  return file;
}

}  // namespace pidigits
