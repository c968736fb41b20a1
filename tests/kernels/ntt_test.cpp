// The exact multiplier's arithmetic and index maps, with loops where the kernels have threads.
#include <set>

#include "bigint/multiply/fft_plan.hpp"
#include "bigint/multiply/ntt_plan.hpp"
#include "kernels/fft/words.hpp"
#include "kernels/ntt/crt.hpp"
#include "kernels/ntt/layout.hpp"
#include "kernels/ntt/roots.hpp"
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
      const u32 w = root(f, Direction::forward, (node << stage) + block);
      for (u64 i = 2 * half * block; i < 2 * half * block + half; ++i) {
        const u64 high = f.multiply(x[i + half], w);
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

const Roots& roots_of_first_prime(Direction direction) {
  static const auto tables = [] {
    auto made = std::make_unique<Roots[]>(2);
    for (u32 entry = 0; entry < kLowRoots; ++entry) {
      made[0].fill(field(0), Direction::forward, entry);
      made[1].fill(field(0), Direction::inverse, entry);
    }
    return made;
  }();
  return tables[direction == Direction::forward ? 0 : 1];
}

template <int kLeaf>
Points row_transform(Field f, const Points& row, u32 block, int skipped) {
  using Layout = RowLayout<kLeaf>;
  Twiddle heap[1 << kRowStages] = {};
  for (u32 node = 1; node < std::size(heap); ++node) {
    const auto depth = static_cast<int>(std::bit_width(node)) - 1;
    heap[node] = roots_of_first_prime(Direction::forward).at(f, root_of_node(node, depth, block, skipped));
  }
  Points parts(kRadix * Layout::kPartPitch);
  Points pairs(kRadix * Layout::kPairsPitch);
  Points out;
  u32 x[kRadix];
  for (u32 thread = 0; thread < Layout::kPart; ++thread) {
    for (int i = 0; i < kRadix; ++i) x[i] = row[thread + i * Layout::kPart];
    butterflies<Direction::forward, 4>(f, x, heap, 1, skipped);
    for (int i = 0; i < kRadix; ++i) parts.at(Layout::after_first(thread, i)) = x[i];
  }
  for (u32 thread = 0; thread < Layout::kPart; ++thread) {
    for (int i = 0; i < kRadix; ++i) x[i] = parts.at(Layout::before_second(thread, i));
    butterflies<Direction::forward, 4>(f, x, heap, Layout::second_node(thread));
    for (int i = 0; i < kRadix; ++i) pairs.at(Layout::after_second(thread, i)) = x[i];
  }
  for (u32 thread = 0; thread < kRowThreads; ++thread) {
    u32 pair[Layout::kPair];
    REQUIRE(Layout::before_third(thread) * sizeof(u32) % Layout::kVectorBytes == 0);
    std::copy_n(&pairs.at(Layout::before_third(thread)), Layout::kPair, pair);
    butterflies<Direction::forward, 1>(f, pair, heap, Layout::third_node(thread));
    out.insert(out.end(), std::begin(pair), std::end(pair));
  }
  return out;
}

template <int kLeaf>
void try_rows(Numbers& numbers) {
  using Layout = RowLayout<kLeaf>;
  CAPTURE(kLeaf);
  const Field f = field(0);
  const Points row = random_points(numbers, f, kLeaf << kRowStages);
  const u32 last_block = (1 << (kMaxStages - kRowStages)) - 1;
  REQUIRE((reduced(f, row_transform<kLeaf>(f, row, last_block, 0)) ==
           plain_transform(f, row, kRowStages, last_block)));
  for (int skipped = 0; skipped <= kMaxSkippedStages; ++skipped) {
    const Points found = reduced(f, row_transform<kLeaf>(f, row, 0, skipped));
    const auto length = std::ssize(row) >> skipped;
    const Points expected = plain_transform(f, {row.end() - length, row.end()}, kRowStages - skipped, 0);
    REQUIRE(std::equal(expected.begin(), expected.end(), found.end() - length));
  }
  for (u32 warp = 0; warp < Layout::kPart; warp += 32) {
    std::set<u32> read_banks;
    std::set<u32> written_banks;
    for (u32 thread = warp; thread < warp + 32; ++thread) {
      read_banks.insert(Layout::before_second(thread, 3) % 32);
      written_banks.insert(Layout::after_second(thread, 3) % 32);
    }
    REQUIRE(read_banks.size() + written_banks.size() == 64);
  }
}

template <int kLeaf>
void try_leaves(Numbers& numbers) {
  for (int trial = 0; trial < 200; ++trial) {
    const Field f = field(trial % kPrimes);
    const auto points = [&] {
      return trial < 10 ? Points(kLeaf, f.p - 1) : reduced(f, random_points(numbers, f, kLeaf));
    };
    const Points x = points(), y = points();
    Points sum = points(), expected = sum;
    const bool negative = trial % 2 != 0;
    const u32 w = trial < 10 ? 1 : numbers.between(1, f.p - 1);
    add_leaf_product<kLeaf>(f, sum.data(), x.data(), y.data(), f.twiddle(f.times_r(w)), negative);
    for (int i = 0; i < kLeaf * kLeaf; ++i) {
      const int degree = i / kLeaf + i % kLeaf;
      const u32 scale = f.multiply(f.invert(f.times_r(1)), degree < kLeaf ? 1 : negative ? f.p - w : w);
      expected[degree % kLeaf] =
          (expected[degree % kLeaf] + f.multiply(f.multiply(x[i / kLeaf], y[i % kLeaf]), scale)) % f.p;
    }
    REQUIRE(sum == expected);
  }
}

// One round of every thread of a column: `row` says which points it holds.
template <int kStages, class Row, class Work>
void column_round(Points& column, Row row, Work work) {
  using Layout = ColumnLayout<kStages>;
  for (u32 warp = 0; warp < Layout::kWarps; ++warp) {
    u32 x[Layout::kPoints];
    for (int i = 0; i < Layout::kPoints; ++i) x[i] = column[row(warp, i)];
    work(x, warp);
    for (int i = 0; i < Layout::kPoints; ++i) column[row(warp, i)] = x[i];
  }
}

template <int kStages, bool kWhole, Direction kDirection>
void column_transform(Field f, Points& column, u32 node) {
  using Layout = ColumnLayout<kStages>;
  const Twiddle* roots = roots_of_first_prime(kDirection).low;
  const auto first = [&](auto& x, u32) {
    butterflies<kDirection, Layout::kRoundStages, kWhole>(f, x, roots, node);
  };
  if (kDirection == Direction::forward) column_round<kStages>(column, Layout::spread_row, first);
  if constexpr (Layout::kWarps > 1) {
    column_round<kStages>(column, Layout::packed_row, [&](auto& x, u32 warp) {
      butterflies<kDirection, Layout::kRoundStages>(f, x, roots, Layout::second_node(node, warp),
                                                    Layout::kDoneStages);
    });
  }
  if (kDirection == Direction::inverse) column_round<kStages>(column, Layout::spread_row, first);
}

template <int kStages, bool kWhole>
void try_columns(Numbers& numbers) {
  CAPTURE(kStages, kWhole);
  const Field f = field(0);
  const u32 node = kWhole ? 0 : 127;
  const Points before = random_points(numbers, f, 1 << kStages);
  Points column = before;
  column_transform<kStages, kWhole, Direction::forward>(f, column, node);
  column = reduced(f, column);
  REQUIRE(column == plain_transform(f, before, kStages, node));
  column_transform<kStages, kWhole, Direction::inverse>(f, column, node);
  for (u64 i = 0; i < column.size(); ++i) REQUIRE(column[i] == f.multiply(before[i], 1 << kStages));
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
      const u32 w = root(f, Direction::forward, block);
      REQUIRE(f.power(root(f, Direction::forward, 2 * block), 2) == w);
      REQUIRE(f.power(root(f, Direction::forward, 2 * block + 1), 2) == f.p - w);
      REQUIRE(f.multiply(w, root(f, Direction::inverse, block)) == 1);
      const u64 limb = trial < 2 ? 0 - static_cast<u64>(trial) : numbers.between(0, UINT64_MAX - 1);
      REQUIRE(f.from_limb(limb) < 2 * f.p);
      REQUIRE(f.times_r(f.from_limb(limb)) == limb % f.p);
    }
  }
}

