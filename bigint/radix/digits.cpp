// A node is a fraction y that stands for its first 2h digits. Its left child is y, shortened; its right child
// is the fractional part of y 10^h. Rounding is always downwards and tiny, so a node keeps its digits as long
// as its leftover, the fractional part of y 10^2h, is not tiny too. A right child inherits the leftover. A
// left child's is the value of the right one, and where that is below 1/2 it is raised by 1/8 to 1/4.
#include "bigint/radix/digits.hpp"

#include <cmath>

#include "bigint/integer/fixed.hpp"
#include "bigint/integer/mpz.hpp"
#include "bigint/integer/natural.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// Bits that a node keeps below its last digit. Each level loses under 2 ulps.
constexpr u64 kLeftoverBits = 16;
constexpr u64 kMaxLeafDigits = 608;  // with the leftover they fill kMaxLeafLimbs

constexpr u64 kHexLeafDigits = kMaxLeafLimbs * kLimbBits / 4;

u64 node_size(u64 digits) { return ceil_div(bits_for_digits(digits, 10) + kLeftoverBits, kLimbBits); }

// 10^h ends in so many zero limbs. The powers below leave them off.
u64 zero_limbs(u64 h) { return h / kLimbBits; }

// 10^h for h = leaf, 2 leaf, 4 leaf, ...
std::vector<Buffer> powers_of_ten(Calculator& calculator, u64 leaf, int levels) {
  std::vector<Buffer> powers;
  for (int level = 0; level < levels; ++level) {
    const u64 h = leaf << level;
    const u64 size = limbs_for_digits(h, 10);
    if (level == 0) {
      require_room_for_gmp(h);  // 19 times the limbs of the power
      const mpz_class power =
          gmp_result(mpz_ui_pow_ui, 10U, gmp_count(h)) >> gmp_count(bits_of(zero_limbs(h)));
      powers.push_back(from_mpz(calculator, power));
      continue;
    }
    Buffer square = calculator.allocate(size - 2 * zero_limbs(h / 2));
    calculator.multiply({{square, {{powers.back(), powers.back()}}}});
    square.keep(square.top(size - zero_limbs(h)));
    powers.push_back(std::move(square));
  }
  return powers;
}

// Two children of h digits for each node, with room for a product's carry limbs below each.
void split(Calculator& calculator, const Limbs& nodes, const Limbs& power, u64 h, const Limbs& room) {
  const i64 first = static_cast<i64>(nodes.size) - static_cast<i64>(zero_limbs(h) + room.size);
  calculator.multiply({{room.odds(), {{nodes, power}}, first}});
  const Limbs children = room.from(kCarryLimbs);

  const Buffer below_half = calculator.allocate(1, nodes.count);
  calculator.combine({below_half, {children.odds().top(1), -1, 1 - kLimbBits}, {}, 1});
  const i64 quarter = bits_of(children.size) - static_cast<i64>(bits_for_digits(h, 10)) - 2;
  calculator.combine({children.evens(), fixed::aligned(nodes, children.size), {below_half, 1, quarter}});
}

// A batch that is allocated as one number, and so may lie in any tier.
Buffer allocate_joined(Calculator& calculator, u64 size, u64 count) {
  Buffer batch = calculator.allocate(size * count);
  batch.keep(Limbs{batch.data, size, count, static_cast<i64>(size)}.items(0, count));
  return batch;
}

// Adjacent items as one number, whichever way they run.
Limbs joined(const Limbs& batch) {
  return {batch.item(batch.stride < 0 ? batch.count - 1 : 0), batch.size * batch.count};
}

// A batch of adjacent items, copied to the device.
Buffer fetch(Calculator& calculator, Limbs batch) {
  Buffer copy = calculator.memory().allocate_on_device(joined(batch).size);
  calculator.copy(copy, joined(batch));
  batch.data = copy.data + (batch.data - joined(batch).data);
  copy.keep(batch);
  return copy;
}

// Of some limbs that lie so far up in a number.
Residue residue_at(Calculator& calculator, const Limbs& x, u64 place) {
  return calculator.backend().residue(x) * Residue::limb_base().power(place);
}

