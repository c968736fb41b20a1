// What the host tells rows.cl about a group of products.
#pragma once

#include "kernels/runtime/dialect.h"

NAMESPACE(pidigits::ntt)

CONSTANT(int, kMaxRowSteps, 12);

// What a Step of ../limbs/steps.hpp needs beside its operand's address.
typedef struct {
  i64 result;  // where its spectrum begins among the results
  i64 stride;  // of an operand that is a batch of numbers, not a spectrum
  u64 size;    // likewise
} RowStep;

typedef struct {
  u64 left_out;     // of a truncated transform: 16 bits for each of the last four eighths, and a bit for each
                    // step
  u32 items, rows;  // of the batch
  u32 turns;        // the items that one block of threads takes
  int column_stages;
  int skipped_stages;
  int twisted_prime;
  int step_count;
  // A bit for each step.
  u32 is_shared;  // its operand is one item, which serves the whole batch
  u32 holds, multiplies;
  u32 adds;  // the product of a step before
  u32 ends;  // a sum, which is transformed back
  RowStep steps[kMaxRowSteps];
} RowPlan;

typedef enum {
  kSpectra,
  kLimbs,           // short transforms, which have no pass over columns
  kTwistedSpectra,  // of one prime alone, with a twist for each item
} RowSource;

END_NAMESPACE
