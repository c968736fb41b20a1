// The steps of a product by remainders on the CPU: in the GPU's arithmetic, and on every vector unit.
#include <cfenv>

#include "kernels/remainders/cpu.hpp"
#include "support/numbers.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

using Residues = std::vector<u32>;

// Below `end`, and often at either edge.
Residues edgy_residues(Numbers& numbers, u64 count, u64 end) {
  Residues residues(count);
  for (u32& x : residues) {
    const u64 kind = numbers.between(0, 3);
    x = static_cast<u32>(kind == 0 ? 0 : kind == 1 ? end - 1 : numbers.between(0, end - 1));
  }
  return residues;
}

// x y + z z and x z, from the first three of `slots` into the last two.
struct TwistedProducts {
  int prime, stages;
  std::vector<ntt::Twist> twists;
  std::vector<Residues> slots;

  std::vector<Residues> results(const cpu_ntt::Kernels* kernels, int threads) const {
    std::vector<Residues> own = slots;
    remainders::BlockProducts products{
        prime,
        stages,
        twists.size(),
        twists.data(),
        3,
        4,
        {{1, true, false}, {0, false, true}, {2, true, true, 3}, {0, false, true, 4}},
        {}};
    for (std::size_t slot = 0; slot < own.size(); ++slot) products.slots[slot] = own[slot].data();
    std::vector<cpu_ntt::Workspace> workspaces(threads);
    cpu::multiply_blocks(workspaces, products, kernels);
    own.erase(own.begin(), own.begin() + 3);
    return own;
  }
};

constexpr u32 kTwistBase = 12345;

TwistedProducts random_twisted_products(Numbers& numbers, int prime, int stages, u32 blocks) {
  const ntt::Field f = ntt::field(prime);
  TwistedProducts products{prime, stages, {}, {}};
  for (u32 block = 0; block < blocks; ++block)
    products.twists.push_back(twist_of(f, stages, kTwistBase + block));
  for (int slot = 0; slot < 5; ++slot)
    products.slots.push_back(edgy_residues(numbers, u64{blocks} * remainders::kLeaf << stages, 2 * u64{f.p}));
  return products;
}

}  // namespace

TEST_CASE("The GPU's 31-bit arithmetic multiplies modulo each block's polynomial", "[ntt]") {
  constexpr int kStages = ntt::kRowStages;
  constexpr u64 kLength = remainders::kLeaf << kStages;
  Numbers numbers(36);
  for (int prime = 0; prime < ntt::kPrimes; ++prime) {
    const ntt::Field f = ntt::field(prime);
    const TwistedProducts products = random_twisted_products(numbers, prime, kStages, 2);
    const Residues found = products.results(nullptr, 2).back();
    for (int trial = 0; trial < 20; ++trial) {
      const u32 block = trial % 2;
      const u64 place = numbers.between(0, kLength - 1);
      const u32 wrap = power_mod(f, kTwistBase + block, 1 << kStages);  // x^length
      const u32* x = products.slots[0].data() + block * kLength;
      const u32* z = products.slots[2].data() + block * kLength;
      u64 sum = 0;
      for (u64 i = 0; i < kLength; ++i)
        sum +=
            multiply_mod(f, multiply_mod(f, x[i], z[(kLength + place - i) % kLength]), i > place ? wrap : 1);
      REQUIRE(times_r(f, found[block * kLength + place]) == multiply_mod(f, sum % f.p, 1 << kStages));
    }
  }
}

TEST_CASE("Every vector unit multiplies blocks as the GPU's arithmetic does, in any rounding mode", "[ntt]") {
  Numbers numbers(37);
  for (const int stages : {9, 10, 12, 15}) {
    const TwistedProducts products =
        random_twisted_products(numbers, stages % ntt::kPrimes, stages, stages < 15 ? 3 : 1);
    const std::vector<Residues> expected = products.results(nullptr, 2);
    for (const cpu_ntt::Kernels* kernels : cpu_ntt::usable_kernels()) {
      for (const int threads : {1, 5}) {
        CAPTURE(stages, kernels->name(), threads);
        std::fesetround(FE_UPWARD);
        const bool agrees = products.results(kernels, threads) == expected;
        std::fesetround(FE_TONEAREST);
        REQUIRE(agrees);
      }
    }
  }
}

TEST_CASE("A matrix of the most blocks is exact, word by word and on every vector unit", "[ntt]") {
  using remainders::Matrix;
  constexpr int kRows = 7, kColumns = remainders::kMaxBlocks;
  constexpr u64 kLength = remainders::kLengthUnit;
  const ntt::Field f = ntt::field(0);
  Numbers numbers(38);
  Residues in = edgy_residues(numbers, kColumns * kLength, 2 * u64{f.p});
  std::vector<ntt::Band> bands(2 * kColumns);
  for (ntt::Band& band : bands) std::ranges::copy(edgy_residues(numbers, ntt::kBandRows, f.p), band.weights);
  // Row 0 and the first two places have the largest sums that doubles must hold.
  for (int column = 0; column < kColumns; ++column) {
    bands[column].weights[0] = times_r(f, f.p / 2);
    in[column * kLength] = f.p / 2;
    in[column * kLength + 1] = f.p + f.p / 2 + 1;
  }
  Residues expected(kRows * kLength);
  for (u64 i = 0; i < expected.size(); ++i) {
    const u64 row = i / kLength;
    u64 sum = 0;
    for (int column = 0; column < kColumns; ++column) {
      sum += multiply_mod(f, in[column * kLength + i % kLength],
                          bands[row / ntt::kBandRows * kColumns + column].weights[row % ntt::kBandRows]);
    }
    expected[i] = multiply_mod(f, sum % f.p, invert_mod(f, times_r(f, 1)));
  }

  std::vector<const cpu_ntt::Kernels*> all{nullptr};
  std::ranges::copy(cpu_ntt::usable_kernels(), std::back_inserter(all));
  for (const cpu_ntt::Kernels* kernels : all) {
    Residues out(expected.size());
    cpu::interpolate(2, {0, kLength, {bands.data(), kRows, kColumns}, in.data(), out.data()}, kernels);
    CHECK(out == expected);
  }
}

TEST_CASE("Every vector unit evaluates as the GPU's arithmetic does, at every width and past both ends",
          "[ntt]") {
  constexpr int kRows = 4, kColumns = 3;
  constexpr u64 kLength = remainders::kLengthUnit;
  const ntt::Field f = ntt::field(4);
  Numbers numbers(39);
  std::vector<ntt::Band> bands(kColumns);
  for (auto& band : bands) std::ranges::copy(edgy_residues(numbers, kRows, f.p), band.weights);
  std::vector<u64> limbs(601);
  for (u64& limb : limbs) limb = numbers.between(0, 1) == 0 ? UINT64_MAX : numbers.between(0, UINT64_MAX - 1);
  const int bits = GENERATE(60, 63, 64);
  const i64 first = GENERATE(-45, 0, 7);
  const auto remainders_by = [&](const cpu_ntt::Kernels* kernels) {
    Residues out(kRows * kLength);
    cpu::evaluate(
        2,
        {4, kLength, {bands.data(), kRows, kColumns}, {limbs.data(), limbs.size()}, bits, first, out.data()},
        kernels);
    for (u32& x : out) x = reduce(f, x);
    return out;
  };
  const Residues expected = remainders_by(nullptr);
  CHECK(expected != Residues(expected.size()));
  for (const cpu_ntt::Kernels* kernels : cpu_ntt::usable_kernels()) CHECK(remainders_by(kernels) == expected);
}

}  // namespace pidigits::test