// From nodes that are powers.size() levels up to their leaves. A level is one batch, as far as memory allows.
// The nodes may lie in `level`, which is given back once they are split.
void descend(Calculator& calculator, Limbs nodes, std::span<const Buffer> powers, u64 leaf_digits,
             const Limbs& leaves, Buffer level = {}) {
  for (; !powers.empty(); powers = powers.first(powers.size() - 1)) {
    if (nodes.count > 1 && nodes.size * nodes.count > 2 * calculator.memory().batch_limit()) {
      const u64 half = nodes.count / 2;
      const u64 their_leaves = half << powers.size();
      descend(calculator, nodes.items(0, half), powers, leaf_digits, leaves.items(0, their_leaves));
      descend(calculator, nodes.items(half, nodes.count - half), powers, leaf_digits,
              leaves.items(their_leaves, leaves.count - their_leaves));
      return;
    }
    const u64 span = u64{1} << (powers.size() - 1);  // the leaves below each child
    Buffer children = calculator.allocate(node_size(leaf_digits * span) + kCarryLimbs, 2 * nodes.count);
    split(calculator, nodes, powers.back(), leaf_digits * span, children);
    level = std::move(children);
    nodes = level.from(kCarryLimbs).items(0, ceil_div(leaves.count, span));
  }
  const Buffer finished = calculator.allocate(leaves.size, leaves.count);
  calculator.combine({finished, fixed::aligned(nodes, leaves.size)});
  calculator.copy(joined(leaves), joined(finished));
}

// The top nodes are split one by one, until each one's tree fits a device and there are enough for all ranks.
void descend_from_top(Calculator& calculator, Descent descent) {
  constexpr u64 kRoomOfTree = 12;  // over its top node
  auto& [nodes, leaves, levels, leaf_digits] = descent;
  const u64 longest = calculator.memory().device_arena().room() / kRoomOfTree;
  const u64 ranks = calculator.memory().ranks_at(nodes);
  // Whether the rank with the most nodes would have a third more than its share.
  const auto is_uneven = [&](u64 count) { return 3 * round_up(count, ranks) > 4 * count; };
  Buffer level;
  for (std::vector<Buffer> powers; levels != 0 && (nodes.size > longest || is_uneven(nodes.count));
       powers.pop_back()) {
    if (powers.empty()) powers = powers_of_ten(calculator, leaf_digits, levels);
    const u64 span = u64{1} << --levels;
    Buffer children =
        allocate_joined(calculator, node_size(leaf_digits * span) + kCarryLimbs, 2 * nodes.count);
    calculator.repeat(nodes.count, nodes.size * nodes.count, [&](u64 i) {
      split(calculator, descent.nodes.items(i, 1), powers.back(), descent.leaf_digits * span,
            children.items(2 * i, 2));
    });
    level = std::move(children);
    nodes = level.from(kCarryLimbs).items(0, ceil_div(leaves.count, span));
  }
  const Memory& memory = calculator.memory();
  calculator.share(descent, std::min(memory.ranks_at(nodes), memory.ranks_at(leaves)), [&](Portion part) {
    descend(calculator, descent, part);
    return StepAnswers{};
  });
}

int levels_for(u64 digits) { return static_cast<int>(std::bit_width((digits - 1) / kMaxLeafDigits)); }

// Transforms come in a few lengths. Leaves that are longer than the levels require may fill them better, and
// are fewer. All levels fill alike, so one decides.
u64 best_leaf_digits(const Calculator& calculator, u64 count) {
  constexpr int kSampleLevel = 8;
  u64 best = round_up(ceil_div(count, u64{1} << levels_for(count)), kDigitsPerLimb);
  if (levels_for(count) <= kSampleLevel + 2) return best;
  const auto seconds = [&](u64 leaf_digits) {
    const u64 h = leaf_digits << kSampleLevel;
    const auto batch = [&](u64 size) { return Limbs{nullptr, size, count / h / 2, static_cast<i64>(size)}; };
    const Limbs nodes = batch(node_size(2 * h) - zero_limbs(h)), children = batch(node_size(h) + kCarryLimbs);
    const Limbs power{nullptr, limbs_for_digits(h, 10) - zero_limbs(h)};
    const Product product{children, {{nodes, power}}, static_cast<i64>(nodes.size - children.size)};
    return calculator.settings().multiplier->estimate({&product, 1}).value_or(Estimate{}).seconds;
  };
  constexpr double kWorthwhile = 0.95;  // the powers of ten grow with the leaves
  double to_beat = kWorthwhile * seconds(best);
  for (u64 digits = best + kDigitsPerLimb, last = std::min(best * 5 / 4, kMaxLeafDigits); digits <= last;
       digits += kDigitsPerLimb) {
    if (const double trial = seconds(digits); trial < to_beat)
      std::tie(to_beat, best) = std::pair(trial, digits);
  }
  return best;
}

}  // namespace

