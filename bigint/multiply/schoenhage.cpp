// A point is any number of N + 1 limbs that has the right residue. A butterfly changes it by less than B^N.
// So a multiple of B^N + 1 that is added beforehand keeps it positive through all stages, and no sign is
// needed.
#include "bigint/multiply/schoenhage.hpp"

#include <utility>

namespace pidigits {
namespace {

// Those multiples. The first exceeds the stages, and the second the square of a top limb after them.
constexpr i64 kBias = 32;
constexpr i64 kProductBias = 8 * kBias * kBias;

u64 reverse_bits(u64 x, int bits) {
  u64 reversed = 0;
  for (int i = 0; i < bits; ++i) reversed = 2 * reversed + (x >> i & 1);
  return reversed;
}

// The points whose positions differ from `first` only in `stages` bits, from the bit `lowest` up.
struct Group {
  u64 first;
  int lowest, stages;

  u64 count() const { return u64{1} << stages; }
  u64 position(u64 index) const { return first + (index << lowest); }
};

enum class Direction { forward, back };

class Transform {
 public:
  Transform(Calculator& calculator, const Product& product, const SchoenhagePlan& plan)
      : calculator_(calculator), product_(product), plan_(plan) {
    const auto& [x, y] = product.terms[0];
    operands_.push_back(x);
    if (y != x) operands_.push_back(y);
    Memory& memory = calculator.memory();
    for (std::size_t i = 0; i < operands_.size() && !plan.is_one_group(); ++i)
      spectra_.push_back(memory.allocate_in(plan.tier, plan.points() * plan.pitch()));
    group_ = memory.allocate_in(plan.group_tier(), plan.group_size(operands_.size()));
    shifted_ = point(group_.top(3 * plan.pitch()), 0);
    wide_ = group_.top(2 * plan.pitch());
  }

  void run() {
    std::vector<Group> outer;  // the first of each pass
    for (int top = plan_.stages; top > plan_.inner_stages; top = outer.back().lowest) {
      const int lowest = std::max(top - plan_.inner_stages - 1, plan_.inner_stages);
      outer.push_back({0, lowest, top - lowest});
    }
    for (std::size_t operand = 0; operand < operands_.size(); ++operand) {
      for (const Group& pass : outer) outer_pass(pass, operand, Direction::forward);
    }
    for (Group group{0, 0, plan_.inner_stages}; group.first < plan_.points(); group.first += group.count())
      multiply_group(group);
    for (auto pass = outer.rbegin(); pass != outer.rend(); ++pass) outer_pass(*pass, 0, Direction::back);
    add_up_columns();
  }

  // All points are alike, so one takes the memory that any does. No sum is longer than a product's.
  void dry_run() {
    const Totals before = calculator_.totals();
    calculator_.multiply({product_of(group_, group_.from((operands_.size() - 1) * plan_.pitch()))});
    calculator_.count_work((calculator_.totals() - before) * static_cast<double>(plan_.points() - 1) +
                           plan_.sums);
    calculator_.memory().allocate_on_device(calculator_.carry_scratch(shifted_));
  }

 private:
  Limbs point(const Limbs& points, u64 index) const {
    return points.from(index * plan_.pitch()).low(plan_.ring + 1);
  }
  Product product_of(const Limbs& x, const Limbs& y) const {
    return {wide_.low(2 * plan_.ring + 1), {{point(x, 0), point(y, 0)}}};
  }

  // out = a + b + bias (B^N + 1)
  void assign(const Limbs& out, const Addend& a, const Addend& b, i64 bias) {
    calculator_.combine({out, a, b, bias});
    calculator_.combine({out.top(1), {out.top(1)}, {}, bias});
  }

  // a + b B^limbs and a - b B^limbs. The limbs that are shifted past N come back negated.
  void butterfly(const Limbs& a, const Limbs& b, u64 limbs) {
    const u64 staying = plan_.ring - limbs;
    calculator_.combine({shifted_, {b.low(staying), 1, bits_of(limbs)}, {b.from(staying), -1}});
    calculator_.combine({b, {a}, {shifted_, -1}});
    calculator_.combine({a, {a}, {shifted_}});
    calculator_.count_work({});  // a pass is long, and the listener may want to stop it
  }

