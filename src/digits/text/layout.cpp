#include "digits/text/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "digits/text/characters.hpp"
#include "digits/text/row.hpp"
#include "platform/error.hpp"

namespace pidigits::text {
namespace {

constexpr std::size_t kSampleBytes = 1 << 17;
constexpr std::size_t kLabelSampleRows = 200;
constexpr std::size_t kLongestCaption = 200;
constexpr std::size_t kShortestCaptionedRow = 9;  // digits; versions and timings have fewer
constexpr std::size_t kSureRun = 32;              // digits; a number in a title has fewer

// The first lines of a file, less the empty ones.
class Sample {
 public:
  explicit Sample(const InputFile& input) {
    LineReader reader(input);
    std::size_t bytes = 0;
    std::size_t controls = 0;
    std::size_t rows = 0;
    for (auto line = reader.next(); line && bytes < kSampleBytes; line = reader.next()) {
      if (line->text.empty()) continue;
      line->text = texts_.emplace_back(line->text);
      lines_.push_back(*line);
      bytes += line->text.size();
      controls += std::count_if(line->text.begin(), line->text.end(),
                                [](unsigned char c) { return c < ' ' && !is_blank(static_cast<char>(c)); });
      if (rows < kLabelSampleRows) {
        rows += describe(line->text, 16).mostly_digits() ? 1 : 0;
        first_rows_ = lines_.size();
      }
    }
    if (controls >= 4 && controls * 20 > bytes) {
      throw InputError(
          fmt::format("{} is neither text nor .ycd; if it is compressed, unpack it first", input.name()));
    }
  }

  std::span<const Line> lines() const { return lines_; }
  std::span<const Line> first_rows() const { return lines().first(first_rows_); }

 private:
  std::deque<std::string> texts_;
  std::vector<Line> lines_;
  std::size_t first_rows_ = 0;
};

// Consecutive rows, of which only the first may have a caption or a point.
struct Run {
  Line line;  // the first
  std::size_t caption = 0;
  bool trails_off = false;  // in a remark or an ellipsis
  bool point = false;
  char first_digit = 0;
  std::size_t first_row = 0;   // digits
  std::size_t second_row = 0;  // digits
  std::size_t digits = 0;
  std::size_t hex_letters = 0;

  Run(const Line& first, std::size_t caption_bytes, const Row& row)
      : line(first),
        caption(caption_bytes),
        trails_off(row.ending == Row::Ending::remark || row.rest.starts_with("..")),
        point(row.point),
        first_digit(row.digits[0]),
        first_row(row.digits.size()) {
    add(row);
  }

  void add(const Row& row) {
    if (digits != 0 && second_row == 0) second_row = row.digits.size();
    digits += row.digits.size();
    hex_letters += std::count_if(row.digits.begin(), row.digits.end(), [](char c) { return c > '9'; });
    if (row.digits.ends_with("e0") || row.digits.ends_with("e1")) --hex_letters;  // it may be an exponent
  }

  bool decorated() const { return caption != 0 || trails_off; }

  // Too long for a title. A single number among words and without a point may still be a checksum.
  bool sure() const { return digits >= kSureRun && (point || !decorated() || second_row != 0); }

