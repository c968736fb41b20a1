#include "digits/text/labels.hpp"

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "kernels/limbs/digit_leaf.hpp"

namespace pidigits::text {
namespace {

constexpr std::size_t kMostParts = 6;  // of a number with thousands marks
constexpr u64 kMostRowsLost = 100;

// The part of a gap that a column goes by, if the gap stands on the given side of the number.
std::string_view side_of(std::string_view shape, bool before, bool whole) {
  if (whole || !breaks_line(shape)) return shape;
  return before ? shape.substr(shape.rfind('\n')) : shape.substr(0, shape.find('\n') + 1);
}

// The same for the number in tokens `at` to `end`, less one. Padding varies, so all blanks are alike.
std::string_view other_side(Tokens& tokens, std::size_t at, std::size_t end, const LabelColumn& column) {
  const std::string_view shape = tokens[column.keyed_before ? end : at].shape;
  return is_blank(shape) ? " " : side_of(shape, !column.keyed_before, column.whole_gap);
}

struct Candidate {
  std::size_t at = 0;
  std::size_t end = 0;
  std::optional<u64> value;
};

// Whether the digits between two numbers are those between the two before. If so, a number that stays the
// same is only part of a repeating decimal, or of a stretch of zeros.
bool rows_repeat(Tokens& tokens, const Candidate& first, const Candidate& second, const Candidate& third) {
  for (std::size_t i = 0; i < 32 && second.end + i < third.at; ++i) {
    if (tokens[first.end + i].digits != tokens[second.end + i].digits) return false;
  }
  return true;
}

// Whether a number differs from the group beside it, in its width or in the gap that parts them.
bool is_set_off(Tokens& tokens, const Candidate& number, bool row_follows) {
  row_follows |= number.at == 0;
  const std::size_t group = row_follows ? number.end : number.at - 1;
  const std::string_view near = tokens[row_follows ? number.end : number.at].shape;
  const std::string_view far = tokens[row_follows ? group + 1 : group].shape;
  return tokens[number.at].digits.size() != tokens[group].digits.size() || has_any(near, ":=#()[]") ||
         (near != far && !breaks_line(far) && !breaks_line(near));
}

// How many of the numbers count, or 0 where chance could explain that. Fills in the rest of the column.
std::size_t calibrate(LabelColumn& column, Tokens& tokens, const std::vector<Candidate>& numbers,
                      const std::vector<u64>& digits_before, u64 first_place) {
  const auto step_to = [&](std::size_t i) -> std::optional<u64> {
    if (i == 0 || !numbers[i].value || !numbers[i - 1].value || numbers[i].value < numbers[i - 1].value)
      return {};
    return *numbers[i].value - *numbers[i - 1].value;
  };
  const auto other = [&](std::size_t i) { return other_side(tokens, numbers[i].at, numbers[i].end, column); };
  std::vector<u64> steps;
  std::size_t first = numbers.size();
  std::size_t explained = 0;  // numbers that count, or that one counts on from
  std::size_t evidence = 0;   // digits that chance would have had to get right
  std::size_t with_rows = 0;
  bool stands_out = false;
  bool regular = true;
  std::set<std::string_view> other_sides;
  for (std::size_t i = 1, reach = 0; i < numbers.size(); ++i) {
    const std::optional<u64> step = step_to(i);
    if (!step) continue;
    const Candidate& previous = numbers[i - 1];
    const u64 passed = digits_before[numbers[i].at] - digits_before[previous.end];
    const bool even =
        step == step_to(i - 1) && (step != 0 || !rows_repeat(tokens, numbers[i - 2], previous, numbers[i]));
    const bool second_row = step == 1 && numbers[i].value <= 2U && steps.empty() &&
                            other(i - 1) == other(i) && !breaks_line(other(i));
    if (!even && !second_row && (step != passed || passed == 0)) continue;
    if (!even && steps.empty() && other(i - 1) != other(i)) continue;
    if (step == 0U && tokens[numbers[i].end].gap == ".") continue;  // timings under a second
    const std::size_t from = i - (even ? 2 : 1);
    explained += i + 1 - std::max(from, reach);
    reach = i + 1;
    first = std::min(first, from);
    for (std::size_t k = from; k <= i; ++k) other_sides.insert(other(k));
    regular &= steps.empty() || column.period == numbers[i].at - previous.end || i + 1 == numbers.size();
    if (steps.empty()) column.period = numbers[i].at - previous.end;
    steps.push_back(*step);
    with_rows += passed != 0 ? 1 : 0;
    evidence += digits_before[numbers[i].end] - digits_before[numbers[i].at];
    if (is_alpha((' ' + tokens[numbers[i].at].gap).back()) && step == 0U) ++evidence;  // part of a name
    stands_out |= is_set_off(tokens, previous, column.keyed_before);
  }
  if (steps.empty() || 4 * with_rows < steps.size()) return 0;
  // The first label of a place is the count of the digits before it, with or without the 3.
  const u64 start_place = *numbers[first].value + 1 - first_place;
  if (digits_before[numbers[first].at] - start_place <= 1 || (start_place >= 10 && start_place == steps[0]))
    evidence += 2;
  // No row starts with a short group, so there a little evidence is enough.
  const bool opens_rows = column.keyed_before && breaks_line(column.key) && !breaks_line(other(first + 1));
  const bool at_edge = breaks_line(column.key) || breaks_line(other(first + 1));
  std::size_t alike = 0;  // numbers that stand as the labels do, which those of a title need not
  for (std::size_t i = 0; i < numbers.size(); ++i) alike += other_sides.count(other(i));
  const bool convincing =
      (3 * steps.size() >= 2 * alike && evidence >= 8) || (stands_out && 3 * explained >= 2 * alike &&
                                                           evidence >= (opens_rows ? 1
                                                                        : at_edge  ? 3
                                                                                   : 5));
  if (!convincing) return 0;

  std::sort(steps.begin(), steps.end());
  column.step = steps[steps.size() / 2];
  column.other_side = other(first + 1);
  // The first rows may be damaged, and the very first may follow a title and so have another gap.
  while (step_to(first).value_or(UINT64_MAX) <= 4 * column.step && other(first - 1) == column.other_side)
    --first;
  std::size_t start = numbers[first].at;
  column.first = *numbers[first].value;
  if (const std::size_t at = start - column.period - 1;
      start > column.period && value_of(tokens, at, 1, column.radix) == column.first - column.step &&
      other_side(tokens, at, at + 1, column) == column.other_side) {
    start = at;
    column.first -= column.step;
  }
  column.start = tokens[start].offset;
  column.last = column.first - column.step;
  if (!regular) column.period = 0;
  return explained;
}

class LabelFilter final : public Tokens {
 public:
  LabelFilter(std::unique_ptr<Tokens> tokens, LabelColumn& column)
      : tokens_(std::move(tokens)), column_(column) {}

