// What the host tells rows.cl about a group of products.
#pragma once

#include "kernels/runtime/dialect.h"

NAMESPACE(pidigits::ntt)

CONSTANT(int, kMaxRowSteps, 12);

// A Step of ../limbs/steps.hpp. Its operand is a spectrum, or the limbs of a batch.
typedef struct {
  i64 pitch;      // from one prime of the spectrum to the next, or from one item of the batch
  i64 result;     // where its spectrum begins among the results, or -1
  u32 size;       // of an item's limbs
  int is_shared;  // the spectrum is of one item, which serves the whole batch
  int hold, multiply;
} RowStep;

typedef struct {
  u64 result_pitch;
  u32 items, rows;  // of the batch
  u32 turns;        // the items that one block of threads takes
  int column_stages;
  int skipped_stages;
  int twisted_prime;  // where each item has a twist, the one prime that the spectra hold; else -1
  int step_count;
  RowStep steps[kMaxRowSteps];
} RowPlan;

END_NAMESPACE
