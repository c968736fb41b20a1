#include "digits/text/labels.hpp"

#include <map>

namespace pidigits::text {
namespace {

struct Number {
  std::string_view digits;
  bool stands_out;  // from the runs beside it, by its width or a mark
  u64 hash;         // a sum over all the numbers before it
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

// An erased run stays listed until its line is swept, so that its neighbours keep their gaps.
void erase(Line& line, std::size_t i) { std::fill_n(&line.text[line.runs[i].first], line.width(i), ' '); }
bool is_erased(const Line& line, std::size_t i) { return line.digits(i)[0] == ' '; }
std::size_t sweep(Line& line) {
  return std::erase_if(line.runs, [&](auto run) { return line.text[run.first] == ' '; });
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
    const bool has_row = z.hash - y.hash != std::hash<std::string_view>()(y.digits);  // it labels something
    const bool even = fits && has_row && value(z) - value(y) == step;
    if (even && evidence == 0) std::tie(column.next, column.step) = std::pair(value(x), step);
    if (even) evidence += z.digits.size() + (y.stands_out ? 4 : value(x) <= 1 || value(x) == step ? 1 : 0);
    const bool creeps = y.stands_out && value(z) - value(x) <= 3;  // a clock, or line numbers with gaps
    balance += even || creeps ? 1 : i + 1 < numbers.size() ? -2 : 0;
  }
  return balance > 0 && evidence >= 5;
}

// Whether run i is the column's next label. `row` digits stand before it in the line.
bool claims(Column& column, const Line& line, std::size_t i, const Gaps& gaps, u64 row) {
  // The first row may be opened in its own way, and an empty line may be numbered too.
  const bool first = !column.index && gaps.second == column.gaps.second && !is_blank(gaps.second);
  const bool empty = line.size() == 1 && column.gaps == Gaps("\n", "") && !has_any(gaps.second, ".");
  if (gaps != column.gaps && (column.step == 0 || !(first || empty))) return false;
  const std::optional<u64> value = value_of(line.digits(i), column.radix);
  const u64 step = value.value_or(0) + column.step - column.next;
  // A last row is short, and may have another label before this one.
  const bool after_row = i > 0 && (is_erased(line, i - 1) || step == row || step + line.width(i - 1) == row);
  const bool in_place = column.index == i || after_row || has_word(gaps.first) || has_any(gaps.first, ":#([");
  const bool earlier = value < column.next && column.step != 0 && (0 - step) % column.step == 0;
  const bool close = column.index ? step < column.step && in_place && !empty : earlier;
  const bool astray = column.index == i && differs_in_width(line, i);  // lost rows are for the verdict
  if (!value || !(step == column.step || close || astray)) return false;
  column.next = *value + column.step;
  column.index = i;
  return true;
}

// Makes one run of a number such as "1,000", if it is small enough to be a place.
void join_thousands(Line& line, u64 farthest, const Pattern& pattern) {
  for (std::size_t i = 1, joined = 0; i < line.size(); ++i) {
    const std::string_view mark = line.gap(i);
    if (line.width(i) != 3 || mark.size() != 1 || !has_any(mark, ",.' ")) continue;
    if ((pattern.group == 3 && pattern.repeats(mark)) || (mark == " " && line.gap(i + 1) == ",")) continue;
    const std::string head(line.digits(i - 1));
    if ((head.size() > 3 && joined != i) || head[0] == '0' ||
        value_of(head).value_or(farthest) > farthest / 1000)
      continue;
    line.text.replace(line.runs[i - 1].first, head.size() + 1, ' ' + head);
    line.runs[i].first -= head.size();
    joined = i + 1;
  }
  sweep(line);
}

// A row of --format grouped has its label in column 59. After one such row, a damaged one need not.
bool is_our_row(const Line& line, bool after_ours) {
  const std::size_t last = line.size() - 1;
  return line.size() > 1 && line.gap(last).ends_with("  :  ") && line.width(0) <= 11 &&
         is_blank(line.gap(0)) && is_blank(line.gap(last + 1)) && line.width(last) < 20 &&
         (after_ours || line.runs[last].first - line.runs[0].first == 59);
}

}  // namespace

void Labels::learn(const std::vector<Line>& sample, int base, bool constant) {
  std::map<Gaps, std::vector<Number>> slots;
  u64 hash = 0;
  for (const Line& line : sample) {
    for (std::size_t i = 0; i < line.size() && !line.ours; ++i) {
      const Gaps gaps = gaps_of(line, i);
      const std::string both = gaps.first + gaps.second;
      if (constant && both.find_first_not_of("*\n") == std::string::npos) continue;  // highlighted digits
      const bool marked = line.size() > 1 && (has_any(both, ":#=[(") || has_word(gaps.first));
      slots[gaps].push_back({line.digits(i), marked || differs_in_width(line, i), hash});
      hash += std::hash<std::string_view>()(line.digits(i));
    }
  }
  std::vector<Column> layer;
  for (const auto& [gaps, numbers] : slots) {
    Column column{gaps};
    if (!calibrate(column, numbers, constant)) column.radix = base;
    if (calibrate(column, numbers, constant)) layer.push_back(column);
  }
  if (!layer.empty()) layers.push_back(layer);
}

void Labels::erase_columns(Line& line, const Pattern& pattern, u64 first_place) {
  if (is_our_row(line, ours)) {  // its shape tells, whatever the digits are
    erase(line, line.size() - 1);
    line.text[line.runs.back().first - 3] = ' ';
    count += line.labels = sweep(line);
    ours = line.ours = true;
    return;
  }
  join_thousands(line, first_place + 2 * (line.offset + line.end), pattern);
  for (std::vector<Column>& layer : layers) {
    for (u64 i = 0, row = 0; i < line.size(); row += is_erased(line, i) ? 0 : line.width(i), ++i) {
      if (i > 0 && i + 1 < line.size() && line.gap(i) == " " && line.gap(i + 1) == " ") continue;
      const Gaps gaps = gaps_of(line, i);
      if (std::ranges::any_of(layer, [&](auto& x) { return claims(x, line, i, gaps, row); })) erase(line, i);
    }
    line.labels += sweep(line);
  }
  count += line.labels;
}

void Labels::erase_lone(Line& line, const Pattern& pattern, u64 place, u64 rows) {
  if (line.ours || line.continued || line.cut ||
      (line.size() == 1 && (line.labels != 0 || has_word(line.text))))
    return;
  u64 last_place = place;
  for (std::size_t i = 0; i < line.size(); ++i) last_place += line.width(i);
  for (const bool leads : {true, true, false}) {
    if (line.size() < (line.labels != 0 ? 2 : 1)) return;
    const std::size_t i = leads ? 0 : line.size() - 1;
    const std::string_view gap = line.gap(leads ? 1 : i);
    const bool marked = has_any(gap, leads ? ":)]" : ":([#`") && !pattern.repeats(gap);
    // Labels may count the 3 too, and may give the place after the last.
    const u64 value = value_of(line.digits(i)).value_or(UINT64_MAX / 2);
    const bool gives_start = value - place <= 1 || (value == rows + 1 && (rows == 0 || count != 0));
    const bool gives_end = value + (place == 0 ? 1 : 0) + line.width(i) - last_place <= 1;
    const bool foreseen = leads ? gives_start || (gives_end && line.labels != 0 && value != 3) : gives_end;
    // Without a mark, it has to be unlike a group, or stand as the labels before it did.
    const bool narrow = 2 * line.width(i) * line.size() <= last_place - place;
    const bool apart = line.size() == 1 ? line.digits(i)[0] != '0' : count != 0 || differs_in_width(line, i);
    const bool as_before = lone > line.labels && (gives_end || (line.size() > 2 && value == place + 1));
    const bool odd = narrow || (apart && line.width(i) != pattern.group) || as_before;
    if (!foreseen || !(marked || (odd && gap != "." && !has_word(gap)))) continue;
    const bool padded = line.size() > 2 && (gap.size() > 1 || gap == "\t");
    if (!marked && !(padded && gap != line.gap(leads ? 2 : i - 1))) bare_line = line.number;
    last_place -= line.width(i);
    erase(line, i);
    line.labels += sweep(line);
    ++count, ++lone;
  }
}

}  // namespace pidigits::text
