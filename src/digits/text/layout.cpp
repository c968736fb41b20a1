#include "digits/text/layout.hpp"

#include <map>

namespace pidigits::text {
namespace {

struct Number {
  std::string_view digits;
  bool stands_out;  // from the runs beside it, by its width or a mark
  u64 hash;         // a sum over all the numbers before it
  u64 line;
};

Gaps gaps_of(const Line& line, std::size_t i) {
  Gaps gaps{shape_of(line.gap(i)), shape_of(line.gap(i + 1))};
  if (i == 0 && !line.continued) gaps.first += '\n';
  if (i + 1 == line.size() && !line.cut) gaps.second += '\n';
  return gaps;
}

bool differs_in_width(const Line& line, std::size_t i) {
  const auto differs = [&](std::size_t k) { return k >= line.size() || line.width(k) != line.width(i); };
  return line.size() > 1 && differs(i - 1) && differs(i + 1);
}

void erase_label(Line& line, std::size_t i) {
  std::fill_n(&line.text[line.runs[i].first], line.width(i), ' ');
  line.runs.erase(line.runs.begin() + static_cast<i64>(i));
  ++line.labels;
}

// Whether the numbers can be foreseen. If so, this fills in how they count.
bool calibrate(Column& column, const std::vector<Number>& numbers, bool constant) {
  const auto value = [&](const Number& x) { return value_of(x.digits, column.radix).value_or(x.hash); };
  i64 balance = 0;   // of steps that were foreseen, against those that were not
  u64 evidence = 0;  // about as many digits as chance would have had to get right
  for (std::size_t i = 2; i < numbers.size(); ++i) {
    const Number &x = numbers[i - 2], &y = numbers[i - 1], &z = numbers[i];
    const u64 step = value(y) - value(x);
    // Where all else repeats as well, a constant is only part of a stretch of equal digits.
    const bool fits = constant ? step == 0 && z.hash - y.hash != y.hash - x.hash : value(x) < value(y);
    const bool has_row = z.hash - y.hash != std::hash<std::string_view>()(y.digits);
    const bool even = fits && (has_row || y.digits[0] != '0') && value(z) - value(y) == step;
    if (even && evidence == 0) std::tie(column.next, column.step) = std::pair(value(x), step);
    if (even) evidence += z.digits.size() + (y.stands_out ? 4 : value(x) <= 1 || value(x) == step ? 1 : 0);
    const bool creeps = y.stands_out && step <= 3 && value(z) - value(y) <= 3;  // a log's clock
    balance += even || creeps ? 1 : i + 1 < numbers.size() ? -2 : 0;
    column.labels_rows |= has_row;
  }
  return balance > 0 && evidence >= 5;
}

// Whether run i is the column's next label. `row` digits stand before it in the line.
bool claims(Column& column, const Line& line, std::size_t i, u64 row) {
  if (i > 0 && i + 1 < line.size() && line.gap(i) == " " && line.gap(i + 1) == " ") return false;
  const Gaps gaps = gaps_of(line, i);
  // The first row may be opened in its own way, and a row may be empty.
  const bool first = !column.index && gaps.second == column.gaps.second && !is_blank(gaps.second);
  const bool empty = line.size() == 1 && gaps.first == column.gaps.first && !has_any(gaps.second, ".");
  if (gaps != column.gaps && (column.step == 0 || !(first || empty))) return false;
  const std::optional<u64> value = value_of(line.digits(i), column.radix);
  const u64 step = value.value_or(0) + column.step - column.next;
  // The last row is short, and so is its label's step. Damage may come before the first even steps.
  const bool in_place = column.index == i || row - step <= line.width(i) + 1 || line.gap(i) != line.gap(1);
  const bool earlier = value < column.next && column.step != 0 && (0 - step) % column.step == 0;
  const bool close = column.index ? step < column.step && in_place && gaps == column.gaps : earlier;
  const bool astray = column.index == i && differs_in_width(line, i);  // lost rows are for the verdict
  if (!value || !(step == column.step || close || astray)) return false;
  column.next = *value + column.step;
  column.index = i;
  return true;
}

// Makes one run of a number such as "1,000", if it is small enough to be a place.
void join_thousands(Line& line, u64 farthest, const Layout& layout) {
  for (std::size_t i = 1, joined = 0; i < line.size(); ++i) {
    const std::string_view mark = line.gap(i);
    if (line.width(i) != 3 || mark.size() != 1 || !has_any(mark, ",.' ")) continue;
    if ((layout.group == 3 && layout.repeats(mark)) || (mark == " " && line.gap(i + 1) == ",")) continue;
    if (i > 1 && line.gap(i - 1) == mark && line.width(i - 2) == line.width(i - 1))
      continue;  // a row's group
    const std::string head(line.digits(i - 1));
    const bool reachable = value_of(head).value_or(farthest) <= farthest / 1000;
    if (!reachable || head[0] == '0' || (head.size() > 3 && joined != i)) continue;
    line.text.replace(line.runs[i - 1].first, head.size() + 1, ' ' + head);
    line.runs[i].first -= head.size();
    line.runs.erase(line.runs.begin() + static_cast<i64>(i - 1));
    joined = i--;
  }
}

// A row of --format grouped has its label in column 59. After one such row, a damaged one need not.
bool is_our_row(const Line& line, bool after_ours) {
  const std::size_t last = line.size() - 1;
  return line.size() > 1 && line.gap(last).ends_with("  :  ") && line.width(0) <= 11 &&
         is_blank(line.gap(0)) && is_blank(line.gap(last + 1)) && line.width(last) < 20 &&
         (after_ours || line.runs[last].first - line.runs[0].first == 59);
}

// The first lines, without the columns that are known so far.
std::vector<Line> sample_of(LineReader lines, Layout layout) {
  std::vector<Line> sample;
  Line line;
  for (u64 runs = 0; runs < 8192 && line.offset < kSampleBytes && lines.read(line); runs += line.size()) {
    layout.erase_columns(line);
    if (line.size() != 0) sample.push_back(line);
  }
  return sample;
}

// Adds a column that chance cannot explain, if there is one: one that counts, or else a constant one.
bool add_column(Layout& layout, const LineReader& lines, bool constant) {
  std::map<Gaps, std::vector<Number>> slots;
  u64 hash = 0;
  const std::vector<Line> sample = sample_of(lines, layout);
  for (const Line& line : sample) {
    for (std::size_t i = 0; i < line.size() && !line.ours; ++i) {
      const Gaps gaps = gaps_of(line, i);
      const std::string both = gaps.first + gaps.second;
      if (constant && both.find_first_not_of("*\n") == std::string::npos) continue;  // highlighted digits
      if (is_listed(line.gap(i), "+ e+ e-") || is_listed(line.gap(i + 1), "+ e+ e-")) continue;  // 1e+02
      const bool marked = line.size() + line.labels > 1 && (has_any(both, ":#=[(") || has_word(gaps.first));
      slots[gaps].push_back({line.digits(i), marked || differs_in_width(line, i), hash, line.number});
      hash += std::hash<std::string_view>()(line.digits(i));
    }
  }
  for (const auto& [gaps, numbers] : slots) {
    Column column{gaps};
    if (!calibrate(column, numbers, constant)) column.radix = lines.base;
    if (!calibrate(column, numbers, constant)) continue;
    if (column.labels_rows) {
      layout.columns.push_back(column);
      return true;
    }
    layout.idle_line = numbers.back().line;
  }
  return false;
}

}  // namespace

void Layout::learn(const LineReader& lines) {
  idle_line = 0;
  for (const bool constant : {false, true}) {
    for (int round = 0; round < 12 && add_column(*this, lines, constant);) ++round;
  }
  const std::vector<Line> sample = sample_of(lines, *this);
  std::map<std::size_t, std::size_t> weights;  // of widths: their digits, but one number makes no pattern yet
  for (const Line& line : sample) {
    for (const auto& [first, last] : line.runs) {
      const std::size_t width = last - first;
      weights[width] += weights[width] == 0 ? width / 4 + 1 : width;
      if (std::pair(weights[width], width) > std::pair(weights[group], group)) group = width;
    }
  }
  std::map<std::string, std::size_t> seen;  // digits of full groups beside each shape
  for (const Line& line : sample) {
    for (std::size_t i = 0; i <= line.size(); ++i) {
      if ((i > 0 && line.width(i - 1) != group) || (i < line.size() && line.width(i) != group)) continue;
      if (is_listed(line.gap(i), "a b c d e f +")) continue;  // a hex digit, or an exponent's sign
      const std::string shape = shape_of(line.gap(i));
      if ((seen[shape] += group) >= std::max<std::size_t>(2 * group, 8)) separators.insert(shape);
    }
  }
}

void Layout::erase_columns(Line& line) {
  // Two kinds are known by their shape, whatever the digits are: those of `cat -n`, and our own.
  const bool numbered = (line_number > 1 || line.number == 1) && line.size() != 0 && is_blank(line.gap(0));
  if (numbered && line.runs[0].second >= 6 && line.gap(1).starts_with('\t') &&
      value_of(line.digits(0)) == line_number) {
    erase_label(line, 0);
    ++line_number;
  }
  if (is_our_row(line, ours)) {
    line.text[line.runs.back().first - 3] = ' ';
    erase_label(line, line.size() - 1);
    ours = line.ours = true;
    return;
  }
  join_thousands(line, first_place + 2 * (line.offset + line.end), *this);
  for (Column& column : columns) {
    for (u64 i = 0, row = 0; i < line.size(); ++i) {
      if (claims(column, line, i, row)) erase_label(line, i);
      if (i < line.size()) row += line.width(i);
    }
  }
}

void Layout::erase_lone(Line& line, u64 place, u64 rows) {
  if (line.ours || line.continued || line.cut) return;
  const u64 in_columns = line.labels;
  u64 end = place;
  for (std::size_t i = 0; i < line.size(); ++i) end += line.width(i);
  for (const bool leads : {true, true, false}) {
    if (line.size() < (line.labels != 0 || has_word(line.text) ? 2 : 1)) break;
    const std::size_t i = leads ? 0 : line.size() - 1, width = line.width(i);
    // Labels may count the 3 too, and may give the place after the last.
    const u64 value = value_of(line.digits(i)).value_or(UINT64_MAX / 2);
    const bool gives_start = value - place <= 1 || (value == rows + 1 && (rows == 0 || lone != 0));
    const bool gives_end = value + (place == 0 ? 1 : 0) + width - end <= 1;
    if (!(leads ? gives_start || (gives_end && line.labels != 0 && value != 3) : gives_end)) continue;
    // Without a mark, it has to be unlike a group, or stand as the labels before it did.
    const std::string_view gap = line.gap(leads ? 1 : i);
    const bool marked = has_any(gap, leads ? ":)]" : ":([#`") && !repeats(gap);
    const std::string_view inner = line.size() > 2 ? line.gap(leads ? 2 : i - 1) : gap;
    const bool padded = gap.size() > inner.size() || (gap == "\t" && inner != gap);
    const bool narrow = 2 * width * line.size() <= end - place;
    const bool unlike = narrow || (width != group && (line.size() > 1 || line.digits(i)[0] != '0'));
    const bool as_before = rows != 0 && lone != 0 && (gives_end || (line.size() > 2 && value == place + 1));
    if (!marked && (!(padded || unlike || as_before) || gap == "." || has_word(gap))) continue;
    bare_line = marked || (padded && unlike) ? 0 : line.number;
    end -= width;
    erase_label(line, i);
  }
  if (line.labels > in_columns) ++lone;
}

}  // namespace pidigits::text
