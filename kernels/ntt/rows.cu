// The heart of the multiplier. A block takes one row of 512 leaves modulo one prime through all the steps of
// a group of products, so spectra never reach memory. Nine stages are three rounds in registers (4 + 4 + 1),
// with an exchange through shared memory between them; a thread then holds two leaves.
#include "kernels/ntt/layout.hpp"
#include "kernels/ntt/passes.hpp"
#include "platform/cuda/launch.cuh"

namespace pidigits::ntt {
namespace {

constexpr u32 kNodes = 1 << kRowStages;

template <int kLeaf>
struct Row {
  using Layout = RowLayout<kLeaf>;
  static constexpr int kPart = Layout::kPart;

  struct alignas(Layout::kVectorBytes) Pair {
    u32 x[Layout::kPair];
  };

  alignas(16) Twiddle roots[kNodes];
  alignas(16) Twiddle inverse_roots[kNodes];
  alignas(16) u32 parts[kRadix * Layout::kPartPitch];
  alignas(16) u32 pairs[kRadix * Layout::kPairsPitch];

  // With a leaf below 8, some warps idle in two rounds: the last in the first round, and the first in the
  // second. Each of a multiprocessor's four schedulers then gets its share of the work.
  __device__ static u32 in_second_round(u32 thread) { return thread - (kRowThreads - kPart); }

  __device__ Pair& pair(u32 thread) { return *reinterpret_cast<Pair*>(pairs + Layout::before_third(thread)); }

  // root(direction, depth, index) gives a twiddle.
  template <class Root>
  __device__ void fill_roots(u32 block, int skipped, const Root& root) {
    for (u32 node = threadIdx.x; node < kNodes; node += kRowThreads) {
      const int depth = node == 0 ? 0 : 31 - __clz(node);
      const u32 index = root_of_node(node, depth, block, skipped);
      roots[node] = root(Direction::forward, depth, index);
      inverse_roots[node] = root(Direction::inverse, depth, index);
    }
  }

  // From the thread's points of the row, kPart apart, to its two leaves in [0, p). Up to four stages are
  // skipped: the columns have done them, or the row holds several short transforms.
  __device__ Pair forward(Field f, u32 (&x)[kRadix], int skipped) {
    const u32 thread = threadIdx.x;
    if (thread < kPart) {
      butterflies<Direction::forward, 4>(f, x, roots, 1, skipped);
      UNROLL
      for (int i = 0; i < kRadix; ++i) parts[Layout::after_first(thread, i)] = x[i];
    }
    __syncthreads();
    if (const u32 second = in_second_round(thread); second < kPart) {
      UNROLL
      for (int i = 0; i < kRadix; ++i) x[i] = parts[Layout::before_second(second, i)];
      butterflies<Direction::forward, 4>(f, x, roots, Layout::second_node(second));
      UNROLL
      for (int i = 0; i < kRadix; ++i) pairs[Layout::after_second(second, i)] = x[i];
    }
    __syncthreads();
    Pair leaves = pair(thread);
    butterflies<Direction::forward, 1>(f, leaves.x, roots, Layout::third_node(thread));
    UNROLL
    for (u32& point : leaves.x) point = f.reduce(point);
    return leaves;
  }

