// Long division by one limb d hands a remainder from each limb to the next. Remainders are linear,
//   (x B^n + y) mod d = ((x mod d) (B^n mod d) + y mod d) mod d,
// so each run of 16 limbs can be reduced by itself. Those remainders are the digits of a shorter number in
// base B^16, which is treated in the same way. On the way back, each of its digits is replaced by the
// remainder that enters its run, and so all runs are divided side by side. That is about two steps for each
// limb.
#include "kernels/limbs/divisor.h"
#include "kernels/limbs/view.h"

NAMESPACE(pidigits)

// `base` is that of x's digits modulo d, unless they are limbs.
DEVICE LimbQuotient bring_down(u64 rest, u64 digit, LimbDivisor divisor, u64 base, int are_limbs) {
  return divide_wide(are_limbs ? from_halves(rest, digit) : multiply_add(rest, base, digit, 0), divisor);
}

KERNEL(kBlock)
run_remainders(const u32 first_block, LIMBS(x), const LimbDivisor divisor, const u64 base,
               const int are_limbs, POINTER(u64, runs)) {
  LOCATE_LIMBS(x);
  LOCATE(runs);
  const u64 run = thread_index(first_block), start = run * kDivisionRunLimbs;
  if (start >= x.size) return;
  u64 rest = 0;
  for (u64 place = min(start + kDivisionRunLimbs, x.size); place-- > start;)
    rest = bring_down(rest, x.data[place], divisor, base, are_limbs).remainder;
  runs[run] = rest;
}

// `out` gets the quotient's limbs, or else the remainder that enters each digit. It may be x.
KERNEL(kBlock)
run_quotients(const u32 first_block, LIMBS(x), const LimbDivisor divisor, const u64 base, const int are_limbs,
              POINTER(const u64, entering), POINTER(u64, out), POINTER(u64, last_remainder)) {
  LOCATE_LIMBS(x);
  LOCATE(entering);
  LOCATE(out);
  LOCATE(last_remainder);
  const u64 run = thread_index(first_block), start = run * kDivisionRunLimbs;
  if (start >= x.size) return;
  u64 rest = x.size > kDivisionRunLimbs ? entering[run] : 0;
  for (u64 place = min(start + kDivisionRunLimbs, x.size); place-- > start;) {
    const LimbQuotient next = bring_down(rest, x.data[place], divisor, base, are_limbs);
    out[place] = are_limbs ? next.quotient : rest;
    rest = next.remainder;
  }
  if (run == 0) *last_remainder = rest;
}

END_NAMESPACE