  // A number in a title ("Version 3.1", "Pi is 3.14159265...") is not continued by longer rows below it.
  bool continues_with(const Row& row) const {
    if (!row.valid() || row.point || row.ending != Row::Ending::clean) return false;
    if (!decorated() || second_row != 0 || first_row == 1) return true;
    return first_row + 2 >= row.digits.size() || (!trails_off && first_row >= kShortestCaptionedRow);
  }
};

// Whether digits with words around them can be the start of the number, and not "Digits: 1000" or "Took 1.5
// s".
bool may_open(const Row& row, std::string_view caption, int base) {
  if (!row.valid()) return false;
  if (caption.empty() && row.ending == Row::Ending::clean) return true;
  if (!caption.empty() && !describe(caption, base).has_word) return false;
  if (row.digits == "3") return row.ending == Row::Ending::clean && (row.point || row.rest.starts_with(','));
  return row.digits.size() >= kManyDigits || (row.point && row.digits[0] == '3');
}

// The run that starts in this line: at its longest number, for choice one with a point.
std::optional<Run> open_run(const Line& line, int base, std::string& buffer) {
  const std::string_view text = line.text;
  const std::size_t start = text.size() - skip_frame(text).size();
  std::optional<Run> best;
  const auto weight = [](bool point, std::size_t digits) { return digits + (point ? kManyDigits : 0); };
  for (std::size_t at = start; at < std::min(text.size(), start + kLongestCaption); ++at) {
    if (!is_digit(text[at], base) || (at > start && (!is_frame(text[at - 1]) || text[at - 1] == '.')))
      continue;
    const std::size_t caption = at == start ? 0 : at;
    const Row row = scan_row(text.substr(caption), base, buffer);
    if (!may_open(row, text.substr(0, caption), base)) continue;
    if (best && weight(row.point, row.digits.size()) <= weight(best->point, best->digits)) continue;
    best.emplace(line, caption, row);
    if (!best->decorated()) break;
  }
  return best;
}

// The first run that is sure to be the digits, or else the longest.
std::optional<Run> find_body(std::span<const Line> lines, Layout layout) {
  std::string buffer;
  std::optional<Run> longest;
  std::optional<Run> run;
  for (Line line : lines) {
    line.text = layout.strip_labels(line);
    if (skip_frame(line.text).empty()) continue;
    const Row row = scan_row(line.text, layout.base, buffer);
    if (run && run->continues_with(row)) {
      run->add(row);
    } else if (run && run->sure()) {
      break;
    } else {
      run = open_run(line, layout.base, buffer);
    }
    if (run && (!longest || run->digits > longest->digits)) longest = run;
  }
  return run && run->sure() ? run : longest;
}

std::vector<LabelColumn> find_labels(std::span<const Line> sample, int base, u64 first_place) {
  std::optional<LabelColumn> first = LabelColumn::find(sample, base, first_place, std::nullopt);
  if (!first) return {};
  const LabelColumn fresh = *first;
  std::vector<Line> lines(sample.begin(), sample.end());
  for (Line& line : lines) line.text = first->strip(line);
  const std::optional<LabelColumn> second = LabelColumn::find(lines, base, first_place, fresh.side());
  if (!second) return {fresh};
  // A label after a row is held against that row's digits, so the one before it has to go first.
  return fresh.side() == LabelColumn::Side::before ? std::vector{fresh, *second}
                                                   : std::vector{*second, fresh};
}

// Three hex digits in eight are letters. Far fewer are damage in a decimal file.
bool looks_hex(const Run& run) { return 32 * run.hex_letters >= run.digits; }

}  // namespace

std::string_view Layout::strip_labels(Line line) {
  for (LabelColumn& column : labels) line.text = column.strip(line);
  return line.text;
}

Layout settle_layout(const InputFile& input, ReadOptions options) {
  const Sample sample(input);
  Layout layout;
  layout.first_place = std::max<u64>(options.starts_at, 1);
  const auto read_in = [&](int base) {
    layout.base = base;
    layout.labels = find_labels(sample.first_rows(), base, layout.first_place);
    return find_body(sample.lines(), layout);
  };
  std::optional<Run> body = read_in(options.base != 0 ? options.base : 16);
  // Without a body the reader will name the line that spoils it, and hex letters should not take the blame.
  if (options.base == 0 && !(body && looks_hex(*body))) {
    const bool no_hex_body = !body;
    body = read_in(10);
    if (!body && no_hex_body) layout.base = 16;
  }
  if (!body) return layout;

  const auto fail = [&](std::string_view cause) {
    throw InputError(
        fmt::format("{}, line {}: {} {}", input.name(), body->line.number, quote(body->line.text), cause));
  };
  if (layout.first_place > 1 && body->point) {
    fail(fmt::format("starts a number, so it cannot stand at place {}", layout.first_place));
  }
  if (options.starts_at == 0 && !body->point && body->first_row > 1 && body->first_row < kManyDigits &&
      2 * body->first_row < body->second_row) {
    fail("could be a title or the first digits: remove it, or join it to the next line");
  }
  layout.opening = body->line.index;
  layout.caption = body->caption;
  // Place 1 is no 3 in either base, so without a point a leading 3 is the integer part.
  layout.integer_digits = body->point || (layout.first_place == 1 && body->first_digit == '3') ? 1 : 0;
  return layout;
}

}  // namespace pidigits::text
