#include "digits/text/labels.hpp"

#include "kernels/limbs/digit_leaf.hpp"

namespace pidigits::text {
namespace {

constexpr u64 kMostRowsLost = 100;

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
    // Most tokens are told from labels by their gaps alone.
    const bool before = column_.keyed_before;
    const bool may_be_keyed =
        side_of(tokens[before ? 0 : 1].shape, before, column_.whole_gap) == column_.key ||
        (!before && tokens[0].digits.size() <= 3);
    if (!may_be_keyed && since_ < column_.period && column_.count != 0) return 0;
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
    if (tokens[parts].gap == ".") return 0;  // a timing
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

std::string_view side_of(std::string_view shape, bool before, bool whole) {
  if (whole || !breaks_line(shape)) return shape;
  return before ? shape.substr(shape.rfind('\n')) : shape.substr(0, shape.find('\n') + 1);
}

std::string_view other_side(Tokens& tokens, std::size_t at, std::size_t end, const LabelColumn& column) {
  const std::string_view shape = tokens[column.keyed_before ? end : at].shape;
  return is_blank(shape) ? " " : side_of(shape, !column.keyed_before, column.whole_gap);
}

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

std::unique_ptr<Tokens> without_labels(std::unique_ptr<Tokens> tokens, LabelColumn& column) {
  return std::make_unique<LabelFilter>(std::move(tokens), column);
}

}  // namespace pidigits::text
