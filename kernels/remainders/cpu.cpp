// Shares the four steps among threads. cpu/ has their vector code.
#include "kernels/remainders/cpu.hpp"

#include <memory>

#include "kernels/limbs/cpu.hpp"
#include "kernels/remainders/cpu/kernels.hpp"

namespace pidigits {

std::span<const remainders::CpuKernels* const> remainders::usable_cpu_kernels() {
#ifdef __x86_64__
  static const CpuKernels* const kAll[] = {&avx2_kernels(), &four_lane_kernels()};
  return std::span(kAll).subspan(widest_vector_unit() >= VectorUnit::avx2 ? 0 : 1);
#else
  static const CpuKernels* const kAll[] = {&four_lane_kernels()};
  return kAll;
#endif
}

namespace cpu {
namespace {

using ntt::Direction;
using remainders::ColumnSum;
using remainders::kTilePlaces;

template <class Operation>
void apply_matrix(int threads, const Operation& operation) {
  const ntt::Field f = ntt::field(operation.prime);
  const remainders::CpuKernels& kernels = *remainders::usable_cpu_kernels().front();
  for_each_item(threads, operation.length / kTilePlaces, kTilePlaces * operation.matrix.rows,
                [&](u64 tile, int /*worker*/) {
                  const Operation own = operation;  // which no store can change
                  const u64 start = tile * kTilePlaces;
                  remainders::Tile in, out;
                  for (int block = 0; block < own.matrix.columns; ++block) {
                    for (u64 i = 0; i < kTilePlaces; ++i)
                      in.blocks[block][i] = own.read(f, block * own.in_pitch + start + i);
                  }
                  kernels.apply(f, own.matrix, in, out);
                  for (int block = 0; block < own.matrix.rows; ++block) {
                    for (u64 i = 0; i < kTilePlaces; ++i)
                      own.write(f, block * own.out_pitch + start + i, out.blocks[block][i]);
                  }
                });
}

}  // namespace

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

void evaluate(int threads, const remainders::Evaluation& evaluation) { apply_matrix(threads, evaluation); }

// Where the blocks are too few for the threads, these share the first stages, which split them into more.
void multiply_blocks(int threads, const remainders::BlockProducts& products) {
  const remainders::CpuKernels& kernels = *remainders::usable_cpu_kernels().front();
  const ntt::RootTables& roots = root_tables(threads);
  int shared = 0;
  while (threads > 1 && shared < products.stages - remainders::kMostStagesOfLanes &&
         products.blocks << shared < u64{4} * threads)
    ++shared;
  const auto node_of = [&](u64 task, int stage) {
    const u64 index = task >> (shared - stage);
    return remainders::TreeNode{products, roots, index >> stage, stage,
                                static_cast<u32>(index % (u64{1} << stage))};
  };
  const auto share_stage = [&](int stage, Direction direction) {
    parallel_for(threads, products.blocks << shared, [&](u64 task, int /*worker*/) {
      const remainders::TreeNode node = node_of(task, stage);
      const u64 count = node.half() >> (shared - stage);
      const u64 first = task % (u64{1} << (shared - stage)) * count;
      kernels.run_butterflies(node, direction, first, first + count);
    });
  };
  for (int stage = 0; stage < shared; ++stage) share_stage(stage, Direction::forward);
  parallel_for(threads, products.blocks << shared,
               [&](u64 task, int /*worker*/) { kernels.multiply(node_of(task, shared)); });
  for (int stage = shared; stage-- > 0;) share_stage(stage, Direction::inverse);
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

}  // namespace cpu
}  // namespace pidigits