  // The way forward leaves the values in bit-reversed order. The way back is the same transform from that
  // order, and so leaves K times the column j at the position -j.
  void transform(const Limbs& points, const Group& group, Direction direction) {
    const bool forward = direction == Direction::forward;
    for (int step = 0; step < group.stages; ++step) {
      const int stage = forward ? group.stages - 1 - step : step, bit = group.lowest + stage;
      const u64 half = u64{1} << stage;
      for (u64 index = 0; index < group.count(); ++index) {
        if ((index & half) != 0) continue;
        const u64 position = group.position(index);
        const u64 exponent = forward ? reverse_bits(position >> (bit + 1), plan_.stages - 1)
                                     : position % (u64{1} << bit) << (plan_.stages - 1 - bit);
        butterfly(point(points, index), point(points, index + half),
                  exponent * (2 * plan_.ring / plan_.points()));
      }
    }
  }

  // An operand's first pass cuts it into pieces.
  void fetch(const Limbs& points, const Group& group, std::size_t operand, Direction direction) {
    const bool is_first = direction == Direction::forward && group.lowest + group.stages == plan_.stages;
    for (u64 index = 0; index < group.count(); ++index) {
      const u64 position = group.position(index);
      if (is_first) {
        assign(point(points, index), {operands_[operand].from(position * plan_.piece).low(plan_.piece)}, {},
               kBias);
      } else {
        calculator_.copy(point(points, index), point(spectra_[operand], position));
      }
    }
  }

  void put_back(const Group& group, std::size_t operand) {
    for (u64 index = 0; index < group.count() && !plan_.is_one_group(); ++index)
      calculator_.copy(point(spectra_[operand], group.position(index)), point(group_, index));
  }

  void outer_pass(Group group, std::size_t operand, Direction direction) {
    const u64 adjacent = u64{1} << group.lowest;  // groups
    for (u64 index = 0; index < plan_.points() / group.count(); ++index) {
      group.first = index / adjacent * adjacent * group.count() + index % adjacent;
      fetch(group_, group, operand, direction);
      transform(group_, group, direction);
      put_back(group, operand);
    }
  }

  // The product takes the place of the first operand.
  void multiply_group(const Group& group) {
    Limbs last;
    for (std::size_t operand = 0; operand < operands_.size(); ++operand) {
      last = group_.from(operand * group.count() * plan_.pitch());
      fetch(last, group, operand, Direction::forward);
      transform(last, group, Direction::forward);
    }
    for (u64 index = 0; index < group.count(); ++index) {
      const Product product = product_of(point(group_, index), point(last, index));
      calculator_.multiply({product});
      assign(point(group_, index), {product.out.low(plan_.ring)}, {product.out.from(plan_.ring), -1},
             kProductBias);
    }
    transform(group_, group, Direction::back);
    put_back(group, 0);
  }

  // Columns are added from the piece below the window's first. Those further down would carry less than 2 K
  // into the window.
  void add_up_columns() {
    const auto& [out, terms, first] = product_;
    const u64 piece = plan_.piece, start = first, end = start + out.size;
    const Limbs points = plan_.is_one_group() ? group_ : spectra_.front();
    Limbs sum = point(wide_, 0), earlier = point(wide_, 1), carry;
    for (u64 column = std::max<u64>(start / piece, 1) - 1; column * piece < end; ++column) {
      const Limbs scaled = point(points, (plan_.points() - column) % plan_.points());
      calculator_.combine({shifted_, {scaled.low(plan_.ring)}, {scaled.top(1), -1}});
      calculator_.combine({sum, {shifted_, 1, -plan_.stages}, {carry}});
      const u64 lowest = std::max(column * piece, start);
      const Limbs finished = sum.low(piece).from(lowest - column * piece).low(end - lowest);
      calculator_.copy(out.from(lowest - start).low(finished.size), finished);
      calculator_.count_work({});
      carry = sum.from(piece);
      std::swap(sum, earlier);
    }
  }

  Calculator& calculator_;
  const Product& product_;
  const SchoenhagePlan& plan_;
  std::vector<Limbs> operands_;
  std::vector<Buffer> spectra_;  // of each, unless they are one group
  Buffer group_;
  Limbs shifted_, wide_;  // at its end
};

}  // namespace

void multiply_by_schoenhage(Calculator& calculator, const Product& product, const SchoenhagePlan& plan) {
  Transform transform(calculator, product, plan);
  calculator.is_dry_run() ? transform.dry_run() : transform.run();
}

}  // namespace pidigits