TEST_CASE("Rows, leaves and columns compute the transform's definition", "[ntt]") {
  Numbers numbers(42);
  [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    (try_rows<kMinLeaf + kIndex>(numbers), ...);
    (try_leaves<kMinLeaf + kIndex>(numbers), ...);
    (try_columns<1 + kIndex, true>(numbers), ...);
    (try_columns<kMaxPassStages - kIndex, true>(numbers), ...);
    (try_columns<kMaxPassStages - kIndex, false>(numbers), ...);
  }
  (std::make_integer_sequence<int, 4>{});
}

TEST_CASE("The CRT recovers every column up to that of the longest all-ones operands", "[ntt]") {
  Numbers numbers(43);
  const mpz_class largest = mpz_class(kMaxColumnTerms) * mpz_class(UINT64_MAX) * mpz_class(UINT64_MAX);
  for (int stages = 1; stages <= kMaxStages; ++stages) {
    for (const mpz_class& column : {mpz_class(0), largest, shifted(numbers.number(3), -38)}) {
      u32 residues[kPrimes];
      for (int prime = 0; prime < kPrimes; ++prime) {
        const Field f = field(prime);
        const u32 scale = f.multiply(f.power(2, stages), f.invert(f.power(f.times_r(1), 3)));
        residues[prime] = f.multiply(mpz_fdiv_ui(column.get_mpz_t(), f.p), scale);
      }
      REQUIRE(value_of(Crt(stages).column(residues)) == column);
    }
  }
}

TEST_CASE("Every length has kernels for its passes, and wastes at most a fifth", "[ntt]") {
  for (u64 points = 11; points <= kMaxLength; points = Shape::holding(points).length() + 1) {
    const Shape shape = Shape::holding(points);
    CAPTURE(points);
    REQUIRE((shape.length() >= points && 4 * shape.length() < 5 * points));
    REQUIRE(Shape::holding(shape.length()).length() == shape.length());
    REQUIRE(shape.outer_stages() <= kMaxPassStages);
    REQUIRE((shape.column_stages() == 0 || shape.outer_stages() >= kMinOuterStages));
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
  const NttPlan plan(products);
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
    const u64 limbs[] = {text_of_limb<10>(decimal), text_of_limb<16>(hex)};
    const std::string text(reinterpret_cast<const char*>(limbs), sizeof limbs);
    if (text != text_of(mpz_class(decimal), 10, 8) + text_of(mpz_class(hex), 16, 8)) FAIL(text);
  }
  SUCCEED();
}

}  // namespace pidigits::test
