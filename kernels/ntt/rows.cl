// The heart of the multiplier. A block takes one row of 512 leaves modulo one prime through all the steps of
// a group of products, so spectra never reach memory. Nine stages are three rounds in registers (4 + 4 + 1),
// with an exchange through shared memory between them; a thread then holds two leaves.
#include "kernels/ntt/layout.h"
#include "kernels/ntt/row_plan.h"
#include "kernels/ntt/truncation.h"
#include "kernels/runtime/nvidia.h"

NAMESPACE(pidigits::ntt)

CONSTANT(u32, kRowNodes, 1 << kRowStages);

typedef struct {
  Field f;
  int leaf;
  int primes;   // whose residues lie together
  int skipped;  // stages
  u32 warp;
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
DEVICE bool works_in_first_round(Row row) {
  return row.leaf == kMaxLeaf || row.warp < PART(row.leaf) / kWarp;
}
DEVICE bool works_in_second_round(Row row) {
  return row.leaf == kMaxLeaf || row.warp >= (kRowThreads - PART(row.leaf)) / kWarp;
}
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

// From the thread's points of the row, a part apart, to its two leaves.
DEVICE void forward_row(Row row, u32* x, u32* pair) {
  const u32 thread = thread_in_block(), second = thread_in_second_round(row.leaf);
  if (works_in_first_round(row)) {
    butterflies(row.f, kForward, first_round(row.skipped), x, row.roots);
    UNROLL
    for (int i = 0; i < kRadix; ++i) row.parts[after_first(row.leaf, thread, i)] = x[i];
  }
  block_barrier();
  if (works_in_second_round(row)) {
    UNROLL
    for (int i = 0; i < kRadix; ++i) x[i] = row.parts[before_second(row.leaf, second, i)];
  }
  finish_reading();
  if (works_in_second_round(row)) {
    butterflies(row.f, kForward, second_round(row.leaf, second), x, row.roots);
    UNROLL
    for (int i = 0; i < kRadix; ++i) row.pairs[after_second(row.leaf, second, i)] = x[i];
  }
  block_barrier();
  load_pair(row, pair);
  finish_reading();
  butterflies(row.f, kForward, third_round(row.leaf, thread), pair, row.roots);
}

DEVICE void inverse_row(Row row, u32* pair, GLOBAL u32* out) {
  const u32 thread = thread_in_block(), second = thread_in_second_round(row.leaf);
  butterflies(row.f, kInverse, third_round(row.leaf, thread), pair, row.inverse_roots);
  store_pair(row, pair);
  block_barrier();
  u32 x[kRadix];
  if (works_in_second_round(row)) {
    UNROLL
    for (int i = 0; i < kRadix; ++i) x[i] = row.pairs[after_second(row.leaf, second, i)];
  }
  finish_reading();
  if (works_in_second_round(row)) {
    butterflies(row.f, kInverse, second_round(row.leaf, second), x, row.inverse_roots);
    UNROLL
    for (int i = 0; i < kRadix; ++i) row.parts[before_second(row.leaf, second, i)] = x[i];
  }
  block_barrier();
  // The next transform begins by writing these very places, so it needs no barrier first.
  if (works_in_first_round(row)) {
    UNROLL
    for (int i = 0; i < kRadix; ++i) x[i] = row.parts[after_first(row.leaf, thread, i)];
    butterflies(row.f, kInverse, first_round(row.skipped), x, row.inverse_roots);
    UNROLL
    for (int i = 0; i < kRadix; ++i)
      (out + word_of(thread, row.primes))[i * PART(row.leaf) * row.primes] = x[i];
  }
}

// A thread's points of a row of short transforms, from the limbs of the items that the row holds. Each item
// fills a whole number of parts, so the thread's i-th point is in the same item for all threads.
DEVICE void load_limbs(Row row, u32* x, GLOBAL const u64* first_item, RowStep operand, u32 items) {
  const u32 last_part = (kRadix - 1) >> row.skipped;
  GLOBAL const u64* limbs = first_item + thread_in_block();
  int size = (int)operand.size - (int)thread_in_block();
  u64 own[kRadix];
  UNROLL
  for (int i = 0; i < kRadix; ++i) {
    if (i != 0 && (i & last_part) == 0) {  // the next item
      const int skipped_limbs = (last_part + 1) * PART(row.leaf);
      limbs += operand.stride - skipped_limbs;
      size = --items == 0 ? -(1 << 30) : size + skipped_limbs;
    }
    own[i] = i * PART(row.leaf) < size ? limbs[i * PART(row.leaf)] : 0;
  }
  UNROLL
  for (int i = 0; i < kRadix; ++i) x[i] = from_limb(row.f, own[i]);
}

// Fills the row's heaps of twiddles. It is block `block` of its transform, after so many stages.
DEVICE void gather_roots(Row row, RowSource source, GLOBAL const RootTables* tables, int prime, u32 block,
                         GLOBAL const Twist* twist, int stages_before) {
  UNROLL
  for (u32 first = 0; first < kRowNodes; first += kRowThreads) {
    const u32 node = first + thread_in_block();
    const u32 index = root_of_node(node, block, source == kLimbs ? row.skipped : 0);
    UNROLL
    for (int i = kForward; i <= kInverse; ++i) {
      (i == kForward ? row.roots : row.inverse_roots)[node] =
          source == kLimbs ? tables->of[i][prime].low[index]
          : source == kSpectra
              ? root_at(tables, (Direction)i, prime, index)
              : twisted_root(tables, (Direction)i, prime, index, twist, stages_before + top_bit(node | 1));
    }
  }
  block_barrier();
}

// Step i reads operands[i]. Where the first step only holds an operand that the whole batch shares, each
// further step takes the same row of the next item, so that the operand and the twiddles serve several turns.
TEMPLATE((int kLeaf, int kSource))
KERNEL_WITHIN(kRowThreads, kRowRegisters)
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
  const u32 thread = thread_in_block(), index = block_index(first_block);
  const RowSource source = (RowSource)kSource;
  // Neighbouring blocks take the same row, and so read the same limbs.
  const int prime = source == kTwistedSpectra ? plan.twisted_prime : index % kPrimes;
  const u32 position = source == kTwistedSpectra ? index : index / kPrimes;
  const int column_stages = source == kLimbs ? 0 : plan.column_stages;
  const u32 block = position & ((1 << column_stages) - 1);  // of the transform: the row within its item
  const u32 row_index = (position - block) * plan.turns + block;
  const int missing_turns =
      max((int)(plan.turns + (row_index >> column_stages) - (plan.rows >> column_stages)), 0);
  const int late_eighth = (int)(block * kEighths >> column_stages) - kMinEighths;
  u32 to_do = (1 << (plan.step_count - missing_turns)) - 1;  // a bit for each step
  if (late_eighth >= 0) to_do &= ~(u32)(plan.left_out >> 16 * late_eighth);
  if (to_do == 0) return;
  const int primes = source == kTwistedSpectra ? 1 : kPrimes;
  const u32 row_words = kRadix * PART(kLeaf) * primes, own_run = index % primes * kRunPoints;
  const u64 own_start = (u64)row_index * row_words + own_run;
  const u64 shared_start = (u64)block * row_words + own_run;
#define HAS(bits, step) ((plan.bits >> (step)&1) != 0)
#define NEXT_STEP top_bit(to_do&(0 - to_do))
#define ROW_OF(step) ((GLOBAL const u32*)operands[step] + (HAS(is_shared, step) ? shared_start : own_start))

  const Row row = {field(prime),    kLeaf,           primes, plan.skipped_stages,       own_warp(),
                   roots[kForward], roots[kInverse], words,  words + PARTS_WORDS(kLeaf)};
  if (source != kLimbs && works_in_first_round(row))
    prefetch_line(ROW_OF(NEXT_STEP) + word_of(thread * kRadix, primes));
  gather_roots(row, source, tables, prime, block, twists + (row_index >> column_stages), column_stages);

  u32 held[2][WRAPPED(kLeaf)] = {{0}};
  // A sum is seldom used, and registers are few. An index that the compiler cannot see to be 0 makes it wait
  // in the cache instead.
  u32 sums[2][PAIR(kLeaf)];
  u32* sum = sums[HAS_WARPS && plan.step_count > kMaxRowSteps];
  while (to_do != 0) {
    const int step = NEXT_STEP;
    to_do &= to_do - 1;
    u32 x[kRadix];
    if (works_in_first_round(row) && source == kLimbs) {
      const u32 item = row_index << row.skipped;
      const u32 turn = plan.turns == 1 ? 0 : max(step - 1, 0);
      load_limbs(row, x, (GLOBAL const u64*)operands[step] + item * steps[step].stride, steps[step],
                 plan.items - item - (turn << row.skipped));
    } else if (works_in_first_round(row)) {
      GLOBAL const u32* points = ROW_OF(step) + word_of(thread, primes);
      UNROLL
      for (int i = 0; i < kRadix; ++i) x[i] = points[i * PART(kLeaf) * primes];
      if (to_do != 0) prefetch_line(ROW_OF(NEXT_STEP) + word_of(thread * kRadix, primes));
    }
    u32 pair[PAIR(kLeaf)];
    forward_row(row, x, pair);
    if (HAS(holds, step)) {
      const Twiddle w = row.roots[third_round(kLeaf, thread).node];
      wrap_leaf(row.f, kLeaf, pair, w, held[0]);
      wrap_leaf(row.f, kLeaf, pair + kLeaf, negated(row.f, w), held[1]);
    }
    if (!HAS(multiplies, step)) continue;
    multiply_leaf(row.f, kLeaf, held[0], pair);
    multiply_leaf(row.f, kLeaf, held[1], pair + kLeaf);
    if (HAS(adds, step)) {
      UNROLL
      for (int i = 0; i < PAIR(kLeaf); ++i) pair[i] = reduce(row.f, pair[i] + sum[i]);
    }
    if (HAS(ends, step)) {
      inverse_row(row, pair, results + steps[step].result + own_start);
    } else {
      UNROLL
      for (int i = 0; i < PAIR(kLeaf); ++i) sum[i] = pair[i];
    }
  }
#undef HAS
#undef NEXT_STEP
#undef ROW_OF
}

END_NAMESPACE
