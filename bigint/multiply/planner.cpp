#include "bigint/multiply/planner.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "bigint/multiply/remainders.hpp"
#include "bigint/multiply/schoenhage.hpp"
#include "bigint/multiply/shared_transform.hpp"
#include "bigint/multiply/strips.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

constexpr u64 kMinHalvedLimbs = 64;

// A product that fits whole may be faster in parts, which need not spill, or which ranks can share. So many
// cuts ahead are compared.
constexpr int kCutsAhead = 2;

// A way to compute products without taking their operands apart.
struct WholePlan {
  std::variant<std::monostate, Estimate, RemainderPlan, SharedTransformPlan> way;
  double seconds = HUGE_VAL;

  bool fits() const { return seconds != HUGE_VAL; }
  const Estimate* uncut() const { return std::get_if<Estimate>(&way); }
};

// The multiplier takes whatever fits it, unless ranks share long numbers in less time.
WholePlan plan_whole(const Calculator& calculator, Products products, const Arenas& room) {
  const Memory& memory = calculator.memory();
  WholePlan best;
  if (const std::optional<Estimate> estimate = calculator.estimate_uncut(products, room.front())) {
    best = {*estimate, estimate->seconds + calculator.cost_of_moving(products).seconds};
    const auto is_long_and_pooled = [&](const Limbs& x) {
      return memory.ranks_at(x) > 1 && memory.is_long(x.size / 2);
    };
    if (memory.ranks() == 1 || std::ranges::none_of(numbers_of(products), is_long_and_pooled)) return best;
  }
  if (products.front().out.count > 1) return best;
  const auto consider = [&](const auto& plan) {
    if (plan && plan->cost.seconds < best.seconds) best = {*plan, plan->cost.seconds};
  };
  consider(plan_remainders(calculator, products, room));
  consider(plan_shared_transform(calculator, products, room));
  return best;
}

WholePlan plan_whole(const Calculator& calculator, Products products) {
  return plan_whole(calculator, products, calculator.memory().arenas());
}

void multiply_whole(Calculator& calculator, Products products, const WholePlan& plan) {
  if (const Estimate* estimate = plan.uncut()) return calculator.multiply_uncut(products, *estimate);
  if (const auto* remainders = std::get_if<RemainderPlan>(&plan.way))
    return multiply_by_remainders(calculator, products, *remainders);
  share_products(calculator, products, TransformCut{std::get<SharedTransformPlan>(plan.way)});
}

// The multiplier's estimate, where that is the best way.
std::optional<Estimate> best_uncut(const Calculator& calculator, Products products) {
  const std::optional<Estimate> estimate = calculator.estimate_uncut(products);
  const bool is_best =
      estimate && (calculator.memory().ranks() == 1 || plan_whole(calculator, products).uncut() != nullptr);
  return is_best ? estimate : std::nullopt;
}

// The product with its window cut down to the limbs that exist.
Product existing_window(Product product) {
  if (product.first < 0) product.out = product.out.from(-std::exchange(product.first, 0));
  const u64 size = product.full_size();
  product.out = product.out.low(size - std::min<u64>(size, product.first));
  return product;
}

// The same, and the other limbs become zero.
Product clip_window(Calculator& calculator, const Product& product) {
  const Product clipped = existing_window(product);
  const u64 below = std::max<i64>(-product.first, 0);
  calculator.zero(product.out.low(below));
  calculator.zero(product.out.from(below + clipped.out.size));
  return clipped;
}

// Drops the limbs above the window, and those whose products all fall in the columns below it.
Product trim_operands(Product product) {
  auto& [x, y] = product.terms[0];
  if (product.terms[1].size() != 0 || product.first < 0) return product;
  const u64 end = product.first + product.out.size;
  x = x.low(end);
  y = y.low(end);
  if (x.size < y.size) std::swap(x, y);
  if (const i64 unused = product.first - static_cast<i64>(y.size); unused > 0) {
    x = x.from(unused);
    product.first -= unused;
  }
  return product;
}

