// The exact multiplier's arithmetic and index maps, with loops where the kernels have threads.
#include <set>

#include "bigint/multiply/fft_plan.hpp"
#include "bigint/multiply/ntt_plan.hpp"
#include "kernels/fft/words.hpp"
#include "kernels/limbs/text.h"
#include "kernels/ntt/crt.h"
#include "kernels/ntt/layout.h"
#include "kernels/ntt/roots.h"
#include "support/numbers.hpp"

namespace pidigits::test {
namespace {

using namespace ntt;
using Points = std::vector<u32>;

// The definition: stage after stage, block after block, from the block `node`.
Points plain_transform(Field f, Points x, int stages, u32 node) {
  for (int stage = 0; stage < stages; ++stage) {
    const u64 half = x.size() >> (stage + 1);
    for (u32 block = 0; block < 1U << stage; ++block) {
      const u32 w = root(f, kForward, (node << stage) + block);
      for (u64 i = 2 * half * block; i < 2 * half * block + half; ++i) {
        const u64 high = multiply_mod(f, x[i + half], w);
        x[i + half] = (u64{x[i]} + f.p - high) % f.p;
        x[i] = (x[i] + high) % f.p;
      }
    }
  }
  return x;
}

Points random_points(Numbers& numbers, Field f, u64 count) {
  Points x(count);
  for (u32& point : x) point = numbers.between(0, 3) == 0 ? 2 * f.p - 1 : numbers.between(0, 2 * f.p - 1);
  return x;
}

Points reduced(Field f, Points x) {
  for (u32& point : x) point %= f.p;
  return x;
}

const RootTables& roots_of_first_prime() {
  static const auto tables = [] {
    auto made = std::make_unique<RootTables>();
    for (u32 entry = 0; entry < kLowRoots; ++entry) {
      for (const Direction direction : {kForward, kInverse}) fill_root_entry(made.get(), direction, 0, entry);
    }
    return made;
  }();
  return *tables;
}

Points row_transform(Field f, int leaf, const Points& row, u32 block, int skipped) {
  const u32 part = PART(leaf);
  Twiddle heap[1 << kRowStages] = {};
  for (u32 node = 1; node < std::size(heap); ++node)
    heap[node] = root_at(&roots_of_first_prime(), kForward, 0, root_of_node(node, block, skipped));
  Points parts(kRadix * PART_PITCH(leaf));
  Points pairs(kRadix * PAIRS_PITCH(leaf));
  Points out;
  u32 x[kRadix];
  for (u32 thread = 0; thread < part; ++thread) {
    for (int i = 0; i < kRadix; ++i) x[i] = row[thread + i * part];
    butterflies(f, kForward, first_round(skipped), x, heap);
    for (int i = 0; i < kRadix; ++i) parts.at(after_first(leaf, thread, i)) = x[i];
  }
  for (u32 thread = 0; thread < part; ++thread) {
    for (int i = 0; i < kRadix; ++i) x[i] = parts.at(before_second(leaf, thread, i));
    butterflies(f, kForward, second_round(leaf, thread), x, heap);
    for (int i = 0; i < kRadix; ++i) pairs.at(after_second(leaf, thread, i)) = x[i];
  }
  for (u32 thread = 0; thread < kRowThreads; ++thread) {
    const u32 vector_words = leaf % 2 == 0 ? 4 : 2;
    REQUIRE(before_third(leaf, thread) % vector_words == 0);
    std::copy_n(&pairs.at(before_third(leaf, thread)), PAIR(leaf), x);
    butterflies(f, kForward, third_round(leaf, thread), x, heap);
    out.insert(out.end(), x, x + PAIR(leaf));
  }
  return out;
}

void try_rows(Numbers& numbers, int leaf) {
  CAPTURE(leaf);
  const Field f = field(0);
  const Points row = random_points(numbers, f, leaf << kRowStages);
  const u32 last_block = (1 << (kMaxStages - kRowStages)) - 1;
  REQUIRE((reduced(f, row_transform(f, leaf, row, last_block, 0)) ==
           plain_transform(f, row, kRowStages, last_block)));
  for (int skipped = 0; skipped <= kMaxSkippedStages; ++skipped) {
    const Points found = reduced(f, row_transform(f, leaf, row, 0, skipped));
    const auto length = std::ssize(row) >> skipped;
    const Points expected = plain_transform(f, {row.end() - length, row.end()}, kRowStages - skipped, 0);
    REQUIRE(std::equal(expected.begin(), expected.end(), found.end() - length));
  }
  for (int warp = 0; warp < PART(leaf); warp += 32) {
    std::set<u32> read_banks;
    std::set<u32> written_banks;
    for (int thread = warp; thread < warp + 32; ++thread) {
      read_banks.insert(before_second(leaf, thread, 3) % 32);
      written_banks.insert(after_second(leaf, thread, 3) % 32);
    }
    REQUIRE(read_banks.size() + written_banks.size() == 64);
  }
}

void try_leaves(Numbers& numbers, int leaf) {
  for (int trial = 0; trial < 200; ++trial) {
    const Field f = field(trial % kPrimes);
    const auto points = [&] { return trial < 10 ? Points(leaf, f.p - 1) : random_points(numbers, f, leaf); };
    const Points x = points(), y = points();
    Points product = y, expected(leaf);
    const bool negative = trial % 2 != 0;
    const u32 w = trial < 10 ? 1 : numbers.between(1, f.p - 1);
    const Twiddle factor = twiddle(f, times_r(f, w));
    Points wrapped(WRAPPED(leaf));
    wrap_leaf(f, leaf, x.data(), negative ? negated(f, factor) : factor, wrapped.data());
    multiply_leaf(f, leaf, wrapped.data(), product.data());
    for (int i = 0; i < leaf * leaf; ++i) {
      const int degree = i / leaf + i % leaf;
      const u32 scale = multiply_mod(f, invert_mod(f, times_r(f, 1)),
                                     degree < leaf ? 1
                                     : negative    ? f.p - w
                                                   : w);
      expected[degree % leaf] =
          (expected[degree % leaf] + multiply_mod(f, multiply_mod(f, x[i / leaf], y[i % leaf]), scale)) % f.p;
    }
    REQUIRE(product == expected);
  }
}

// Both rounds of every thread of a column.
void column_transform(Field f, Direction direction, Points& column, int stages, u32 node) {
  const Twiddle* roots = roots_of_first_prime().of[direction][0].low;
  for (const bool is_spread : {direction == kForward, direction != kForward}) {
    const auto row = is_spread ? spread_row : packed_row;
    for (int rank = 0; rank < COLUMN_THREADS(stages); ++rank) {
      u32 x[kRadix];
      for (int i = 0; i < THREAD_POINTS(stages); ++i) x[i] = column[row(stages, rank, i)];
      butterflies(f, direction,
                  is_spread ? spread_round(stages, node, node == 0) : packed_round(stages, node, rank), x,
                  roots);
      for (int i = 0; i < THREAD_POINTS(stages); ++i) column[row(stages, rank, i)] = x[i];
    }
  }
}

void try_columns(Numbers& numbers, int stages, u32 node) {
  CAPTURE(stages, node);
  const Field f = field(0);
  const Points before = random_points(numbers, f, 1 << stages);
  Points column = before;
  column_transform(f, kForward, column, stages, node);
  column = reduced(f, column);
  REQUIRE(column == plain_transform(f, before, stages, node));
  column_transform(f, kInverse, column, stages, node);
  for (u64 i = 0; i < column.size(); ++i) REQUIRE(column[i] == multiply_mod(f, before[i], 1 << stages));
}

mpz_class value_of(const Column& column) {
  return mpz_class(column.low) +
         shifted(mpz_class(column.middle) + shifted(mpz_class(column.high), kLimbBits), kLimbBits);
}

}  // namespace

TEST_CASE("The fields are prime, and their roots form the tree", "[ntt]") {
  Numbers numbers(41);
  for (int prime = 0; prime < kPrimes; ++prime) {
    const Field f = field(prime);
    REQUIRE(mpz_probab_prime_p(mpz_class(f.p).get_mpz_t(), 20) != 0);
    REQUIRE(f.p * f.inverse == 1);
    for (int trial = 0; trial < 100; ++trial) {
      const u32 block = numbers.size((1 << (kMaxStages - 2)) - 1);
      const u32 w = root(f, kForward, block);
      REQUIRE(power_mod(f, root(f, kForward, 2 * block), 2) == w);
      REQUIRE(power_mod(f, root(f, kForward, 2 * block + 1), 2) == f.p - w);
      REQUIRE(multiply_mod(f, w, root(f, kInverse, block)) == 1);
      const u64 limb = trial < 2 ? 0 - static_cast<u64>(trial) : numbers.between(0, UINT64_MAX - 1);
      REQUIRE(from_limb(f, limb) < 2 * f.p);
      REQUIRE(times_r(f, from_limb(f, limb)) == limb % f.p);
    }
  }
}

TEST_CASE("Rows, leaves and columns compute the transform's definition", "[ntt]") {
  Numbers numbers(42);
  for (int leaf = kMinLeaf; leaf <= kMaxLeaf; ++leaf) {
    try_rows(numbers, leaf);
    try_leaves(numbers, leaf);
  }
  for (int stages = kMinOuterStages - 1; stages <= kMaxPassStages; ++stages) {
    try_columns(numbers, stages, 0);
    try_columns(numbers, stages, 127);
  }
}

TEST_CASE("The first eighths of a short polynomial's spectrum give the others", "[ntt]") {
  Numbers numbers(45);
  for (int prime = 0; prime < kPrimes; ++prime) {
    const Field f = field(prime);
    for (int eighths = kMinEighths; eighths <= kEighths; ++eighths) {
      Points polynomial = reduced(f, random_points(numbers, f, 2 * static_cast<u64>(eighths)));
      polynomial.resize(kRadix);
      const Points spectrum = plain_transform(f, polynomial, 3, 0);
      Points truncated = spectrum;
      std::ranges::fill(std::span(truncated).subspan(2 * static_cast<u64>(eighths)), f.p - 1);
      extrapolate(f, extrapolation_of(f), eighths, kRadix, truncated.data());
      REQUIRE(truncated == spectrum);
    }
  }
}

TEST_CASE("The CRT recovers every column up to that of the longest all-ones operands", "[ntt]") {
  Numbers numbers(43);
  const mpz_class largest = mpz_class(kMaxColumnTerms) * mpz_class(UINT64_MAX) * mpz_class(UINT64_MAX);
  for (int stages = 1; stages <= kMaxStages; ++stages) {
    for (const mpz_class& column : {mpz_class(0), largest, shifted(numbers.number(3), -38)}) {
      u32 residues[kPrimes];
      for (int prime = 0; prime < kPrimes; ++prime) {
        const Field f = field(prime);
        const u32 scale =
            multiply_mod(f, power_mod(f, 2, stages), invert_mod(f, power_mod(f, times_r(f, 1), 3)));
        residues[prime] = multiply_mod(f, mpz_fdiv_ui(column.get_mpz_t(), f.p), scale);
      }
      REQUIRE(value_of(column_from_residues(crt_after(stages), residues)) == column);
    }
  }
}

TEST_CASE("Every length has kernels for its passes, and wastes at most a fifth", "[ntt]") {
  const bool has_warps = GENERATE(true, false);
  for (u64 points = 11; points <= kMaxLength; points = Shape::holding(points).length() + 1) {
    const Shape shape = Shape::holding(points, has_warps);
    CAPTURE(points, has_warps);
    REQUIRE((shape.length() >= points && 4 * shape.length() < 5 * points));
    REQUIRE(Shape::holding(shape.length()).length() == shape.length());
    REQUIRE(shape.outer_stages() <= (has_warps ? kMaxPassStages : kMaxPassStages - 1));
    REQUIRE((shape.column_stages() == 0 || shape.outer_stages() >= kMinOuterStages - (has_warps ? 0 : 1)));
    REQUIRE((u64{1} << shape.pass_stages()) <= 2 * kLowRoots);
  }
}

TEST_CASE("A merge of binary splitting transforms six operands, in six slots", "[ntt]") {
  u64 memory[6];
  const auto operand = [&](int i) { return Limbs{&memory[i], 128, 10, 128}; };
  const Limbs out{nullptr, 256, 10, 256};
  const Product products[] = {{out, {{operand(0), operand(1)}}},
                              {out, {{operand(2), operand(1)}, {operand(3), operand(4)}}},
                              {out, {{operand(5), operand(4)}}}};
  const NttPlan plan(products, true);
  REQUIRE(plan.schedule.steps.size() == 6);
  REQUIRE(plan.schedule.slots.size() == 6);
  REQUIRE(plan.shape.length() == 256);
}

TEST_CASE("Balanced words add up to their number", "[fft]") {
  Numbers numbers(44);
  for (int trial = 0; trial < 300; ++trial) {
    const auto bits = static_cast<int>(numbers.between(6, 22));
    const u64 size = numbers.size(20);
    const mpz_class x = numbers.number(size, numbers.pattern(), bits);
    std::vector<u64> limbs(mpz_limbs_read(x.get_mpz_t()),
                           mpz_limbs_read(x.get_mpz_t()) + mpz_size(x.get_mpz_t()));
    const fft::Shape shape{ceil_div(fft::word_count(size, bits), 2), bits};
    mpz_class sum;
    for (u64 place = 0; place <= size; ++place) {
      const Column column = fft::gather_words(place, shape, [&](u64 index) {
        const i64 word = fft::balanced_word({limbs.data(), limbs.size()}, 0, index, bits);
        REQUIRE(std::abs(word) <= 1 << (bits - 1));
        return word;
      });
      sum = sum + shifted(value_of(column), bits_of(place));
    }
    REQUIRE(low_limbs(sum, size + 1) == x);
  }
}

TEST_CASE("The plan leaves cuFFT the work area that it asks for", "[fft]") {
  const Limbs half{nullptr, 100'000};
  const Product product{{nullptr, 2 * half.size}, {{half, half}}};
  const u64 data = 2 * FftPlan({&product, 1}, 1).shape.points;  // limbs
  const auto size_if_it_wants = [&](u64 times_the_data) {
    return fft_spectra_size({&product, 1}, [&](u64 points) { return times_the_data * points * 16; });
  };
  CHECK(size_if_it_wants(1) == 2 * data);
  CHECK(size_if_it_wants(8) == 9 * data);
}

TEST_CASE("Every value has its text in a limb") {
  Numbers numbers(9);
  for (u32 trial = 0; trial < 20'000; ++trial) {
    const u32 decimal = trial < 10'000 ? trial * 10'001 : numbers.between(0, text_limb_base(10) - 1);
    const u32 hex = numbers.between(0, UINT32_MAX);
    const u64 limbs[] = {text_of_limb(10, decimal), text_of_limb(16, hex)};
    const std::string text(reinterpret_cast<const char*>(limbs), sizeof limbs);
    if (text != text_of(mpz_class(decimal), 10, 8) + text_of(mpz_class(hex), 16, 8)) FAIL(text);
  }
  SUCCEED();
}

}  // namespace pidigits::test