 private:
  void produce(Token& token) override {
    std::string gap;
    std::string shape;
    for (std::size_t parts = label_parts(); parts != 0; parts = label_parts()) {
      if (!is_blank((*tokens_)[0].shape)) shape += (*tokens_)[0].shape;
      shape += kLabel;
      for (; parts != 0; --parts) {
        tokens_->pop(token);
        gap.append(token.gap).append(token.digits);
      }
      shorten(gap);
      shorten(shape);
      since_ = 0;
      ++column_.count;
    }
    tokens_->pop(token);
    ++since_;
    last_width_ = token.digits.size();
    if (shape.empty()) return;
    token.gap.insert(0, gap);
    token.shape = is_blank(token.shape) ? shape : shape + token.shape;
  }

  // How many tokens make up the label that comes next, or 0 if digits come next.
  std::size_t label_parts() {
    Tokens& tokens = *tokens_;
    if (tokens[0].offset < column_.start.value_or(0)) return 0;
    int best_fit = 0;
    std::size_t best = 0;
    for (std::size_t parts = 1; parts <= kMostParts; ++parts) {
      const std::optional<u64> value = value_of(tokens, 0, parts, column_.radix);
      if (!value) break;
      if (const int fit = fit_of(*value, parts); fit != 0 && fit >= best_fit) {
        best_fit = fit;
        best = parts;
      }
    }
    if (best != 0) column_.last = *value_of(tokens, 0, best, column_.radix);
    return best;
  }

