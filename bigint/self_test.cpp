#include "bigint/self_test.hpp"

#include <random>

#include "bigint/multiply/remainders.hpp"
#include "kernels/runtime/launch.hpp"

namespace pidigits {
namespace {

// The same work on any calculator. Each test gives its results as limbs.
class KernelTests {
 public:
  using Results = std::vector<u64>;

  explicit KernelTests(const DeviceInfo& device)
      : calculator_(CalculatorSettings::of(device, MultiplierChoice::automatic, 1, kBytes)) {}

  // Less one and plus one, a power of B sends a borrow and a carry through all of its limbs.
  Results sums() {
    const Buffer x = random(40'001), y = random(30'000), out = calculator_.allocate(70'000);
    calculator_.combine({out, {x, 12345, 77}, {y, -3, -5}, -9});
    Results results = download(calculator_, out);
    calculator_.combine({out, {y, 1, bits_of(39'000)}, {}, -1});
    backend_.combine_bits({x, x, out, BitOperation::Kind::one});
    calculator_.combine({out, {out}, {}, 1});
    append(results, x);
    append(results, out);
    results.insert(results.end(), {backend_.bit_length(out), backend_.residue(x).value()});
    return results;
  }

  Results division() {
    const Buffer x = random(5000), remainder = calculator_.allocate(1);
    const LimbDivision division{x, remainder, x, 1'000'000'007};
    backend_.divide_by_limb(division, calculator_.allocate(division.scratch()));
    Results results = download(calculator_, x);
    append(results, remainder);
    return results;
  }

  // By the schoolbook, by rows alone, with an outer pass, and with a middle one too.
  Results products() {
    Results results;
    for (const auto& [size, count] : {std::pair<u64, u64>{50, 9}, {2000, 1}, {6000, 1}, {590'000, 1}}) {
      const Buffer x = random(size, count), y = random(size, count);
      const Buffer out = calculator_.allocate(x.size + y.size, count);
      calculator_.multiply({{out, {{x, y}}}});
      append(results, out);
    }
    return results;
  }

  Results long_product() {
    const Buffer x = random(400'000), y = random(300'000), out = calculator_.allocate(x.size + y.size);
    const Product product{out, {{x, y}}};
    multiply_by_remainders(
        calculator_, {&product, 1},
        plan_remainders(calculator_, {&product, 1}, calculator_.memory().arenas()).value());
    return download(calculator_, out);
  }

  // With p = 1 + k, q = 3 + k^2 and r = 2 + k.
  Results series() {
    constexpr u64 kLeaves = 40;
    const Buffer r = calculator_.allocate(4, kLeaves), q = calculator_.allocate(8, kLeaves),
                 t = calculator_.allocate(8, kLeaves);
    const SeriesTerms terms{{1, 1, {1, 1}}, {2, 1, {3, 0, 1}}, {1, 1, {2, 1}}, kFirstPositive, false};
    backend_.sum_leaves({terms, {2, 1}, 1'000'000, 10, r, q, t, {}, {}});
    Results results;
    for (const Limbs& sum : {Limbs(r), Limbs(q), Limbs(t)}) append(results, sum);
    return results;
  }

  Results digits() {
    constexpr u64 kLeaves = 300;
    const Buffer fractions = random(kMaxLeafLimbs, kLeaves), text = calculator_.allocate(70, kLeaves);
    backend_.write_digits(text, fractions, 10);
    const DigitTally tally = backend_.tally({text.data, text.size * kLeaves}, 10);
    Results results(tally.counts.begin(), tally.counts.end());
    results.push_back(tally.hash.value());
    append(results, text);
    return results;
  }

 private:
  static constexpr u64 kBytes = 256 << 20;

  Buffer random(u64 size, u64 count = 1) {
    std::vector<u64> limbs(size * count);
    std::ranges::generate(limbs, std::ref(random_));
    Buffer x = calculator_.allocate(size, count);
    backend_.upload({x.data, limbs.size()}, limbs.data());
    return x;
  }

  void append(Results& results, const Limbs& x) {
    const std::vector<u64> limbs = download(calculator_, {x.data, x.size * x.count});
    results.insert(results.end(), limbs.begin(), limbs.end());
  }

  Calculator calculator_;
  Backend& backend_ = calculator_.backend();
  std::mt19937_64 random_;
};

}  // namespace

void require_sound_device(Device device) {
  gpu::test_once(device, "long numbers", [&] {
    KernelTests on_device(open_device(device)), on_cpu(open_device({}));
    for (const auto& [name, test] : {std::pair{"sums", &KernelTests::sums},
                                     {"quotients", &KernelTests::division},
                                     {"products", &KernelTests::products},
                                     {"long products", &KernelTests::long_product},
                                     {"series", &KernelTests::series},
                                     {"digits", &KernelTests::digits}}) {
      if ((on_device.*test)() != (on_cpu.*test)()) gpu::refuse_faulty(device, name);
    }
  });
}

}  // namespace pidigits
