// No bound here depends on how a piece was chosen: it is an exact number, and what is left of the argument
// keeps its error.
#include "formula/bit_burst.hpp"

#include "bigint/integer/fixed.hpp"
#include "series/power_series.hpp"

namespace pidigits::real {
namespace {

// The first piece ends within a double's precision, so that a double can choose it.
constexpr i64 kDoubleBits = 48;

// Bits after the point. What is left of the argument is below 2^-first.
struct PieceBits {
  i64 first, end;
};

// For an argument below 2^-first, until its cube vanishes beside `bits` bits. Newton's steps leave a little
// more than the bits after a piece.
std::vector<PieceBits> plan_pieces(i64 first, i64 bits) {
  std::vector<PieceBits> pieces;
  if (3 * first >= bits) return pieces;
  i64 end = bits / 3 + 4;
  for (; end > std::max(3 * first, kDoubleBits); end = pieces.back().first + 2)
    pieces.push_back({end / 3 + 1, end});
  pieces.push_back({first, end});
  std::ranges::reverse(pieces);
  return pieces;
}

// How often a number below 2^log2_bound is halved to be below 2^-first, and the bits that are then zero.
struct Halvings {
  i64 count, zero_bits;
};

Halvings halvings_of(double log2_bound, i64 first) {
  const auto exponent = static_cast<i64>(std::ceil(std::max(log2_bound + 0.01, -0x1p59)));
  return {std::max<i64>(exponent + first, 0), std::max(-exponent, first)};
}

void require_below(const RealArithmetic& reals, const Real& x, i64 exponent) {
  if (!reals.calculator().is_dry_run() && x.log2_upper() > static_cast<double>(exponent))
    throw PrecisionError("a function's argument is too uncertain");
}

struct Piece {
  ExactNumber magnitude;
  Real value;
};

// x rounded towards zero, to a multiple of 2^-end.
Piece piece_of(const RealArithmetic& reals, const Real& x, PieceBits bits) {
  Calculator& calculator = reals.calculator();
  const ExactBatch batch = ExactBatch::allocate(calculator, 1, -bits.end, static_cast<double>(-bits.first));
  const i64 shift = std::clamp(x.exponent + bits.end, i64{-1}, bits_of(batch.limbs.size));
  calculator.combine({batch.limbs, {*x.mantissa, 1, shift - bits_of(x.mantissa->size - 1)}});
  const Sealed sealed = Checker(calculator).seal(batch.limbs);
  const Real value = reals.from_limbs(sealed, -bits.end);
  require_below(reals, value, -bits.first);
  return {{batch, sealed.residue * residue_of_two_to(-bits.end)}, x.negative ? -value : value};
}

// Of Newton's step towards function(x), where that is x to within |x|^3 / 3.
Piece newton_piece(const RealArithmetic& reals, const Real& numerator, const Real& denominator,
                   PieceBits bits, double (*function)(double)) {
  const RealArithmetic rough = reals.at_size(static_cast<u64>(bits.end - bits.first) / kLimbBits + 3);
  const Real x = rough.divide(numerator, denominator);
  if (3 * bits.first >= bits.end) return piece_of(reals, x, bits);
  const double estimate = std::ldexp(x.negative ? -x.leading : x.leading,
                                     static_cast<int>(std::clamp<i64>(x.exponent, -999, -1)));
  return piece_of(reals, rough.from_double(function(estimate)), bits);
}

Fraction times_exp(const RealArithmetic& reals, Fraction x, const Piece& piece, bool negative) {
  const Fraction factor = sum_power_series(reals, {piece.magnitude, negative, 1, 0});
  x.numerator = reals.multiply(x.numerator, factor.numerator);
  x.denominator = reals.multiply(x.denominator, factor.denominator);
  return x;
}

Direction rotated(const RealArithmetic& reals, const Direction& point, const Direction& by) {
  const Real cosine =
      reals.subtract(reals.multiply(point.cosine, by.cosine), reals.multiply(point.sine, by.sine));
  return {cosine, reals.add(reals.multiply(point.sine, by.cosine), reals.multiply(point.cosine, by.sine))};
}

// From the series of sin(x) / x, and Pythagoras. A direction needs no denominator.
Direction direction_of(const RealArithmetic& reals, const Piece& piece) {
  const auto& [magnitude, residue] = piece.magnitude;
  const auto [sum, length] =
      sum_power_series(reals, {{magnitude * magnitude, residue * residue}, true, 2, 1, true});
  const Real sine = reals.multiply(sum, piece.value);
  return {reals.square_root(reals.subtract(reals.multiply(length, length), reals.multiply(sine, sine))),
          sine};
}

// x within |x|^3, which holds tan x, 2 tanh(x / 2) and their inverses.
Real first_term(const RealArithmetic& reals, const Real& x) {
  require_below(reals, x, -1);
  return x.widened(3 * x.log2_upper());
}

// The results of halved arguments lose a bit in each doubling.
RealArithmetic with_spare_limbs(const RealArithmetic& reals) { return reals.at_size(reals.size() + 2); }

}  // namespace

// exp x = exp(x / 2^h)^(2^h)
Real exp(const RealArithmetic& reals, const Real& x, double log2_bound) {
  if (!reals.calculator().is_dry_run()) {
    if (x.log2_error() > -8) throw PrecisionError("an exponent is too uncertain");
    if (x.leading != 0 && x.exponent >= kLog2MaxExponent) throw LimitError("exp takes arguments below 2^44");
  }
  const RealArithmetic wide = with_spare_limbs(reals);
  const Halvings halvings = halvings_of(log2_bound, 24);  // squarings cost less than the pieces before that
  Real rest = x.times_two_to(-halvings.count);
  Fraction product{wide.integer(1), wide.integer(1)};
  for (const PieceBits bits : plan_pieces(halvings.zero_bits, bits_of(wide.size() - 1))) {
    const Piece piece = piece_of(wide, rest, bits);
    rest = wide.subtract(rest, piece.value);
    product = times_exp(wide, std::move(product), piece, piece.value.negative);
  }
  // exp x = (2 + t) / (2 - t), for t = 2 tanh(x / 2).
  const auto times_one_plus = [&](const Real& y, const Real& half) {
    return wide.add(y, wide.at_size(wide.size() * 2 / 3 + 3).multiply(y, half));
  };
  rest = first_term(wide, rest).times_two_to(-1);
  Real result =
      wide.divide(times_one_plus(product.numerator, rest), times_one_plus(product.denominator, -rest));
  product = {};
  rest = {};
  for (i64 i = 0; i < halvings.count; ++i) result = wide.multiply(result, result);
  return result;
}

// |x| is above 0.99 2^exponent, and exp x is below 2^(1.44 x).
Real vanishing_exp(const RealArithmetic& reals, const Real& x) {
  reals.require_positive(-x, "an exponent");
  const i64 log2_bound = -(i64{1} << std::clamp<i64>(x.exponent, 0, 59));
  return reals.integer(i64{0}).widened(0).times_two_to(log2_bound);
}

// Square roots bring x near 1. Then each step takes a piece p of its logarithm, and divides x by exp p.
// log(a / b) = 2 atanh(t / 2), for t = (a - b) over the mean of a and b.
Real log(const RealArithmetic& reals, const Real& x, double log2_distance) {
  const RealArithmetic wide = with_spare_limbs(reals);
  const i64 roots = halvings_of(std::log2(log2_distance), 1).count;
  Fraction rest{x, wide.integer(1)};
  for (i64 i = 0; i < roots; ++i) rest.numerator = wide.square_root(rest.numerator);
  const auto excess = [&] { return wide.subtract(rest.numerator, rest.denominator); };
  const auto mean = [&] { return wide.add(rest.numerator, rest.denominator).times_two_to(-1); };
  Real sum = wide.integer(i64{0});
  for (const PieceBits bits : plan_pieces(1, bits_of(wide.size() - 1))) {
    const Piece piece =
        newton_piece(wide, excess(), mean(), bits, [](double t) { return 2 * std::atanh(t / 2); });
    sum = wide.add(sum, piece.value);
    rest = times_exp(wide, std::move(rest), piece, !piece.value.negative);
  }
  const Real last = wide.at_size(wide.size() * 2 / 3 + 3).divide(excess(), mean());
  return wide.add(sum, first_term(wide, last)).times_two_to(roots);
}

// A small angle's sine keeps its relative precision.
Direction direction_of(const RealArithmetic& reals, const Real& x, double log2_bound) {
  const RealArithmetic wide = with_spare_limbs(reals);
  const Halvings halvings = halvings_of(log2_bound, 2);
  Real rest = x.times_two_to(-halvings.count);
  std::optional<Direction> point;
  const auto turn = [&](const Direction& by) { point = point ? rotated(wide, *point, by) : by; };
  for (const PieceBits bits :
       plan_pieces(halvings.zero_bits, halvings.zero_bits + bits_of(wide.size() - 1))) {
    const Piece piece = piece_of(wide, rest, bits);
    rest = wide.subtract(rest, piece.value);
    turn(direction_of(wide, piece));
  }
  turn({wide.integer(1), first_term(wide, rest)});
  for (i64 i = 0; i < halvings.count; ++i) turn(*point);
  return *point;
}

Real length_of(const RealArithmetic& reals, const Direction& point) {
  return reals.square_root(
      reals.add(reals.multiply(point.cosine, point.cosine), reals.multiply(point.sine, point.sine)));
}

Real reduced_angle(const RealArithmetic& reals, const Real& x, double log2_bound, const Real& pi) {
  if (log2_bound > static_cast<double>(bits_of(reals.size() - 2)))
    throw PrecisionError("an angle is too large for its place in the circle to be found");
  const Real turn = pi.times_two_to(1);
  const auto bits = static_cast<i64>(log2_bound);
  const Real turns = reals.at_size(static_cast<u64>(bits) / kLimbBits + 3).divide(x, turn);
  return reals.subtract(x, reals.multiply(piece_of(reals, turns, {-bits, 0}).value, turn));
}

// Adding its length to a point's cosine halves its angle. Then each step turns it back by a piece.
Real atan(const RealArithmetic& reals, const Real& x, double log2_bound) {
  const RealArithmetic wide = with_spare_limbs(reals);
  const auto [count, zero_bits] = halvings_of(std::min(log2_bound, 0.7), 1);  // the angle is below 2^0.7
  Direction point{wide.integer(1), x};
  for (i64 i = 0; i < count; ++i) point.cosine = wide.add(point.cosine, length_of(wide, point));
  std::optional<Real> sum;  // a zero would cost a small angle its relative precision
  const auto add = [&](const Real& angle) { sum = sum ? wide.add(*sum, angle) : angle; };
  for (const PieceBits bits : plan_pieces(zero_bits, zero_bits + bits_of(wide.size() - 1))) {
    Piece piece = newton_piece(wide, point.sine, point.cosine, bits, [](double t) { return std::atan(t); });
    add(piece.value);
    piece.value = -piece.value;
    point = rotated(wide, point, direction_of(wide, piece));
  }
  add(first_term(wide, wide.divide(point.sine, point.cosine)));
  return sum->times_two_to(count);
}

}  // namespace pidigits::real