  __device__ void inverse(Field f, Pair leaves, u32* out, int skipped) {
    const u32 thread = threadIdx.x;
    butterflies<Direction::inverse, 1>(f, leaves.x, inverse_roots, Layout::third_node(thread));
    pair(thread) = leaves;
    __syncthreads();
    u32 x[kRadix];
    if (const u32 second = in_second_round(thread); second < kPart) {
      UNROLL
      for (int i = 0; i < kRadix; ++i) x[i] = pairs[Layout::after_second(second, i)];
      butterflies<Direction::inverse, 4>(f, x, inverse_roots, Layout::second_node(second));
      UNROLL
      for (int i = 0; i < kRadix; ++i) parts[Layout::before_second(second, i)] = x[i];
    }
    __syncthreads();
    if (thread < kPart) {
      UNROLL
      for (int i = 0; i < kRadix; ++i) x[i] = parts[Layout::after_first(thread, i)];
      butterflies<Direction::inverse, 4>(f, x, inverse_roots, 1, skipped);
      UNROLL
      for (int i = 0; i < kRadix; ++i) out[thread + i * kPart] = x[i];
    }
  }
};

// A thread's points of a row of short transforms, from the limbs of the items that the row holds.
template <int kLeaf>
__device__ void load_limbs(Field f, u32 (&x)[kRadix], const Limbs& operand, u64 count, u64 row, int stages) {
  const u32 thread = threadIdx.x;
  const u64 first_item = row << (kRowStages - stages);
  // Counted in leaves: those of the row that have an item, and those of an item where the thread finds a
  // limb.
  const auto row_end = static_cast<u32>(std::min<u64>((count - first_item) << stages, kNodes));
  const u32 item_end = (static_cast<u32>(operand.size) + kLeaf - 1 - thread % kLeaf) / kLeaf;
  const u64* limbs = operand.item(first_item) + thread;
  const i64 gap = operand.stride - (kLeaf << stages);
  UNROLL
  for (int i = 0; i < kRadix; ++i) {
    const u32 leaf = thread / kLeaf + i * 2 * kRadix;
    const bool present = leaf < row_end && (leaf & ((1 << stages) - 1)) < item_end;
    x[i] = f.from_limb(present ? limbs[(leaf >> stages) * gap + i * Row<kLeaf>::kPart] : 0);
  }
}

// Where the first step only holds an operand that the whole batch shares, a block of threads goes on to the
// same row of the next `turns` - 1 items, and keeps that operand and its twiddles. A leaf of 7 is faster with
// more registers and fewer blocks.
template <int kLeaf, bool kFromLimbs>
__global__ void __launch_bounds__(kRowThreads, kLeaf == 7 ? 3 : 4)
    rows_kernel(Transform transform, const __grid_constant__ RowWork work, u32 rows, u32 turns) {
  using Pair = typename Row<kLeaf>::Pair;
  constexpr int kPart = Row<kLeaf>::kPart;
  __shared__ Row<kLeaf> shared;
  __builtin_assume(threadIdx.x < kRowThreads);
  const u32 thread = threadIdx.x;
  const bool twisted = !kFromLimbs && work.twists != nullptr;
  const int prime = twisted ? work.prime : blockIdx.x % kPrimes;  // neighbours read the same limbs
  const u32 position = twisted ? blockIdx.x : blockIdx.x / kPrimes;
  const Field f = field(prime);
  const int skipped = kFromLimbs ? kRowStages - transform.shape.stages : transform.shape.early_stages;
  const int column_stages = kFromLimbs ? 0 : transform.shape.column_stages();
  const u32 block = position & ((1 << column_stages) - 1);
  u32 row = (position - block) * turns + block;
  const u32 end = std::min(row + (turns << column_stages), rows);
  shared.fill_roots(block, kFromLimbs ? skipped : 0, [&](Direction direction, int depth, u32 index) {
    const RootTables& tables = *transform.roots;
    if (twisted)
      return work.twists[row >> column_stages].root(tables, prime, direction, column_stages + depth, index);
    return (direction == Direction::forward ? tables.forward : tables.inverse)[prime].at(f, index);
  });
  __syncthreads();

  const auto row_of = [&](const Spectra& slot) {
    return slot.of_prime(prime) + u64{slot.count == 1 ? block : row} * kRadix * kPart;
  };
  Pair held{};
  Pair sum{};
  for (int index = 0; index < work.step_count; ++index) {
    const Step& step = work.steps[index];
    u32 x[kRadix];
    if (thread < kPart) {
      if constexpr (kFromLimbs) {
        load_limbs<kLeaf>(f, x, work.operands[step.operand], work.count, row, transform.shape.stages);
      } else {
        const u32* points = row_of(work.slots[step.operand]);
        UNROLL
        for (int i = 0; i < kRadix; ++i) x[i] = points[thread + i * kPart];
        if (index + 1 < work.step_count) {
          cuda::prefetch(row_of(work.slots[work.steps[index + 1].operand]) + thread * kRadix);
        } else if (row + (1 << column_stages) < end) {
          cuda::prefetch(points + (u64{kRadix * kPart} << column_stages) + thread * kRadix);
        }
      }
    }
    const Pair leaves = shared.forward(f, x, skipped);
    if (step.hold) held = leaves;
    if (step.multiply) {
      const Twiddle w = shared.roots[RowLayout<kLeaf>::third_node(thread)];
      add_leaf_product<kLeaf>(f, sum.x, held.x, leaves.x, w, false);
      add_leaf_product<kLeaf>(f, sum.x + kLeaf, held.x + kLeaf, leaves.x + kLeaf, w, true);
    }
    if (step.result >= 0) {
      shared.inverse(f, sum, work.slots[step.result].of_prime(prime) + u64{row} * kRadix * kPart, skipped);
      sum = {};
    }
    if (index + 1 == work.step_count && (row += 1 << column_stages) < end) index = 0;
  }
}

// As many as leave the card enough blocks of threads.
u32 turns_of(const RowWork& work, u64 rows) {
  constexpr u64 kMaxTurns = 8;
  constexpr u64 kRowsThatFillACard = 512;
  const bool holds_shared =
      work.step_count == 2 && !work.steps[0].multiply && work.slots[work.steps[0].operand].count == 1;
  return holds_shared ? static_cast<u32>(
                            std::clamp<u64>(rows / kRowsThatFillACard, 1, std::min(kMaxTurns, work.count)))
                      : 1;
}

}  // namespace

void multiply_rows(const cuda::Stream& stream, const Transform& transform, const RowWork& work) {
  const Shape& shape = transform.shape;
  const bool twisted = work.twists != nullptr;
  const auto rows = static_cast<u32>(shape.batch_points(work.count) / shape.row_length());
  const u32 turns = turns_of(work, rows);
  const u64 positions = ceil_div(rows >> shape.column_stages(), turns) << shape.column_stages();
  const cuda::Grid grid{twisted ? positions : kPrimes * positions, kRowThreads};
  const bool from_limbs = shape.column_stages() == 0 && !twisted;
  cuda::with_constant<kMinLeaf, kMaxLeaf>(shape.leaf, [&]<int kLeaf>() {
    cuda::launch(stream, "rows", from_limbs ? rows_kernel<kLeaf, true> : rows_kernel<kLeaf, false>, grid,
                 transform, work, rows, turns);
  });
}

}  // namespace pidigits::ntt
