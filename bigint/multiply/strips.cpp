#include "bigint/multiply/strips.hpp"

namespace pidigits {
namespace {

// Two residues fill a limb.
int limbs_of_residues(u64 count) { return static_cast<int>(count / 2); }

// Of the limbs of x from `start` on, which may be negative, those that exist; and the same part of `local`.
ExternalBackend::Copy overlap(const Limbs& local, const Limbs& x, i64 start) {
  const Limbs from_start = local.from(std::max<i64>(-start, 0));
  const Limbs present = x.from(std::max<i64>(start, 0)).low(from_start.size);
  return {from_start.low(present.size), present};
}

}  // namespace

Strip::Strip(Calculator& calculator, const RemainderPlan& plan, Portion part)
    : calculator_(calculator), plan_(plan), part_(part) {}

u64 Strip::begin_of(u64 rank) const {
  return Portion{rank, part_.ranks}.first(plan_.length() / remainders::kLengthUnit) * remainders::kLengthUnit;
}

u64 Strip::skipped(const RemainderPlan::Window& window) const {
  const u64 first = window.first_column % plan_.length() / kLimbBits * kLimbBits;
  return std::clamp(first, begin_of(part_.rank), end_of(part_.rank)) - begin_of(part_.rank);
}

void Strip::gather(const Limbs& strip, const Limbs& x, i64 first) const {
  std::vector<ExternalBackend::Copy> copies;
  i64 column = first + static_cast<i64>(begin_of(part_.rank));
  for (Limbs rest = strip; rest.size != 0; column += static_cast<i64>(plan_.length())) {
    const auto copy = overlap(rest.low(limbs_in(static_cast<i64>(width()))), x, limbs_in(column));
    if (copy.to.size != 0) copies.push_back(copy);
    rest = rest.from(limbs_in(static_cast<i64>(plan_.pitch())));
  }
  calculator_.external_backend()->copy_all(copies);
}

// The first part ends above the result's start, so no carry falls below that.
StepAnswers Strip::scatter(const Limbs& sums, const Product& product) const {
  const RemainderPlan::Window window = plan_.window_of(product);
  const auto below = static_cast<i64>(skipped(window));
  std::vector<ExternalBackend::Copy> copies;
  StepAnswers carries(window.blocks);
  for (u64 block = 0; block < window.blocks; ++block) {
    const i64 begin = block == 0 ? below : 0, size = limbs_in(static_cast<i64>(width()) - begin);
    if (size == 0) continue;
    const Limbs part = sums.from(limbs_in(static_cast<i64>(block * plan_.pitch()) + begin - below));
    const auto column =
        static_cast<i64>((window.first_block + block) * plan_.length() + begin_of(part_.rank));
    const i64 start = limbs_in(plan_.wrap_start.value_or(0) + column + begin) - product.first;
    if (const auto [local, out] = overlap(part.low(size), product.out, start); out.size != 0)
      copies.push_back({out, local});
    StepAnswer& carry = carries[block] = {product.out.from(start + size)};
    calculator_.backend().download(carry.limbs.data(), part.from(size).low(carry.limbs.size()));
  }
  calculator_.external_backend()->copy_all(copies);
  return carries;
}

ExternalBackend::Exchange Strip::fetch_block(const Limbs& block, const Limbs& slot, u64 round) const {
  const auto has_block = [&](Portion part) {
    return round * part.ranks + turn_of(part) < plan_.slot_blocks();
  };
  const int pitch = limbs_of_residues(plan_.pitch());
  ExternalBackend::Exchange fetch{slot.from(round * part_.ranks * pitch).low(part_.ranks * pitch),
                                  has_block(part_) ? block : Limbs{},
                                  {},
                                  {}};
  for (Portion other{0, part_.ranks}; other.rank < other.ranks; ++other.rank) {
    fetch.sent.starts.push_back(has_block(other) ? static_cast<int>(turn_of(other)) * pitch : 0);
    fetch.sent.sizes.push_back(has_block(other) ? limbs_of_residues(width()) : 0);
    fetch.received.starts.push_back(limbs_of_residues(begin_of(other.rank)));
    fetch.received.sizes.push_back(
        has_block(part_) ? limbs_of_residues(end_of(other.rank) - begin_of(other.rank)) : 0);
  }
  return fetch;
}

ExternalBackend::Exchange Strip::return_block(const Limbs& block, const Limbs& slot, u64 round) const {
  auto [from, to, sent, received] = fetch_block(block, slot, round);
  return {to, from, std::move(received), std::move(sent)};
}

std::vector<Limbs> addressable_numbers_of(Products products) {
  std::vector<Limbs> numbers = numbers_of(products);
  std::erase_if(numbers, [](const Limbs& x) { return is_external(x.data); });
  return numbers;
}

void share_products(Calculator& calculator, Products products, const RemainderPlan& plan) {
  SharedProducts shared{{}, products.size(), plan};
  std::ranges::copy(products, shared.products.begin());
  std::vector<Buffer> copies;
  for (const Limbs& x : addressable_numbers_of(products)) {
    const Limbs copy = copies.emplace_back(calculator.memory().allocate_in_pool(x.size));
    if (std::ranges::count(products, x, &Product::out) == 0) calculator.copy(copy, x);
    replace_number(shared.products, x, copy);
  }
  StepAnswers carries = calculator.share(
      shared, plan.ranks, [&](Portion part) { return multiply_strip(calculator, shared, part); });
  if (!calculator.is_dry_run()) calculator.external_backend()->settle(std::move(carries));
  for (std::size_t i = 0; i < products.size(); ++i) {
    if (shared.products[i].out != products[i].out) calculator.copy(products[i].out, shared.products[i].out);
  }
}

}  // namespace pidigits
