// The heart of the multiplier. A block takes one row of 512 leaves modulo one prime through all the steps of
// a group of products, so spectra never reach memory. Nine stages are three rounds in registers (4 + 4 + 1),
// with an exchange through shared memory between them; a thread then holds two leaves.
#include "kernels/ntt/layout.h"
#include "kernels/ntt/roots.h"
#include "kernels/ntt/row_plan.h"
#include "kernels/runtime/nvidia.h"

NAMESPACE(pidigits::ntt)

CONSTANT(u32, kRowNodes, 1 << kRowStages);

typedef struct {
  Field f;
  int leaf;
  int skipped;  // stages
  LOCAL Twiddle *roots, *inverse_roots;
  LOCAL u32 *parts, *pairs;
} Row;

// In 32 KiB of shared memory the parts and the pairs are one array, and all must read it before any writes.
#define PARTS_WORDS(leaf) (HAS_WARPS ? kRadix * PART_PITCH(leaf) : 0)
DEVICE void finish_reading() {
  if (!HAS_WARPS) block_barrier();
}

// With a leaf below 8, some warps idle in two rounds: the last in the first round, and the first in the
// second. Each of a multiprocessor's four schedulers then gets its share of the work.
DEVICE u32 thread_in_second_round(int leaf) { return thread_in_block() - (kRowThreads - PART(leaf)); }

// A thread's pair moves in vectors of four words, or of two where the leaf is odd.
DEVICE void load_pair(Row row, u32* pair) {
  LOCAL const u32* from = row.pairs + before_third(row.leaf, thread_in_block());
  UNROLL
  for (int i = 0; i < PAIR(row.leaf); i += row.leaf % 2 == 0 ? 4 : 2) {
    if (row.leaf % 2 == 0) {
      const uint4 words = *(LOCAL const uint4*)(from + i);
      pair[i] = words.x, pair[i + 1] = words.y, pair[i + 2] = words.z, pair[i + 3] = words.w;
    } else {
      const uint2 words = *(LOCAL const uint2*)(from + i);
      pair[i] = words.x, pair[i + 1] = words.y;
    }
  }
}

DEVICE void store_pair(Row row, const u32* pair) {
  LOCAL u32* to = row.pairs + before_third(row.leaf, thread_in_block());
  UNROLL
  for (int i = 0; i < PAIR(row.leaf); i += row.leaf % 2 == 0 ? 4 : 2) {
    if (row.leaf % 2 == 0) {
      const uint4 words = {pair[i], pair[i + 1], pair[i + 2], pair[i + 3]};
      *(LOCAL uint4*)(to + i) = words;
    } else {
      const uint2 words = {pair[i], pair[i + 1]};
      *(LOCAL uint2*)(to + i) = words;
    }
  }
}

// From the thread's points of the row, a part apart, to its two leaves in [0, p).
DEVICE void forward_row(Row row, u32* x, u32* pair) {
  const u32 thread = thread_in_block(), second = thread_in_second_round(row.leaf), part = PART(row.leaf);
  if (thread < part) {
    butterflies(row.f, kForward, first_round(row.skipped), x, row.roots);
    UNROLL
    for (int i = 0; i < kRadix; ++i) row.parts[after_first(row.leaf, thread, i)] = x[i];
  }
  block_barrier();
  if (second < part) {
    UNROLL
    for (int i = 0; i < kRadix; ++i) x[i] = row.parts[before_second(row.leaf, second, i)];
  }
  finish_reading();
  if (second < part) {
    butterflies(row.f, kForward, second_round(row.leaf, second), x, row.roots);
    UNROLL
    for (int i = 0; i < kRadix; ++i) row.pairs[after_second(row.leaf, second, i)] = x[i];
  }
  block_barrier();
  load_pair(row, pair);
  finish_reading();
  butterflies(row.f, kForward, third_round(row.leaf, thread), pair, row.roots);
  UNROLL
  for (int i = 0; i < PAIR(row.leaf); ++i) pair[i] = reduce(row.f, pair[i]);
}

DEVICE void inverse_row(Row row, u32* pair, GLOBAL u32* out) {
  const u32 thread = thread_in_block(), second = thread_in_second_round(row.leaf), part = PART(row.leaf);
  butterflies(row.f, kInverse, third_round(row.leaf, thread), pair, row.inverse_roots);
  store_pair(row, pair);
  block_barrier();
  u32 x[kRadix];
  if (second < part) {
    UNROLL
    for (int i = 0; i < kRadix; ++i) x[i] = row.pairs[after_second(row.leaf, second, i)];
  }
  finish_reading();
  if (second < part) {
    butterflies(row.f, kInverse, second_round(row.leaf, second), x, row.inverse_roots);
    UNROLL
    for (int i = 0; i < kRadix; ++i) row.parts[before_second(row.leaf, second, i)] = x[i];
  }
  block_barrier();
  // The next transform begins by writing these very places, so it needs no barrier first.
  if (thread < part) {
    UNROLL
    for (int i = 0; i < kRadix; ++i) x[i] = row.parts[after_first(row.leaf, thread, i)];
    butterflies(row.f, kInverse, first_round(row.skipped), x, row.inverse_roots);
    UNROLL
    for (int i = 0; i < kRadix; ++i) out[thread + i * part] = x[i];
  }
}