void descend(Calculator& calculator, const Descent& descent, Portion part) {
  const auto& [nodes, leaves, levels, leaf_digits] = descent;
  const Memory::DeviceOnly alone(calculator.memory());
  // The first node is fetched before the other ranks are deep in their products, and slow to answer.
  Buffer fetched =
      part.ranks > 1 && part.rank < nodes.count ? fetch(calculator, nodes.items(part.rank, 1)) : Buffer();
  const std::vector<Buffer> powers = powers_of_ten(calculator, leaf_digits, levels);
  const u64 span = u64{1} << levels;
  calculator.repeat(part.turns(nodes.count), nodes.size * nodes.count, [&](u64 turn) {
    const u64 i = part.rank + turn * part.ranks;
    const Limbs target = descent.leaves.items(i * span, std::min(span, descent.leaves.count - i * span));
    const Limbs node = fetched.size != 0 ? fetched : descent.nodes.items(i, 1);
    descend(calculator, node, powers, descent.leaf_digits, target, std::exchange(fetched, {}));
  });
}

// The margin covers the rounding of the product, which passes 0.001 at 2^40 digits.
u64 bits_for_digits(u64 digits, int base) {
  const double margin = 0.001 * static_cast<double>(1 + (digits >> 38));
  return base == 16 ? 4 * digits
                    : static_cast<u64>(static_cast<double>(digits) * std::log2(10) + (1 + margin));
}

u64 limbs_for_digits(u64 digits, int base) { return ceil_div(bits_for_digits(digits, base), kLimbBits); }

Digits::Digits(Calculator& calculator, const Limbs& x, u64 count, int base)
    : calculator_(&calculator),
      base_(base),
      leaf_digits_(base == 16 ? kHexLeafDigits : best_leaf_digits(calculator, count)) {
  const u64 leaf_count = ceil_div(count, leaf_digits_);
  if (base == 10) {
    leaves_ = allocate_joined(calculator, node_size(leaf_digits_), leaf_count);
    descend_from_top(calculator, {x, leaves_, levels_for(count), leaf_digits_});
    return;
  }
  // Hex leaves are the number itself, in pieces from the top down.
  leaves_ = calculator.allocate(leaf_count * kMaxLeafLimbs);
  calculator.combine({leaves_, fixed::aligned(x, leaves_.size)});
  leaves_.keep({leaves_.top(kMaxLeafLimbs).data, kMaxLeafLimbs, leaf_count, -kMaxLeafLimbs});
}

Buffer Digits::text_limbs(u64 first, u64 last) const {
  const u64 per_leaf = leaf_digits_ / kDigitsPerLimb;
  const u64 count = ceil_div(last, per_leaf) - first / per_leaf;
  Buffer text = calculator_->allocate(per_leaf, count);
  calculator_->backend().write_digits(text, fetch(*calculator_, leaves_.items(first / per_leaf, count)),
                                      base_);
  text.keep({text.data + first % per_leaf, last - first});
  return text;
}

std::string Digits::excerpt(u64 first, u64 last) const {
  if (first == last) return "";
  const std::vector<u64> limbs =
      download(*calculator_, text_limbs(first / kDigitsPerLimb, ceil_div(last, kDigitsPerLimb)));
  return {reinterpret_cast<const char*>(limbs.data()) + first % kDigitsPerLimb, last - first};
}

void tally_text(DigitTally& tally, std::string_view text, int base) {
  for (const char letter : text) {
    tally.hash = tally.hash * Residue(base) + Residue(digit_value(letter));
    ++tally.counts[digit_value(letter) % tally.counts.size()];
  }
}

void Digits::for_each_piece(u64 first, u64 last, const std::function<void(u64 first, u64 last)>& body) const {
  const u64 piece = calculator_->batch_limit();
  calculator_->repeat(ceil_div(last - first, piece), last - first,
                      [&](u64 i) { body(first + i * piece, std::min(first + (i + 1) * piece, last)); });
}

