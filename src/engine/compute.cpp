#include "engine/compute.hpp"

#include "bigint/integer/natural.hpp"
#include "bigint/radix/digits.hpp"
#include "bigint/real/fixed.hpp"
#include "checkpoint/checkpoints.hpp"
#include "checks/digit_hash.hpp"
#include "engine/team.hpp"
#include "formula/pi.hpp"

namespace pidigits {
namespace {

constexpr u64 kLastDigits = 50;

// Pi in binary, with what the check of its last product needs. A checkpoint holds all three.
struct Value {
  Buffer pi;
  Residue factors{0};  // the product of their residues
  Residue rest{0};     // of the product's limbs below pi
};

// The whole product is computed, though only its upper half is wanted: residues cannot check a part.
Value multiply_out(Calculator& calculator, Factors factors, u64 size, bool with_residues,
                   Observer& observer) {
  Value value;
  if (with_residues) {
    observer.enter(Phase::checks);
    value.factors = calculator.backend().residue(factors.x) * calculator.backend().residue(factors.y);
  }
  observer.enter(Phase::last_product);
  const Buffer product = calculator.allocate(2 * size - 1);
  calculator.multiply({{product, {{factors.x, factors.y}}}});
  factors = {};
  value.pi = natural::shift(calculator, product.top(size), 0);
  observer.produced(value.pi);
  if (with_residues) {
    observer.enter(Phase::checks);
    value.rest = calculator.backend().residue(product.low(size - 1));
  }
  return value;
}

Value load_value(Checkpoints& checkpoints, const Piece& piece) {
  return {std::move(checkpoints.load<1>(piece)[0]), Residue(piece.scalars[0]), Residue(piece.scalars[1])};
}

Buffer binary_pi(Calculator& calculator, const Job& job, Observer& observer, Computed& result,
                 Residue& residue) {
  const u64 size = std::max(1 + limbs_for_digits(job.digits + job.guard_digits, job.base) + kErrorLimbs,
                            fixed::kLeastSize);
  Checkpoints checkpoints(job.checkpoints, size, calculator, observer);
  const bool with_residues = job.verify || checkpoints.enabled();  // the run that resumes may want them
  const std::vector<Piece> saved = checkpoints.found(Stage::value);
  auto [pi, factors, rest] =
      saved.empty()
          ? multiply_out(calculator,
                         pi_factors(calculator, job.algorithm, size, observer, checkpoints, job.team), size,
                         with_residues, observer)
          : load_value(checkpoints, saved.front());
  result.integer_part = download(calculator, pi.top(1)).front();
  if (with_residues) {
    observer.enter(Phase::checks);
    residue = calculator.backend().residue(pi);
    result.last_product_holds = residue * Residue::limb_base().power(size - 1) + rest == factors;
    result.far_place = 1 + (size - kErrorLimbs - 2) * (kLimbBits / 4);
    result.far_limb = download(calculator, pi.from(kErrorLimbs).low(1)).front();
  }
  if (saved.empty() && result.last_product_holds) {
    checkpoints.save({.stage = Stage::value, .scalars = {factors.value(), rest.value()}}, {pi});
    if (job.verify) observer.enter(Phase::checks);
  }
  return std::move(pi);
}

}  // namespace

Computed compute(Calculator& calculator, const Job& job, Observer& observer) {
  Computed result;
  Residue residue(0);
  const Buffer pi = binary_pi(calculator, job, observer, result, residue);
  const ExpectedHash expected =
      job.verify ? expected_hash(calculator, pi, residue, job.digits, job.base) : ExpectedHash{};

  observer.enter(Phase::conversion);
  const u64 end = job.digits + job.guard_digits;
  const Digits& digits = result.digits.emplace(calculator, pi.low(pi.size - 1), end, job.base);
  observer.produced(digits.leaves().items(digits.leaves().count / 2, 1).top(1));
  result.tally = digits.read(job.digits);
  result.hash = Residue(result.integer_part) * Residue(job.base).power(job.digits) + result.tally.hash;
  result.last_digits = digits.excerpt(job.digits - std::min(job.digits, kLastDigits), job.digits);
  // The value is off by less than 1 in the last guard digit. That, like the conversion's rounding, can reach
  // the digits before the guard only through a run of zeros or of nines.
  const std::string guard = digits.excerpt(job.digits, end);
  result.decided = guard.find_first_not_of(job.base == 10 ? "09" : "0f") != std::string::npos;
  // Where the truncation is in doubt, so is the hash.
  result.conversion_holds = expected.sound && (expected.hash == result.hash || !result.decided);
  return result;
}

}  // namespace pidigits
