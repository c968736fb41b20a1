// Finds a column of labels by the one thing that tells them from digits: they count.
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "digits/text/labels.hpp"

namespace pidigits::text {
namespace {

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
    // A number counts if it steps on as the last one did, or by the digits between them, or from row 1 to
    // row 2.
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
    stands_out |=
        is_set_off(tokens, previous, column.keyed_before) || column.key.ends_with(std::string{kLabel, '-'});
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
  const std::size_t needed = opens_rows ? 1 : at_edge ? 3 : 5;
  const bool convincing = (steps.size() >= 2 && explained == alike && evidence >= 6) ||
                          (3 * steps.size() + 2 >= 2 * alike && evidence >= 8) ||
                          (stands_out && 3 * explained >= 2 * alike && evidence >= needed);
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

}  // namespace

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

}  // namespace pidigits::text
