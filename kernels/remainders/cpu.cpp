// The GPU's arithmetic in plain loops, which the compiler turns into vector code.
#include "kernels/remainders/cpu.hpp"

#include <memory>
#include <span>

#include "kernels/limbs/cpu.hpp"

#ifdef __x86_64__
#define FOR_EACH_VECTOR_UNIT [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define FOR_EACH_VECTOR_UNIT
#endif

namespace pidigits::cpu {
namespace {

using ntt::Direction;
using ntt::Field;
using remainders::BlockProducts;
using remainders::ColumnSum;
using remainders::kLeaf;

// So many places go through a matrix together, so that each block is read and written in whole cache lines.
constexpr u64 kTilePlaces = 32;
using Tile = u32[remainders::kMostBlocks][kTilePlaces];

// One row of the matrix, for each place of the tile.
FOR_EACH_VECTOR_UNIT void apply_row(Field f, const remainders::Matrix& matrix, int row, const Tile& in,
                                    u32* out) {
  constexpr int kBandRows = remainders::Matrix::kBandRows;
  const auto* bands = matrix.bands + static_cast<i64>(row / kBandRows) * matrix.columns;
  u64 sums[kTilePlaces] = {};
  for (int column = 0; column < matrix.columns; ++column) {
    const u32 weight = bands[column].weights[row % kBandRows];
    for (u64 i = 0; i < kTilePlaces; ++i)
      sums[i] = remainders::Matrix::add(f, sums[i], in[column][i], weight);
  }
  for (u64 i = 0; i < kTilePlaces; ++i) out[i] = f.divide_by_r(sums[i]);
}

template <class Operation>
void apply_matrix(int threads, const Operation& operation) {
  const Field f = ntt::field(operation.prime);
  const auto [bands, rows, columns] = operation.matrix;
  for_each_item(threads, operation.length / kTilePlaces, kTilePlaces * rows, [&](u64 tile, int /*worker*/) {
    const Operation own = operation;  // which no store can change
    const auto place = [&](int block, u64 i) { return block * own.length + tile * kTilePlaces + i; };
    Tile in;
    for (int block = 0; block < own.matrix.columns; ++block) {
      for (u64 i = 0; i < kTilePlaces; ++i) in[block][i] = own.read(f, place(block, i));
    }
    for (int block = 0; block < own.matrix.rows; ++block) {
      u32 out[kTilePlaces];
      apply_row(f, own.matrix, block, in, out);
      for (u64 i = 0; i < kTilePlaces; ++i) own.write(f, place(block, i), out[i]);
    }
  });
}

const ntt::RootTables& root_tables(int threads) {
  static const auto tables = [&] {
    auto filled = std::make_unique<ntt::RootTables>();
    parallel_for(threads, ntt::kLowRoots, [&](u64 entry, int /*worker*/) {
      for (int prime = 0; prime < ntt::kPrimes; ++prime) {
        filled->forward[prime].fill(ntt::field(prime), Direction::forward, entry);
        filled->inverse[prime].fill(ntt::field(prime), Direction::inverse, entry);
      }
    });
    return filled;
  }();
  return *tables;
}

// The schedule's steps on the leaf at `start`, which is modulo x^kLeaf - w, or + w if `negative`.
inline void multiply_leaf(Field f, const BlockProducts& products, u64 start, ntt::Twiddle w, bool negative) {
  u32 held[kLeaf] = {};
  u32 sum[kLeaf] = {};
  for (const Step& step : std::span(products.steps, products.step_count)) {
    u32 x[kLeaf];
    for (int i = 0; i < kLeaf; ++i) x[i] = f.reduce(products.slots[step.operand][start + i]);
    if (step.hold) std::ranges::copy(x, held);
    if (step.multiply) ntt::add_leaf_product<kLeaf>(f, sum, held, x, w, negative);
    if (step.result < 0) continue;
    std::ranges::copy(sum, products.slots[step.result] + start);
    std::ranges::fill(sum, 0);
  }
}

// Node `index` of a stage, in a block's tree of remainders. Depth first, so that most stages run in a cache.
FOR_EACH_VECTOR_UNIT void multiply_node(const BlockProducts& products, const ntt::RootTables& roots,
                                        u64 block, int stage, u32 index) {
  const Field f = ntt::field(products.prime);
  const u64 half = u64{kLeaf} << (products.stages - stage - 1);
  const u64 start = ((block << stage) + index) * 2 * half;
  const auto root = [&](Direction direction) {
    return products.twists[block].root(roots, products.prime, direction, stage, index);
  };

  const ntt::Twiddle w = root(Direction::forward);
  for (u32* slot : std::span(products.slots, products.operands)) {
#pragma omp simd
    for (u64 i = start; i < start + half; ++i) ntt::split<false>(f, slot[i], slot[i + half], w);
  }
  for (u32 part = 0; part < 2; ++part) {
    if (half == kLeaf) {
      multiply_leaf(f, products, start + part * half, w, part == 1);
    } else {
      multiply_node(products, roots, block, stage + 1, 2 * index + part);
    }
  }
  const ntt::Twiddle inverse_w = root(Direction::inverse);
  for (const Step& step : std::span(products.steps, products.step_count)) {
    if (step.result < 0) continue;
    u32* slot = products.slots[step.result];
#pragma omp simd
    for (u64 i = start; i < start + half; ++i) ntt::join<false>(f, slot[i], slot[i + half], inverse_w);
  }
}

}  // namespace

void evaluate(int threads, const remainders::Evaluation& evaluation) { apply_matrix(threads, evaluation); }

void multiply_blocks(int threads, const BlockProducts& products) {
  const ntt::RootTables& roots = root_tables(threads);
  parallel_for(threads, products.blocks,
               [&](u64 block, int /*worker*/) { multiply_node(products, roots, block, 0, 0); });
}

void interpolate(int threads, const remainders::Interpolation& interpolation) {
  apply_matrix(threads, interpolation);
}

void add_columns(int threads, const ColumnSum& sum) {
  fill_with_carries(threads, sum.out.data, sum.out.size, [&](u64 start, u64 length) {
    u128 carry = 0;
    for (const u64 end = start + length; start < end; start += ColumnSum::kRunLimbs) {
      const u64 run_end = std::min(start + ColumnSum::kRunLimbs, end);
      ColumnSum::Shares shares;
      for (u32 i = 0; i < ColumnSum::kRunColumns; ++i) sum.store_share(start, run_end, i, shares);
      for (u32 i = 0; i < run_end - start; ++i, carry >>= kLimbBits) {
        carry += sum.limb_sum(start, i, shares);
        sum.out.data[start + i] = static_cast<u64>(carry);
      }
    }
    return carry;
  });
}

}  // namespace pidigits::cpu