// A thread's points of a row of short transforms, from the limbs of the items that the row holds.
DEVICE void load_limbs(Row row, u32* x, GLOBAL const u64* batch, RowStep operand, u32 items, u32 row_index) {
  const u32 thread = thread_in_block();
  const int stages = kRowStages - row.skipped;
  const u64 first_item = (u64)row_index << row.skipped;
  // Counted in leaves: those of the row that have an item, and those of an item where the thread finds a
  // limb.
  const u32 row_end = (u32)min((items - first_item) << stages, (u64)kRowNodes);
  const u32 item_end = (operand.size + row.leaf - 1 - thread % row.leaf) / row.leaf;
  GLOBAL const u64* limbs = batch + (i64)first_item * operand.pitch + thread;
  const i64 gap = operand.pitch - (row.leaf << stages);
  UNROLL
  for (int i = 0; i < kRadix; ++i) {
    const u32 leaf = thread / row.leaf + i * 2 * kRadix;
    const bool present = leaf < row_end && (leaf & ((1 << stages) - 1)) < item_end;
    x[i] = from_limb(row.f, present ? limbs[(leaf >> stages) * gap + i * PART(row.leaf)] : 0);
  }
}

// Step i reads operands[i]: a spectrum, or with kFromLimbs a batch of numbers.
//
// Where the first step only holds an operand that the whole batch shares, a block of threads goes on to the
// same row of the next `turns` - 1 items, and keeps that operand and its twiddles.
TEMPLATE((int kLeaf, int kFromLimbs))
KERNEL_WITHIN(kRowThreads, row_registers(kLeaf))
rows(const u32 first_block, INDEXED(RowPlan, plan), POINTER_LIST(operands), POINTER(u32, results),
     POINTER(const RootTables, tables), POINTER(const Twist, twists)) {
  ALIGNED(16) SHARED Twiddle roots[2][kRowNodes];
  ALIGNED(16) SHARED u32 words[PARTS_WORDS(kLeaf) + kRadix * PAIRS_PITCH(kLeaf)];
  LOCATE_INDEXED(RowStep, steps, plan.steps, kMaxRowSteps);
  LOCATE_LIST(operands);
  LOCATE(results);
  LOCATE(tables);
  LOCATE(twists);
  ASSUME(thread_in_block() < kRowThreads);
  const u32 thread = thread_in_block();
  const bool twisted = !kFromLimbs && plan.twisted_prime >= 0;
  // Neighbouring blocks take the same row, and so read the same limbs.
  const int prime = twisted ? plan.twisted_prime : block_index(first_block) % kPrimes;
  const u32 position = twisted ? block_index(first_block) : block_index(first_block) / kPrimes;
  const int column_stages = kFromLimbs ? 0 : plan.column_stages;
  const u32 item_rows = 1 << column_stages, row_points = kRadix * PART(kLeaf);
  const u32 block = position & (item_rows - 1);  // of the transform: the row within its item
  u32 row_index = (position - block) * plan.turns + block;
  const u32 end = min(row_index + plan.turns * item_rows, plan.rows);
  const Row row = {field(prime),    kLeaf, plan.skipped_stages,       roots[kForward],
                   roots[kInverse], words, words + PARTS_WORDS(kLeaf)};

  for (u32 node = thread; node < kRowNodes; node += kRowThreads) {
    const u32 index = root_of_node(node, block, kFromLimbs ? row.skipped : 0);
    GLOBAL const Twist* twist = twists + (row_index >> column_stages);
    const int stage = column_stages + max(top_bit(node), 0);
    UNROLL
    for (int i = kForward; i <= kInverse; ++i) {
      roots[i][node] = twisted ? twisted_root(tables, (Direction)i, prime, index, twist, stage)
                               : root_at(tables, (Direction)i, prime, index);
    }
  }
  block_barrier();

// The row of step i's spectrum.
#define ROW_OF(i)                                            \
  ((GLOBAL const u32*)operands[i] + prime * steps[i].pitch + \
   (u64)(steps[i].is_shared ? block : row_index) * row_points)

  u32 held[PAIR(kLeaf)] = {0};
  u32 sum[PAIR(kLeaf)] = {0};
  for (int index = 0; index < plan.step_count; ++index) {
    u32 x[kRadix];
    if (thread < PART(kLeaf) && kFromLimbs) {
      load_limbs(row, x, (GLOBAL const u64*)operands[index], steps[index], plan.items, row_index);
    } else if (thread < PART(kLeaf)) {
      GLOBAL const u32* points = ROW_OF(index);
      UNROLL
      for (int i = 0; i < kRadix; ++i) x[i] = points[thread + i * PART(kLeaf)];
      if (index + 1 < plan.step_count) {
        prefetch_line(ROW_OF(index + 1) + thread * kRadix);
      } else if (row_index + item_rows < end) {
        prefetch_line(points + (u64)row_points * item_rows + thread * kRadix);
      }
    }
    u32 pair[PAIR(kLeaf)];
    forward_row(row, x, pair);
    if (steps[index].hold) {
      UNROLL
      for (int i = 0; i < PAIR(kLeaf); ++i) held[i] = pair[i];
    }
    if (steps[index].multiply) {
      const Twiddle w = row.roots[third_round(kLeaf, thread).node];
      add_leaf_product(row.f, kLeaf, sum, held, pair, w, false);
      add_leaf_product(row.f, kLeaf, sum + kLeaf, held + kLeaf, pair + kLeaf, w, true);
    }
    if (steps[index].result >= 0) {
      inverse_row(row, sum,
                  results + steps[index].result + prime * plan.result_pitch + (u64)row_index * row_points);
      UNROLL
      for (int i = 0; i < PAIR(kLeaf); ++i) sum[i] = 0;
    }
    // The next turn begins with the second step.
    if (index + 1 == plan.step_count && (row_index += item_rows) < end) index = 0;
  }
#undef ROW_OF
}

END_NAMESPACE