  // 3 for the very label that is due, down to 0 for a number that is none.
  int fit_of(u64 value, std::size_t parts) {
    Tokens& tokens = *tokens_;
    const LabelColumn& column = column_;
    const bool before = column.keyed_before;
    const bool keyed = side_of(tokens[before ? 0 : parts].shape, before, column.whole_gap) == column.key;
    const bool in_turn = column.period != 0 && since_ == column.period && column.count != 0;
    const u64 step = value - column.last;
    if (tokens[0].offset == column.start) return value == column.first ? 3 : 0;
    if (!before && parts > 1 && is_group_and_label(parts)) return 0;
    if (keyed && step == column.step && (column.start || column.count != 0)) return 3;
    if (!keyed && step != column.step) return 0;

    if (other_side(tokens, 0, parts, column) != column.other_side) return 0;
    const std::size_t width = tokens[0].digits.size();
    const bool unlike_groups = before ? width < tokens[parts].digits.size() : width != last_width_;
    if (!keyed)
      return column.step != 0 && (in_turn || (since_ > column.period && unlike_groups && width > 1)) ? 3 : 0;
    if (column.step == 0) return step == 0 ? 3 : 0;
    if (column.count == 0) return step <= column.step || value == column.first ? 2 : 0;
    // The last row is short, or rows are lost or repeated, which is for the verdict to say.
    if (step <= 2 * column.step || (step % column.step == 0 && step / column.step <= kMostRowsLost)) return 2;
    // A label that is mistyped, or starts afresh, still stands where no group does.
    return in_turn && (!before || unlike_groups) ? 1 : 0;
  }

  // Whether "1 950" is the last digit of a row and the label 950.
  bool is_group_and_label(std::size_t parts) {
    for (std::size_t at = 1; at < parts; ++at) {
      if (value_of(*tokens_, at, parts - at, column_.radix).value_or(UINT64_MAX) - column_.last <=
          column_.step)
        return true;
    }
    return false;
  }

  std::unique_ptr<Tokens> tokens_;
  LabelColumn& column_;
  u64 since_ = 0;  // tokens since the last label
  std::size_t last_width_ = 0;
};

}  // namespace

std::optional<u64> value_of(Tokens& tokens, std::size_t at, std::size_t count, int radix) {
  u64 value = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Token& part = tokens[at + i];
    const bool thousands = part.digits.size() == 3 && part.shape.size() == 1 && has_any(part.shape, ",.'_ ");
    if (i != 0 ? !thousands : part.digits.empty() || part.digits.size() > (count == 1 ? 18 : 3)) return {};
    for (const char digit : part.digits) {
      if (digit_value(digit) >= radix) return {};
      value = value * radix + digit_value(digit);
    }
  }
  return value;
}

std::optional<LabelColumn> find_labels(Tokens& tokens, std::size_t sample, int base, u64 first_place) {
  std::vector<u64> digits_before(sample + kMostParts + 1);
  for (std::size_t i = 0; i + 1 < digits_before.size(); ++i) {
    digits_before[i + 1] = digits_before[i] + tokens[i].digits.size();
  }
  // The order settles ties: a gap at the edge of a line is the least likely to change further on.
  std::map<std::tuple<bool, bool, bool, std::string_view>, std::vector<std::size_t>> keyed;
  for (std::size_t i = 0; i < sample; ++i) {
    for (const bool before : {true, false}) {
      const std::string_view shape = tokens[before ? i : i + 1].shape;
      keyed[{false, !breaks_line(shape), !before, side_of(shape, before, false)}].push_back(i);
      if (breaks_line(shape)) keyed[{true, false, !before, shape}].push_back(i);
    }
  }
  std::optional<LabelColumn> best;
  std::size_t most = 1;
  for (const auto& [key, indices] : keyed) {
    const auto& [whole, within_line, after, shape] = key;
    for (const auto& [radix, parts] : {std::pair{10, kMostParts}, {10, 1}, {16, 1}}) {
      if (indices.size() <= most || radix > base) break;
      std::vector<Candidate> numbers;
      for (const std::size_t i : indices) {
        const std::size_t free = numbers.empty() ? 0 : numbers.back().end;
        if (i < free) continue;
        Candidate number{i, i + 1, value_of(tokens, i, 1, radix)};
        for (std::size_t n = 2; n <= parts && (!after || free + n <= i + 1); ++n) {
          const std::size_t at = after ? i + 1 - n : i;
          const std::optional<u64> value = value_of(tokens, at, n, radix);
          if (!value) break;
          number = {at, at + n, value};
        }
        numbers.push_back(number);
      }
      LabelColumn column;
      std::tie(column.keyed_before, column.whole_gap, column.key, column.radix) =
          std::tuple(!after, whole, shape, radix);
      if (const std::size_t counting = calibrate(column, tokens, numbers, digits_before, first_place);
          counting > most) {
        most = counting;
        best = column;
      }
    }
  }
  return best;
}

std::unique_ptr<Tokens> without_labels(std::unique_ptr<Tokens> tokens, LabelColumn& column) {
  return std::make_unique<LabelFilter>(std::move(tokens), column);
}

}  // namespace pidigits::text
