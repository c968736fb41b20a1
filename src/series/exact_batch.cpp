#include "series/exact_batch.hpp"

#include "bigint/integer/mpz.hpp"
#include "series/polynomial.hpp"

namespace pidigits {

// A single number keeps its square, since all batches of a power series want the same powers.
struct ExactBatch::Storage {
  Buffer buffer;
  std::optional<ExactBatch> square = std::nullopt;
};

namespace {

ExactBatch exact_sum(const ExactBatch& x, const ExactBatch& y, i64 y_factor, double log2_bound) {
  const i64 exponent = std::min(x.exponent, y.exponent);
  ExactBatch sum =
      ExactBatch::allocate(*x.calculator, std::max(x.limbs.count, y.limbs.count), exponent, log2_bound);
  x.calculator->combine(
      {sum.limbs, {x.limbs, 1, x.exponent - exponent}, {y.limbs, y_factor, y.exponent - exponent}});
  return sum;
}

}  // namespace

ExactBatch ExactBatch::allocate(Calculator& calculator, u64 count, i64 exponent, double log2_bound) {
  const double bits = std::max(log2_bound - static_cast<double>(exponent), 0.0);
  const auto storage =
      std::make_shared<Storage>(Storage{calculator.allocate(static_cast<u64>(bits / kLimbBits) + 1, count)});
  return {&calculator, storage, storage->buffer, exponent, log2_bound};
}

// The kernel for a series' leaves counts: with q(k) = k, the Q of the term k alone is k.
ExactBatch ExactBatch::counting(Calculator& calculator, u64 first, u64 count) {
  ExactBatch numbers =
      allocate(calculator, count, 0, log2_sum({std::log2(static_cast<double>(first + count))}));
  const Buffer unused_r = calculator.allocate(1), unused_t = calculator.allocate(1, count);
  const SeriesTerms terms{{0, 1, {1}}, {1, 1, {0, 1}}, {0, 1, {1}}, kAllPositive, false};
  calculator.backend().sum_leaves({terms, {1, 1}, first, 1, unused_r, numbers.limbs, unused_t, {}, {}});
  return numbers;
}

ExactBatch operator*(const ExactBatch& x, const ExactBatch& y) {
  const bool keeps = x.storage == y.storage && x.storage->buffer.count == 1;
  if (keeps && x.storage->square) return *x.storage->square;
  ExactBatch product = ExactBatch::allocate(*x.calculator, std::max(x.limbs.count, y.limbs.count),
                                            x.exponent + y.exponent, log2_sum({x.log2_bound + y.log2_bound}));
  x.calculator->multiply({{product.limbs, {{x.limbs, y.limbs}}}});
  if (keeps) x.storage->square = product;
  return product;
}

ExactBatch operator+(const ExactBatch& x, const ExactBatch& y) {
  return exact_sum(x, y, 1, log2_sum({x.log2_bound, y.log2_bound}));
}

ExactBatch operator-(const ExactBatch& x, const ExactBatch& y) { return exact_sum(x, y, -1, x.log2_bound); }

ExactNumber ExactNumber::of(Calculator& calculator, const mpz_class& x) {
  const auto storage = std::make_shared<ExactBatch::Storage>(ExactBatch::Storage{from_mpz(calculator, x)});
  return {{&calculator, storage, storage->buffer, 0, log2_sum({log2_of(x)})},
          Residue(mod_limb(x.get_mpz_t(), Residue::kPrime))};
}

}  // namespace pidigits