// The device tallies whole limbs of text, and the host what is left. A piece is tallied after it was
// delivered, so that the tally shows any damage up to then. Kept text has its tally if it has its residue.
DigitTally Digits::read(u64 count, const std::function<void(std::string_view)>& take) const {
  const u64 limbs = count / kDigitsPerLimb, kept = text_.size <= limbs ? text_.size : 0;
  const auto deliver = [&](const Limbs& text) {
    if (take) calculator_->backend().deliver(text, text.size * kDigitsPerLimb, take);
  };
  Residue residue(0);
  for_each_piece(0, kept, [&](u64 first, u64 last) {
    const Buffer text = fetch(*calculator_, text_.low(last).from(first));
    deliver(text);
    residue = residue + residue_at(*calculator_, text, first);
  });
  if (kept != 0 && residue != text_.residue && !calculator_->is_dry_run())
    throw CheckError("the conversion check failed: the digits changed while they waited");
  DigitTally tally = kept != 0 ? of_text_ : DigitTally{};
  for_each_piece(kept, limbs, [&](u64 first, u64 last) {
    const Buffer text = text_limbs(first, last);
    deliver(text);
    tally.append(calculator_->backend().tally(text, base_), text.size * kDigitsPerLimb, base_);
  });
  const std::string rest = excerpt(limbs * kDigitsPerLimb, count);
  tally_text(tally, rest, base_);
  if (take && !rest.empty()) take(rest);
  return tally;
}

Digits::Digits(Calculator& calculator, const LeafTally& step)
    : calculator_(&calculator), base_(step.base), leaf_digits_(step.leaf_digits) {
  leaves_.keep(step.leaves);
}

// An answer for each count, and one for the hash and the kept text's residue. That is taken before the tally,
// which so vouches for it.
StepAnswers Digits::tally(Calculator& calculator, const LeafTally& step, Portion part) {
  const Memory::DeviceOnly alone(calculator.memory());
  const Digits digits(calculator, step);
  const u64 per_leaf = step.leaf_digits / kDigitsPerLimb, count = step.leaves.count;
  DigitTally own;
  Residue residue(0);
  digits.for_each_piece(part.first(count) * per_leaf, part.last(count) * per_leaf, [&](u64 first, u64 last) {
    const Buffer text = digits.text_limbs(first, last);
    if (step.text.size != 0) {
      residue = residue + residue_at(calculator, text, first);
      calculator.copy(step.text.low(last).from(first), text);
    }
    own.append(calculator.backend().tally(text, step.base), text.size * kDigitsPerLimb, step.base);
  });
  StepAnswers answers;
  for (const u64 times : own.counts) answers.push_back({.limbs = {times}});
  answers.push_back({.limbs = {own.hash.value(), residue.value()}});
  return answers;
}

DigitTally Digits::tally(u64 count) {
  Memory& memory = calculator_->memory();
  const u64 ranks = memory.ranks_at(leaves_), whole = count / leaf_digits_;
  if (ranks == 1 || whole < ranks) return read(count);
  // A card writes digits faster than it would receive them. Hex digits may need room afterwards.
  const CalculatorSettings& settings = calculator_->settings();
  const u64 size = whole * leaf_digits_ / kDigitsPerLimb;
  text_ = {};
  if (settings.traits.computes_in_host_memory && settings.pooling.bytes == settings.tiers.back().bytes &&
      memory.arenas().back().room() >= 2 * size)
    text_ = {memory.allocate_in_pool(size)};
  const LeafTally step{leaves_.items(0, whole), leaf_digits_, base_, text_};
  const StepAnswers answers =
      calculator_->share(step, ranks, [&](Portion part) { return tally(*calculator_, step, part); });
  DigitTally all;
  Portion part{0, ranks};
  for (auto answer = answers.begin(); answer != answers.end(); ++part.rank) {
    DigitTally next;
    for (u64& times : next.counts) times = answer++->limbs[0];
    next.hash = Residue(answer->limbs[0]);
    text_.residue = text_.residue + Residue(answer++->limbs[1]);
    all.append(next, (part.last(whole) - part.first(whole)) * leaf_digits_, base_);
  }
  of_text_ = all;
  tally_text(all, excerpt(whole * leaf_digits_, count), base_);
  return all;
}

std::string to_decimal(Calculator& calculator, const Limbs& x) {
  const u64 bits = calculator.backend().bit_length(x);
  if (bits == 0) return "0";
  const u64 digits = static_cast<u64>(static_cast<double>(bits) * std::log10(2)) + 2;
  const Buffer fraction = natural::decimal_fraction(calculator, x, digits);
  std::string text;
  Digits(calculator, fraction, digits, 10).read(digits, [&](std::string_view piece) { text += piece; });
  return text.substr(text.find_first_not_of('0'));
}

}  // namespace pidigits