Product part_of_batch(Product product, u64 first, u64 count) {
  product.out = product.out.items(first, count);
  for (auto& [x, y] : product.terms) {
    x = x.items(first, count);
    y = y.items(first, count);
  }
  return product;
}

void halve_batch(Calculator& calculator, Products products) {
  const u64 count = products.front().out.count;
  for (const auto& [first, number] : {std::pair<u64, u64>{0, count / 2}, {count / 2, count - count / 2}}) {
    std::vector<Product> half;
    for (const Product& product : products) half.push_back(part_of_batch(product, first, number));
    plan_and_multiply(calculator, half);
  }
}

// Two products that add up to this one: its terms, or those of the halves of its longer operand. A half has a
// round length, so that the parts of a long product have few different shapes.
std::array<Product, 2> parts_of(const Product& product) {
  const auto& [out, terms, first] = product;
  if (terms[1].size() != 0) return {{{out, {terms[0]}, first}, {out, {terms[1]}, first}}};
  const auto [y, x] = std::minmax(terms[0].y, terms[0].x, [](auto& a, auto& b) { return a.size < b.size; });
  const u64 half = round_up(x.size / 2, ceil_div(std::bit_floor(x.size), 32));
  return {{{out, {{x.low(half), y}}, first}, {out, {{x.from(half), y}}, first - static_cast<i64>(half)}}};
}

Product trimmed(const Product& product) { return existing_window(trim_operands(existing_window(product))); }

// Of all pairs of a limb of x and a limb of y, about so many have their product below this limb.
double pairs_below(const Term& term, double limb) {
  const auto triangle = [limb](u64 corner) {
    return std::pow(std::max(limb - static_cast<double>(corner), 0.0), 2) / 2;
  };
  return triangle(0) - triangle(term.x.size) - triangle(term.y.size) + triangle(term.size());
}

// Adds products of single numbers to what their windows hold, part by part where they do not fit.
class Accumulator {
 public:
  explicit Accumulator(Calculator& calculator) : calculator_(calculator), memory_(calculator.memory()) {}

  // Looks so many cuts ahead.
  double seconds_to_add(const Product& product, int cuts) const {
    return std::min(whole_way(product).seconds, seconds_in_parts(product, cuts));
  }

  // A plan for a product that does not fit whole, if it is faster than halving.
  std::optional<SchoenhagePlan> instead_of_halving(const Product& product, const Arenas& room) const {
    if (product.terms[1].size() != 0) return std::nullopt;
    const std::optional<SchoenhagePlan> plan = plan_schoenhage(calculator_, product, room);
    return plan && plan->seconds < seconds_in_halves(product) ? plan : std::nullopt;
  }

  // A dry run must stay quick however many parts there are, so it goes through each shape only once.
  void add(const Product& product) {
    if (!calculator_.is_dry_run()) return add_in_best_way(product);
    const auto& [x, y] = product.terms[0];
    // Operands that overlap have parts that are squares.
    const auto distance = static_cast<i64>(std::bit_cast<u64>(x.data) - std::bit_cast<u64>(y.data));
    const u64 overlap = std::clamp<i64>(distance, -static_cast<i64>(x.size * sizeof(u64)),
                                        static_cast<i64>(y.size * sizeof(u64)));
    const auto [known, is_new] = costs_.try_emplace({x.size, y.size, static_cast<u64>(product.first),
                                                     product.out.size, overlap, memory_.tier_of(x), depth_});
    if (!is_new) return calculator_.count_work(known->second);
    const Totals before = calculator_.totals();
    add_in_best_way(product);
    known->second = calculator_.totals() - before;
  }

 private:
  // The product is computed into a buffer in this tier, and added from there.
  struct Way {
    double seconds = HUGE_VAL;
    std::size_t tier = Memory::kDevice;
  };

