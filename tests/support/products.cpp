#include "support/products.hpp"

#include "bigint/integer/natural.hpp"

namespace pidigits::test {

bool is_window(const mpz_class& found, const mpz_class& sum, i64 first, u64 size) {
  const mpz_class whole = shifted(sum, -first * kLimbBits);
  const mpz_class missing = low_limbs(whole - found, size);
  if (first <= 0) return missing == 0;
  return fits(missing, bits_of(kCarryLimbs) - 8) && cmp(missing, whole) <= 0;
}

bool product_agrees(Calculator& calculator, const mpz_class& x, u64 x_size, const mpz_class& y, u64 y_size) {
  return to_mpz(calculator, natural::multiply(calculator, from_mpz(calculator, x, x_size),
                                              from_mpz(calculator, y, y_size))) == x * y;
}

Operand::Operand(Calculator& calculator, Numbers& numbers, u64 size, u64 count) {
  const Pattern pattern = numbers.between(0, 1) == 0 ? Pattern::random : numbers.pattern();
  for (u64 i = 0; i < count; ++i) values.push_back(numbers.number(size, pattern));
  limbs = upload(calculator, values, size);
}

void try_group(Calculator& calculator, Numbers& numbers, u64 max_size, u64 count) {
  const auto operand = [&] {
    const u64 size = numbers.between(1, max_size);
    return Operand(calculator, numbers, size, numbers.between(0, 3) == 0 ? 1 : count);
  };
  const Operand a = operand(), b = operand(), c = operand(), d = operand(), e = operand();
  const i64 first = numbers.between(0, 1) == 0 ? 0 : static_cast<i64>(numbers.between(0, max_size + 3)) - 3;
  const u64 size = numbers.between(1, 2 * max_size + 2);
  const Buffer out[] = {calculator.allocate(size, count), calculator.allocate(size, count),
                        calculator.allocate(size, count)};
  calculator.multiply({{out[0], {{a.limbs, b.limbs}}, first},
                       {out[1], {{c.limbs, b.limbs}, {d.limbs, e.limbs}}, first},
                       {out[2], {{e.limbs, e.limbs}}, first}});
  for (u64 i = 0; i < count; ++i) {
    CAPTURE(a.limbs.size, b.limbs.size, c.limbs.size, d.limbs.size, e.limbs.size, count, first, size, i);
    REQUIRE(is_window(to_mpz(calculator, out[0].items(i, 1)), a[i] * b[i], first, size));
    REQUIRE(is_window(to_mpz(calculator, out[1].items(i, 1)), c[i] * b[i] + d[i] * e[i], first, size));
    REQUIRE(is_window(to_mpz(calculator, out[2].items(i, 1)), e[i] * e[i], first, size));
  }
}

Buffer long_random_number(Calculator& calculator, Numbers& numbers, u64 size) {
  const u64 piece_size = std::min<u64>(size, 100'003);
  const Buffer piece = from_mpz(calculator, numbers.number(piece_size), piece_size);
  Buffer x = calculator.allocate(size);
  for (u64 place = 0; place < size; place += piece_size) {
    calculator.combine(
        {x.from(place).low(piece_size), {piece, static_cast<i64>(numbers.between(1, u64{1} << 61))}});
  }
  return x;
}

// (B^m - 1)(B^n - 1) + B^m + B^n - 1 = B^(m+n), in every limb.
bool all_ones_product_is_right(Calculator& calculator, u64 m, u64 n) {
  const Buffer ones = calculator.allocate(m + n);
  calculator.combine({ones, {}, {}, -1});
  const Buffer product = natural::multiply(calculator, ones.low(m), ones.top(n));
  calculator.combine({product, {product}, {ones.low(m)}, 1});
  calculator.combine({product, {product}, {ones.low(n)}});
  return calculator.backend().bit_length(product) == 0;
}

bool random_product_is_right(Calculator& calculator, Numbers& numbers, u64 m, u64 n) {
  const Buffer x = long_random_number(calculator, numbers, m);
  const Buffer y = long_random_number(calculator, numbers, n);
  Backend& backend = calculator.backend();
  return backend.residue(natural::multiply(calculator, x, y)) == backend.residue(x) * backend.residue(y);
}

}  // namespace pidigits::test
