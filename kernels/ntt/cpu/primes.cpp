#include "kernels/ntt/cpu/primes.hpp"

#include <algorithm>
#include <array>

namespace pidigits::cpu_ntt {
namespace {

// The slow, plain arithmetic, for tables.
struct Modulo {
  u64 p;

  u64 multiply(u64 x, u64 y) const { return static_cast<u64>(u128{x} * y % p); }
  u64 power(u64 x, u64 exponent) const {
    u64 result = 1;
    for (; exponent != 0; exponent /= 2, x = multiply(x, x)) {
      if (exponent % 2 != 0) result = multiply(result, x);
    }
    return result;
  }
  u64 invert(u64 x) const { return power(x, p - 2); }
  double centred(u64 x) const { return cpu_ntt::centred(x, p); }
};

// root(2^j) has the order 2^(j+2), and root(a + b) = root(a) root(b) where a and b share no bit.
void fill_roots(Roots& roots, Modulo f, Direction direction) {
  u64 non_square = 3;
  while (f.power(non_square, f.p / 2) == 1) ++non_square;
  const int stages = std::min(std::countr_zero(f.p - 1), kMaxStages);
  u64 generator = f.power(non_square, f.p >> stages);
  if (direction == Direction::inverse) generator = f.invert(generator);

  std::array<u64, 4 * Twiddles::kMaxParts> root{1};
  for (int j = stages - 2; j >= 0; --j, generator = f.multiply(generator, generator)) {
    roots.of_powers_of_two[j] = f.centred(generator);
    if (u64{1} << j < root.size()) root[u64{1} << j] = generator;
  }
  for (u64 b = 1; b < root.size(); ++b)
    root[b] = f.multiply(root[std::bit_floor(b)], root[b - std::bit_floor(b)]);

  Twiddles& twiddles = roots.of_block_zero;
  for (int stage = 0; stage < kMaxPassStages; ++stage) {
    for (int b = 0; b < 1 << stage; ++b) twiddles.by_stage[Twiddles::start(stage) + b] = f.centred(root[b]);
  }
  for (int parts = 1; parts < 1 << kLaneStages; parts *= 2) {
    for (int b = 0; b < parts * Twiddles::kMaxParts; ++b) {
      twiddles.by_lane[parts - 1 + b % parts][b / parts] = f.centred(root[b]);
    }
  }
}

struct Tables {
  Prime primes[kMaxPrimes] = {Prime(kPrimes[0]), Prime(kPrimes[1]), Prime(kPrimes[2]), Prime(kPrimes[3])};
  CrtWeights weights = {};

  Tables() {
    for (int i = 0; i < kMaxPrimes; ++i) {
      const Modulo f{kPrimes[i]};
      u64 radix[kMaxPrimes] = {1};  // Pj mod this prime
      for (int j = 0; j < i; ++j) radix[j + 1] = f.multiply(radix[j], kPrimes[j]);
      const u64 weight = f.invert(radix[i]);
      for (int j = 0; j < i; ++j) weights.of_digit[i][j] = -f.centred(f.multiply(radix[j], weight));
    }
  }
};

const Tables& tables() {
  static const Tables made;
  return made;
}

}  // namespace

Shape Shape::holding(u64 points) {
  const int stages = std::max(static_cast<int>(std::bit_width((points - 1) / kMaxLeaf)), kMinStages);
  return {std::max(static_cast<int>(ceil_div(points, u64{1} << stages)), kMinLeaf), stages};
}

Prime::Prime(u64 p) : value(p) {
  for (const Direction direction : {Direction::forward, Direction::inverse}) {
    fill_roots(of_direction[static_cast<int>(direction)], {p}, direction);
  }
}

const Prime& prime(int index) { return tables().primes[index]; }

const CrtWeights& crt_weights() { return tables().weights; }

}  // namespace pidigits::cpu_ntt