  Way whole_way(Product product) const {
    product = trimmed(product);
    const Limbs out = product.out;
    if (out.size == 0) return {0};
    Way best;
    for (std::size_t tier = 0; tier < memory_.open_tiers(); ++tier) {
      Arenas room = memory_.arenas();
      if (!room[tier].take(out.size)) continue;
      product.out = memory_.imagine_in(tier, out.size);
      const double seconds = seconds_whole(calculator_, product, room) +
                             calculator_.cost_of_moving({product.out, out, out}).seconds;
      if (seconds < best.seconds) best = {seconds, tier};
    }
    return best;
  }

  double seconds_in_parts(const Product& product, int cuts) const {
    const Product part = trimmed(product);
    if (cuts == 0 || part.out.size == 0 || best_uncut(calculator_, {&part, 1})) return HUGE_VAL;
    const auto [low, high] = parts_of(part);
    return seconds_to_add(low, cuts - 1) + seconds_to_add(high, cuts - 1);
  }

  // However many cuts it takes. One part stands for all that reach the window.
  double seconds_in_halves(const Product& product) const {
    const Term& whole = product.terms[0];
    const auto first = static_cast<double>(product.first);
    const double pairs =
        pairs_below(whole, first + static_cast<double>(product.out.size)) - pairs_below(whole, first);
    double best = HUGE_VAL;
    Term part = whole;
    for (int fitting = 0; fitting <= kCutsAhead && part.size() >= kMinHalvedLimbs;) {
      Limbs& longer = part.x.size >= part.y.size ? part.x : part.y;
      longer = longer.top(ceil_div(longer.size, 2));
      const double parts = pairs / static_cast<double>(part.x.size) / static_cast<double>(part.y.size);
      best = std::min(best, parts * whole_way({{product.out.data, part.size()}, {part}}).seconds);
      if (best != HUGE_VAL) ++fitting;
    }
    return best;
  }

  // The tier for the buffer of a product that is to be computed in one go.
  std::optional<std::size_t> tier_for_whole(Product part) const {
    if (const Way way = whole_way(part); way.seconds != HUGE_VAL)
      return way.seconds <= seconds_in_parts(part, kCutsAhead) ? std::optional(way.tier) : std::nullopt;
    const std::size_t last = memory_.open_tiers() - 1;
    Arenas room = memory_.arenas();
    part.out = memory_.imagine_in(last, part.out.size);
    return room[last].take(part.out.size) && instead_of_halving(part, room) ? std::optional(last)
                                                                            : std::nullopt;
  }

  void add_in_best_way(const Product& product) {
    Product part = trimmed(product);
    if (part.out.size == 0) return;
    const Limbs target = product.out.from(std::max<i64>(-product.first, 0));
    if (const std::optional<std::size_t> tier = tier_for_whole(part)) {
      const Buffer addend = memory_.allocate_in(*tier, part.out.size);
      part.out = addend;
      plan_and_multiply(calculator_, {&part, 1});
      return calculator_.combine({target, {target}, {addend}});
    }
    if (part.terms[0].size() < kMinHalvedLimbs) throw ResourceError("not enough memory for a product");
    part.out = target;
    auto [low, high] = parts_of(part);
    // The low part's carries must not run through all of the target each time. So the limb above that part is
    // set aside, catches them, and is added back once.
    const u64 end = existing_window(low).out.size;
    const Limbs guard = target.from(end).low(1);
    const Buffer set_aside = memory_.allocate_on_device(1);
    calculator_.combine({set_aside, {guard}});
    calculator_.zero(guard);
    low.out = target.low(end + 1);
    ++depth_;
    add(low);
    calculator_.combine({target.from(end), {target.from(end)}, {set_aside}});
    add(high);
    --depth_;
  }

  Calculator& calculator_;
  Memory& memory_;
  u64 depth_ = 0;
  std::map<std::array<u64, 7>, Totals> costs_;
};

