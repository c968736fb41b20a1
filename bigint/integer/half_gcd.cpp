// Why the leading bits suffice: let A and B be a and b without their low p bits, and let steps on them leave
// B' and A' - B' at 2^s or more, with entries below 2^(s - 2). The same matrix gives a' and b' within 2^(p +
// s - 2) of 2^p A' and 2^p B'. So b' and a' - b' exceed 2^(p + s - 1), and steps that end with a' > b' > 0
// are Euclid's.
#include "bigint/integer/half_gcd.hpp"

#include "kernels/limbs/view.h"
#include "platform/host.hpp"
#include "platform/parallel.hpp"

namespace pidigits {
namespace {

constexpr u64 kMarginBits = 4;
constexpr u64 kWordAmount = 61;  // the bits that two leading words can take off
// Up to so many bits are taken off word by word, in quadratic time (Lehmer, 1938).
constexpr u64 kMaxQuadraticAmount = 48 * kLimbBits;
// Of the shorter operand: from here on transforms beat GMP, and from there on a GPU beats its host.
constexpr u64 kMinTransformLimbs = 150;
constexpr u64 kMinGpuLimbs = 12'000;
// Products of limbs that are worth a second thread.
constexpr u64 kMinSharedWork = 1500;
// GMP's own half-gcd is as fast below this.
constexpr u64 kMinOwnBits = 4000 * kLimbBits;

u64 bits_in(const mpz_class& x) { return x == 0 ? 0 : mpz_sizeinbase(x.get_mpz_t(), 2); }
u64 size_of(const mpz_class& x) { return mpz_size(x.get_mpz_t()); }

// floor(x / 2^shift), which is below 2^128.
u128 leading_words(const mpz_class& x, u64 shift) {
  const auto word = [&](u64 place) {
    return shifted_limb(limbs_of(x.get_mpz_t()), -static_cast<i64>(shift), 0, place);
  };
  return from_halves(word(1), word(0));
}

// With zeros above its own.
u64* padded_limbs(mpz_class& x, u64 size) {
  const u64 own = size_of(x);
  u64* limbs = mpz_limbs_modify(x.get_mpz_t(), gmp_size(size));
  std::fill(limbs + own, limbs + size, 0);
  return limbs;
}

// (x, y) becomes (x m00 +- y m10, y m11 +- x m01), of which neither is negative.
void combine_pair(mpz_class& x, mpz_class& y, const std::array<u64, 4>& m, bool subtracts) {
  const u64 size = std::max(size_of(x), size_of(y)) + 1;
  const mp_size_t count = gmp_size(size);
  u64* first = padded_limbs(x, size);
  u64* second = padded_limbs(y, size);
  const std::vector<u64> old_first(first, first + size);
  const auto accumulate = subtracts ? mpn_submul_1 : mpn_addmul_1;
  mpn_mul_1(first, first, count, m[0]);
  accumulate(first, second, count, m[2]);
  mpn_mul_1(second, second, count, m[3]);
  accumulate(second, old_first.data(), count, m[1]);
  mpz_limbs_finish(x.get_mpz_t(), count);
  mpz_limbs_finish(y.get_mpz_t(), count);
}

}  // namespace

HalfGcd::HalfGcd(Calculator& calculator, Listener listener)
    : device_(calculator), listener_(std::move(listener)) {
  if (calculator.settings().device.kind == DeviceKind::cpu) return;
  const DeviceInfo host = describe_host();
  host_.emplace(CalculatorSettings::of(host, MultiplierChoice::automatic, calculator.settings().threads,
                                       host.free_memory));
}

void HalfGcd::multiply_rows(std::span<Pair> rows, const std::array<const mpz_class*, 4>& m) {
  u64 entry_size = 0, row_size = 0;
  for (const mpz_class* entry : m) entry_size = std::max(entry_size, size_of(*entry));
  for (const auto& [x, y] : rows) row_size = std::max({row_size, size_of(x), size_of(y)});
  const u64 shorter = std::min(entry_size, row_size);
  if (shorter < kMinTransformLimbs) {
    Pair sums[2];
    const int threads = entry_size * row_size < kMinSharedWork ? 1 : std::min(device_.settings().threads, 2);
    parallel_for(threads, 2 * rows.size(), [&](u64 index, int /*worker*/) {
      const auto& [x, y] = rows[index / 2];
      mpz_class& sum = sums[index / 2][index % 2] = x * *m[index % 2];
      mpz_addmul(sum.get_mpz_t(), y.get_mpz_t(), m[2 + index % 2]->get_mpz_t());
    });
    std::ranges::move(std::span(sums, rows.size()), rows.begin());
    return;
  }

  Calculator& calculator = host_ && shorter < kMinGpuLimbs ? *host_ : device_;
  const auto column = [&](int index) {
    Buffer batch = calculator.allocate(row_size, rows.size());
    for (u64 i = 0; i < rows.size(); ++i)
      calculator.copy(batch.items(i, 1), from_mpz(calculator, rows[i][index], row_size));
    return batch;
  };
  const auto entry = [&](int index) { return from_mpz(calculator, *m[index], entry_size); };
  const Buffer left = column(0), right = column(1), m00 = entry(0), m01 = entry(1), m10 = entry(2),
               m11 = entry(3);
  const Buffer first = calculator.allocate(row_size + entry_size + 1, rows.size()),
               second = calculator.allocate(first.size, rows.size());
  calculator.multiply({{first, {{m00, left}, {m10, right}}}, {second, {{m11, right}, {m01, left}}}});
  for (u64 i = 0; i < rows.size(); ++i)
    rows[i] = {to_mpz(calculator, first.items(i, 1)), to_mpz(calculator, second.items(i, 1))};
}

void HalfGcd::append(EuclidMatrix& matrix, const EuclidMatrix& steps) {
  const auto& m = steps.entries;
  multiply_rows(matrix.entries, {&m[0][0], &m[0][1], &m[1][0], &m[1][1]});
  matrix.is_odd ^= steps.is_odd;
}

bool HalfGcd::step(mpz_class& a, mpz_class& b, std::optional<u64> bits, EuclidMatrix* matrix) {
  if (bits && bits_in(b) <= *bits) return false;
  mpz_class quotient, remainder;
  mpz_tdiv_qr(quotient.get_mpz_t(), remainder.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  if (bits && (bits_in(remainder) <= *bits || bits_in(b - remainder) <= *bits)) return false;
  a = std::exchange(b, std::move(remainder));
  if (listener_) listener_({mpz_limbs_read(quotient.get_mpz_t()), size_of(quotient)});
  if (matrix == nullptr) return true;
  for (auto& [x, y] : matrix->entries) {
    mpz_addmul(y.get_mpz_t(), x.get_mpz_t(), quotient.get_mpz_t());
    x.swap(y);
  }
  matrix->is_odd = !matrix->is_odd;
  return true;
}

// Says whether it took a step.
bool HalfGcd::reduce_by_words(mpz_class& a, mpz_class& b, u64 amount, EuclidMatrix* matrix) {
  const u64 length = std::min(bits_in(a), 2 * kWordAmount + kMarginBits), shift = bits_in(a) - length;
  const u128 floor = u128{1} << (length - amount);
  u128 x = leading_words(a, shift), y = leading_words(b, shift);
  u64 m00 = 1, m01 = 0, m10 = 0, m11 = 1;
  bool is_odd = false;
  while (y >= floor) {
    const auto quotient = static_cast<u64>(x - y < y ? 1 : x / y);
    const u128 remainder = x - quotient * y;
    if (remainder < floor || y - remainder < floor) break;
    x = std::exchange(y, remainder);
    m01 = std::exchange(m00, quotient * m00 + m01);
    m11 = std::exchange(m10, quotient * m10 + m11);
    is_odd = !is_odd;
    if (listener_) listener_({&quotient, 1});
  }
  if (m01 == 0) return false;
  if (is_odd) a.swap(b);
  combine_pair(a, b, is_odd ? std::array{m01, m00, m11, m10} : std::array{m11, m10, m01, m00}, true);
  if (matrix == nullptr) return true;
  for (auto& [left, right] : matrix->entries) combine_pair(left, right, {m00, m01, m10, m11}, false);
  matrix->is_odd ^= is_odd;
  return true;
}

// The leading parts come back reduced, so the inverse matrix is applied only to the low ones:
//   +-(m11 a - m01 b,  m00 b - m10 a).
// With 2^p - b in place of b those are sums of products, which share their transforms.
void HalfGcd::reduce_by_leading(mpz_class& a, mpz_class& b, u64 amount, EuclidMatrix* matrix) {
  const mp_bitcnt_t shift = gmp_count((bits_in(a) - 2 * amount - kMarginBits) / kLimbBits * kLimbBits);
  mpz_class high_a = a >> shift, high_b = b >> shift;
  EuclidMatrix steps;
  reduce(high_a, high_b, bits_in(high_a) - amount, &steps);
  const auto& m = steps.entries;
  if (m[0][1] == 0) return;

  Pair sums{gmp_result(mpz_tdiv_r_2exp, a, shift),
            (mpz_class(1) << shift) - gmp_result(mpz_tdiv_r_2exp, b, shift)};
  multiply_rows({&sums, 1}, {&m[1][1], &m[1][0], &m[0][1], &m[0][0]});
  if (steps.is_odd) {
    a = ((high_a + m[0][1]) << shift) - sums[0];
    b = ((high_b - m[0][0]) << shift) + sums[1];
  } else {
    a = ((high_a - m[0][1]) << shift) + sums[0];
    b = ((high_b + m[0][0]) << shift) - sums[1];
  }
  if (matrix == nullptr) return;
  if (matrix->entries[0][1] == 0) {
    *matrix = std::move(steps);
  } else {
    append(*matrix, steps);
  }
}

// A single step follows each call, which gets past a quotient that was too long for it.
void HalfGcd::reduce(mpz_class& a, mpz_class& b, u64 bits, EuclidMatrix* matrix) {
  const u64 total = bits_in(a) - std::min(bits_in(a), bits);
  const u64 max_amount = total <= kMaxQuadraticAmount ? kWordAmount : total / 2 + kWordAmount;
  while (bits_in(b) > bits) {
    const u64 half = bits_in(a) / 2 - std::min(bits_in(a) / 2, kMarginBits);
    const u64 amount = std::min({bits_in(a) - bits - 1, max_amount, half});
    if (amount > kWordAmount) {
      reduce_by_leading(a, b, amount, matrix);
    } else if (reduce_by_words(a, b, amount, matrix)) {
      continue;
    }
    if (!step(a, b, bits, matrix)) return;
  }
}

bool HalfGcd::is_for_gmp(const mpz_class& b) { return bits_in(b) <= kMinOwnBits; }

void HalfGcd::reduce_for_gmp(mpz_class& a, mpz_class& b, EuclidMatrix* matrix) {
  while (!is_for_gmp(b)) {
    EuclidMatrix steps;
    EuclidMatrix* own = matrix != nullptr ? &steps : nullptr;
    reduce(a, b, bits_in(a) / 2, own);
    step(a, b, std::nullopt, own);
    if (matrix != nullptr) append(*matrix, steps);
  }
}

GcdResult gmp_gcd(const mpz_class& a, const mpz_class& b, bool cofactors) {
  if (!cofactors) return {gmp_result(mpz_gcd, a, b), 0, 0};
  GcdResult result;
  mpz_gcdext(result.g.get_mpz_t(), result.s.get_mpz_t(), result.t.get_mpz_t(), a.get_mpz_t(), b.get_mpz_t());
  return result;
}

GcdResult fast_gcd(Calculator& calculator, mpz_class a, mpz_class b, bool cofactors) {
  EuclidMatrix matrix;
  HalfGcd(calculator).reduce_for_gmp(a, b, cofactors ? &matrix : nullptr);
  const auto [g, s, t] = gmp_gcd(a, b, cofactors);
  const auto& m = matrix.entries;
  const int sign = matrix.is_odd ? -1 : 1;
  return {g, sign * (s * m[1][1] - t * m[1][0]), sign * (t * m[0][0] - s * m[0][1])};
}

}  // namespace pidigits
