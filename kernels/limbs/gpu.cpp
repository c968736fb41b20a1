#include "kernels/limbs/gpu.hpp"

#include "kernels/limbs/byte_matrices.h"
#include "kernels/runtime/launch.hpp"

namespace pidigits {
namespace {

// The scan of the carries keeps a byte for each segment, and for each of at most so many stretches of them.
constexpr u64 kMaxCarryStretches = 4096;

}  // namespace

u64 carry_scratch(const Limbs& out) {
  const u64 segments = out.count * (out.size / kGroupLimbs + 2);
  return round_up(2 * segments + (segments + kMaxCarryStretches) / sizeof(u64) + 1, kGroupLimbs);
}

u64 carries_scratch(std::span<const Product> products) {
  u64 size = 0;
  for (const Product& product : products) size += carry_scratch(product.out);
  return size;
}

Window window_of(const Limbs& out, u64 first, u64* scratch, u32 segment_limbs) {
  const u64 skipped = first % segment_limbs;
  return {out,
          reinterpret_cast<u128*>(scratch),
          {first, segment_limbs, static_cast<u32>(first / segment_limbs), static_cast<u32>(skipped),
           static_cast<u32>(ceil_div(skipped + out.size, segment_limbs))}};
}

namespace gpu {
namespace {

// One level of limb_division.cl, and those above it.
void divide_runs(Queue& queue, const Limbs& x, const LimbDivision& division, u64 base, u64* scratch) {
  constexpr const char* kFile = "kernels/limbs/limb_division.cl";
  const LimbDivisor divisor = limb_divisor(division.divisor);
  const int are_limbs = x == division.x;
  const Limbs runs{scratch, ceil_div(x.size, kDivisionRunLimbs)};
  const Grid grid = threads(runs.size, 300);
  if (runs.size > 1) {
    launch(queue, {"run_remainders", kFile}, grid, x, divisor, base, are_limbs, runs.data);
    u64 power = base;
    for (u64 i = 1; i < kDivisionRunLimbs; ++i) power = divide_wide(u128{power} * base, divisor).remainder;
    divide_runs(queue, runs, division, power, scratch + runs.size);
  }
  launch(queue, {"run_quotients", kFile}, grid, x, divisor, base, are_limbs, runs.data,
         are_limbs != 0 ? division.quotient.data : x.data, division.remainder.data);
}

// The results of all blocks of a kernel of reductions.cl.
template <class... More>
std::vector<u64> reduce(Queue& queue, const char* name, const Limbs& x, u64* results, u64 results_of_block,
                        More... more) {
  const u64 blocks = std::clamp<u64>(ceil_div(x.size, kBlock), 1, kReductionBlocks);
  const u64 all_threads = blocks * kBlock;
  launch(queue, {name, "kernels/limbs/reductions.cl"},
         threads(all_threads, 20 * static_cast<double>(ceil_div(x.size, all_threads))), x, all_threads,
         results, more...);
  return download(queue, results, blocks * results_of_block);
}

// The scan of carries.cl, within stretches of segments or across them.
void scan_carries(Queue& queue, const Window& window, bool across) {
  const auto segments = static_cast<u32>(window.out.count * window.span.segments);
  const auto length = static_cast<u32>(round_up(ceil_div(segments, kMaxCarryStretches), kBlock));
  u8* incoming = reinterpret_cast<u8*>(window.overflows + segments);
  u8* wholes = incoming + segments;
  // At worst a carry runs through every limb.
  const Grid grid{ceil_div(segments, length), kBlock, 10.0 * window.span.segment_limbs * length / kBlock};
  // Stretches that hold whole items have nothing to pass on.
  if (window.span.segments == 1 || (across && (grid.blocks == 1 || length % window.span.segments == 0)))
    return;
  launch(queue, {across ? "add_carries" : "add_overflows", "kernels/limbs/carries.cl"}, grid, window,
         segments, length, incoming, wholes);
}

// But for the carries between segments.
Window launch_schoolbook(Queue& queue, Product product, u64* scratch) {
  for (auto& [x, y] : product.terms) {
    if (y.size < x.size) std::swap(x, y);
  }
  const auto& [first, second] = product.terms;
  const Window window = window_of(product.out, product.first, scratch, kLongSegmentLimbs);
  const double limb_picoseconds =
      10 + static_cast<double>(first.x.size + second.x.size) * (queue.has_warps() ? 0.4 : 1);
  launch(queue, {"schoolbook", "kernels/limbs/schoolbook.cl", {}, schoolbook::kRegisters},
         segment_grid(window, limb_picoseconds, schoolbook::kBlockWarps * schoolbook::kLanes), window,
         first.x, first.y, second.x, second.y);
  return window;
}

}  // namespace

Grid segment_grid(const Window& window, double limb_picoseconds, u32 block_size) {
  return {ceil_div(window.out.count * window.span.segments * kGroupLimbs, block_size), block_size,
          kLongSegmentGroups * limb_picoseconds};
}

void settle_carries(Queue& queue, std::span<const Window> windows) {
  queue.overlap(windows.size(), [&](std::size_t i) { scan_carries(queue, windows[i], false); });
  for (const Window& window : windows) scan_carries(queue, window, true);
}

void combine(Queue& queue, const Combination& sum, u64* scratch) {
  const auto& [out, a, b, constant] = sum;
  const Window window = window_of(out, 0, scratch, kLongSegmentLimbs);
  launch(queue, {"combine", "kernels/limbs/arithmetic.cl"}, segment_grid(window, 10), window, a.x, a.factor,
         a.shift, b.x, b.factor, b.shift, constant);
  if (!sum.only_moves()) settle_carries(queue, window);
}

void combine_bits(Queue& queue, const BitOperation& operation) {
  const auto& [out, x, y, kind] = operation;
  launch(queue, {"combine_bits", "kernels/limbs/arithmetic.cl"}, threads(out.size, 10), out, x, y,
         kind == BitOperation::Kind::one ? u64{0} : ~u64{0},
         kind == BitOperation::Kind::both ? u64{0} : ~u64{0});
}

void divide_by_limb(Queue& queue, const LimbDivision& division, u64* scratch) {
  const auto base = static_cast<u64>((u128{1} << kLimbBits) % division.divisor);
  divide_runs(queue, division.x, division, base, scratch);
}

void multiply_by_schoolbook(Queue& queue, std::span<const Product> products, u64* scratch) {
  std::vector<Window> windows;
  queue.overlap(products.size(), [&](std::size_t i) {
    windows.push_back(launch_schoolbook(queue, products[i], scratch + carries_scratch(products.first(i))));
  });
  settle_carries(queue, windows);
}

void write_digits(Queue& queue, const Limbs& text, const Limbs& fractions, int base) {
  launch(queue, {"write_digits", "kernels/limbs/digit_leaves.cl", {{{"kBase", base}}}},
         threads(text.count, 2500), text, fractions);
}

u64 bit_length(Queue& queue, const Limbs& x, u64* results) {
  return std::ranges::max(reduce(queue, "bit_length", x, results, 1));
}

Residue residue(Queue& queue, const Limbs& x, u64* results) {
  Residue sum(0);
  for (const u64 part : reduce(queue, "residue", x, results, 1)) sum = sum + Residue(part);
  return sum;
}

DigitTally tally(Queue& queue, const Limbs& text, int base, u64* results) {
  const std::vector<u64> parts = reduce(queue, "tally", text, results, kTallyResults, base);
  DigitTally total;
  for (std::size_t first = 0; first < parts.size(); first += kTallyResults) {
    for (std::size_t digit = 0; digit < total.counts.size(); ++digit)
      total.counts[digit] += parts[first + digit];
    total.hash = total.hash + Residue(parts[first + total.counts.size()]);
  }
  return total;
}

}  // namespace gpu
}  // namespace pidigits