// x times a limb is a sum of two multiples of x, and so one pass over it.
void multiply_by_limb(Calculator& calculator, const Product& product) {
  constexpr int kHalfBits = kLimbBits / 2;
  const auto& [x, y] = product.terms[0];
  const u64 limb = download(calculator, y).front();
  const i64 shift = -bits_of(product.first);
  calculator.combine({product.out,
                      {x, static_cast<u32>(limb), shift},
                      {x, static_cast<u32>(limb >> kHalfBits), shift + kHalfBits}});
}

// For a product of single numbers that the multiplier does not take.
void multiply_long(Calculator& calculator, const Product& product, const WholePlan& whole) {
  if (product.terms[0].y.size == 1 && product.terms[1].size() == 0)
    return multiply_by_limb(calculator, product);
  const Arenas& room = calculator.memory().arenas();
  const auto [low, high] = parts_of(product);
  Accumulator accumulator(calculator);
  if (whole.fits()) {
    const double in_parts = std::min(seconds_whole(calculator, trimmed(low), room),
                                     accumulator.seconds_to_add(low, kCutsAhead - 1)) +
                            accumulator.seconds_to_add(high, kCutsAhead - 1);
    if (whole.seconds <= in_parts) return multiply_whole(calculator, {&product, 1}, whole);
  } else if (const auto plan = accumulator.instead_of_halving(product, room)) {
    return multiply_by_schoenhage(calculator, product, *plan);
  }
  if (product.full_size() < kMinHalvedLimbs) throw ResourceError("not enough memory for a product");
  plan_and_multiply(calculator, {&low, 1});
  accumulator.add(high);
}

void multiply_one(Calculator& calculator, Product product) {
  product = clip_window(calculator, trim_operands(product));
  if (product.out.size == 0) return;
  if (const WholePlan whole = plan_whole(calculator, {&product, 1}); whole.uncut() != nullptr) {
    multiply_whole(calculator, {&product, 1}, whole);
  } else if (product.out.count > 1) {
    halve_batch(calculator, {&product, 1});
  } else {
    multiply_long(calculator, product, whole);
  }
}

// A group has one length for all its transforms. A much shorter product at its end gains more from a length
// of its own than from sharing an operand. Long products may each need less room, too.
bool is_faster_apart(Calculator& calculator, Products products, const WholePlan& together) {
  if (const Estimate* estimate = together.uncut()) {
    const std::optional<Estimate> others = best_uncut(calculator, products.first(products.size() - 1));
    const Product alone = trim_operands(products.back());
    const std::optional<Estimate> last = best_uncut(calculator, {&alone, 1});
    return others && last && others->seconds + last->seconds < 0.99 * estimate->seconds;
  }
  double apart = 0;
  for (const Product& product : products)
    apart += seconds_whole(calculator, trim_operands(product), calculator.memory().arenas());
  return apart <= together.seconds;
}

}  // namespace

double seconds_whole(Calculator& calculator, const Product& product, const Arenas& room) {
  return product.out.size == 0 ? 0 : plan_whole(calculator, {&product, 1}, room).seconds;
}

void plan_and_multiply(Calculator& calculator, Products products) {
  if (products.size() == 1) return multiply_one(calculator, products.front());
  std::vector<Product> clipped;
  for (const Product& product : products) {
    if (const Product part = clip_window(calculator, product); part.out.size != 0) clipped.push_back(part);
  }
  if (clipped.empty()) return;
  if (clipped.size() > 1) {
    const WholePlan together = plan_whole(calculator, clipped);
    if (together.fits() && !is_faster_apart(calculator, clipped, together))
      return multiply_whole(calculator, clipped, together);
    if (!together.fits() && clipped.front().out.count > 1) return halve_batch(calculator, clipped);
    plan_and_multiply(calculator, Products(clipped).first(clipped.size() - 1));
  }
  multiply_one(calculator, clipped.back());
}

}  // namespace pidigits
