#include "digits/text_file.hpp"

#include "digits/text/rows.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

using text::Rows;

constexpr u64 kReadAtOnce = 1 << 17;  // digits

// The places of any text, by another pass. `integers` digits stand before them, or minus so many zeros.
class RowReader final : public DigitReader {
 public:
  RowReader(Rows rows, i64 integers) : rows_(std::move(rows)), integers_(integers) {}

  std::string_view next() override {
    while (integers_ >= 0) {
      const std::string_view digits = rows_.next();
      const std::string_view head = digits.substr(0, integers_);
      integer_part += head;
      integers_ -= std::ssize(head);
      if (head.size() < digits.size() || digits.empty()) return digits.substr(head.size());
    }
    zeros_.assign(std::min<u64>(-integers_, kReadAtOnce), '0');
    integers_ += std::ssize(zeros_);
    return zeros_;
  }

  std::string location() const override { return rows_.location(); }

  std::string integer_part;  // known once the first places have been read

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

// Three hex digits in eight are letters. Far fewer are damage in a decimal file, unless the number itself is
// short of letters, as 2^-100 is. A single one may be a suffix, as in 3.14159f, or an exponent's.
bool is_hex_text(const text::Phrase& opening, const ReadOptions& options) {
  const auto opens_as = [&](const std::string& places) {
    return !places.empty() && places.starts_with(opening.digits.substr(opening.integer, places.size()));
  };
  const bool only_as_hex = opens_as(options.hex_start.places) && !opens_as(options.decimal_start.places);
  if (only_as_hex && options.starts_at <= 1 && opening.digits.size() >= 8) return true;
  std::string letters = opening.digits;
  std::erase_if(letters, text::is_decimal);
  const bool after_decimals = text::span<text::is_decimal>(opening.digits) > 4;
  const bool suffix = opening.pointed && text::is_listed(letters, after_decimals ? "b d e f" : "e");
  return !letters.empty() && !suffix && 32 * letters.size() >= opening.digits.size();
}

}  // namespace

DigitFile open_text(const std::shared_ptr<const InputFile>& input, const ReadOptions& options,
                    text::Layout& layout) {
  Rows rows({input, options.base != 0 ? options.base : 16}, options, layout);
  if (options.base == 0 && !is_hex_text(rows.opening, options)) rows = Rows({input, 10}, options, layout);
  if (rows.opening.digits.empty())
    throw InputError(input->name() + " has no digits, or only short numbers among words");
  Rows found = rows;
  while (!found.next().empty()) continue;

  if (found.point == found.digits && found.digits >= text::kManyDigits) found.point.reset();  // a full stop
  if (!found.point && found.last.exponent.value_or(0) != 0)
    throw InputError(found.location() + ": the digits have an exponent, but no point");
  const auto point = static_cast<i64>(found.point.value_or(rows.unpointed_integer));
  const i64 exponent = found.last.exponent.value_or(0);
  constexpr i64 kMaxZeros = 1000;
  const bool is_large = point + exponent >= static_cast<i64>(found.digits) || point + exponent < -kMaxZeros;
  const bool keeps_exponent = options.kept_exponents == ReadOptions::Exponents::all ||
                              (options.kept_exponents == ReadOptions::Exponents::large && is_large);
  const i64 integers = point + (keeps_exponent ? 0 : exponent);
  if (integers >= static_cast<i64>(found.digits))
    throw InputError(found.location() + " has no digits after the point");

  RowReader start(rows, integers);
  if (start.next().empty()) throw FileError(start.location() + ": the file changed while it was read");
  // Without a point, the digits could be the places or the significant ones, and may lack their sign.
  const bool lacks_zeros = rows.expected.integer_part == "0" && rows.expected.places.starts_with('0') &&
                           rows.opening.digits[0] != '0';
  const bool lacks_sign =
      options.decimal_start.integer_part.starts_with('-') && integers != 0 && !rows.opening.negative;
  if (!found.point && options.starts_at == 0 && (lacks_zeros || lacks_sign))
    throw InputError(start.location() + ": the digits have no point, and lack the sign or the leading zeros");
  std::string integer = integers <= 0 && found.last.exponent ? "0" : start.integer_part;
  integer.erase(0, std::min(integer.find_first_not_of('0'), integer.size() - 1));

  DigitFile file{.name = input->name(),
                 .base = rows.lines.base,
                 .first_place = rows.layout.first_place,
                 .places = found.digits - integers,
                 .negative = rows.opening.negative && rows.layout.first_place == 1,
                 .integer_part = integer,
                 .exponent = keeps_exponent ? exponent : 0,
                 .skipped = found.skipped,
                 .read = [=] { return std::make_unique<RowReader>(rows, integers); }};
  if (found.stretch >= file.places && !utf16_order(input->first_bytes(2))) {
    file.read = [input, start = found.end - file.places, end = found.end, location = found.location()] {
      return std::make_unique<PlainReader>(input, start, end, location);
    };
  }
  if (found.labels != 0)
    file.skipped.push_back(file.name + ": " + std::to_string(found.labels) + " label(s)");
  layout = found.layout;
  return file;
}

}  // namespace pidigits
