// BBP vouches for pi's series and formula, and residues for the last product.
#include "bigint/integer/fixed.hpp"
#include "bigint/integer/natural.hpp"
#include "bigint/radix/digits.hpp"
#include "engine/binary_value.hpp"
#include "engine/team.hpp"
#include "formula/pi.hpp"

namespace pidigits {
namespace {

// Pi in binary, with what the check of its last product needs. A checkpoint holds all three.
struct LastProduct {
  Buffer pi;
  Residue factors{0};  // the product of their residues
  Residue rest{0};     // of the product's limbs below pi
};

// The whole product is computed, though only its upper half is wanted: residues cannot check a part.
LastProduct multiply_out(Calculator& calculator, Factors factors, u64 size, bool with_residues,
                         Observer& observer) {
  LastProduct value;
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

LastProduct load_value(Checkpoints& checkpoints, const Piece& piece) {
  return {std::move(checkpoints.load<1>(piece)[0]), Residue(piece.scalars[0]), Residue(piece.scalars[1])};
}

}  // namespace

BinaryValue binary_pi(Calculator& calculator, const Job& job, Observer& observer) {
  const u64 size =
      std::max(1 + limbs_for_digits(job.digits + job.guard_digits, job.base) + kErrorLimbs, fixed::kMinSize);
  Checkpoints checkpoints(job.checkpoints, size, calculator, observer);
  const bool with_residues = job.verify || checkpoints.enabled();  // the run that resumes may want them
  const std::vector<Piece> saved = checkpoints.found(Milestone::value);
  auto [pi, factors, rest] =
      saved.empty()
          ? multiply_out(calculator,
                         pi_factors({calculator, observer, checkpoints, job.team}, job.algorithm, size), size,
                         with_residues, observer)
          : load_value(checkpoints, saved.front());
  BinaryValue value;
  value.fraction_limbs = size - 1;
  if (with_residues) {
    observer.enter(Phase::checks);
    value.residue = calculator.backend().residue(pi);
    const bool holds = value.residue * Residue::limb_base().power(size - 1) + rest == factors;
    value.evidence.push_back(
        {{"last_product",
          "the residue of the last product with the product of its factors' residues, modulo 2^61 - 1"},
         holds,
         "its residue is not that of its factors"});
    value.far_digits = {1 + (size - kErrorLimbs - 2) * (kLimbBits / 4),
                        download(calculator, pi.from(kErrorLimbs).low(1)).front()};
    if (saved.empty() && holds) {
      checkpoints.save({.milestone = Milestone::value, .scalars = {factors.value(), rest.value()}}, {pi});
      if (job.verify) observer.enter(Phase::checks);
    }
  }
  value.limbs = std::move(pi);
  return value;
}

}  // namespace pidigits
