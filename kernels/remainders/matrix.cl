// Evaluation and interpolation: a thread takes a few places of every block through a matrix. Its inputs wait
// in shared memory, since their number is not known to the compiler.
#include "kernels/remainders/matrix.h"
#include "kernels/runtime/nvidia.h"

NAMESPACE(pidigits::ntt)

CONSTANT(int, kPlaces, MATRIX_PLACES(HAS_WARPS));

typedef struct ALIGNED(4 * kPlaces) {
  u32 at[kPlaces];
} Inputs;

// A thread's places lie a warp apart.
DEVICE u64 first_place(u32 first_block) {
  return thread_index(first_block) / kWarp * (kWarp * kPlaces) + own_lane();
}

// `inputs` and `out` begin at the thread's own.
DEVICE void apply_matrix(MatrixPlan plan, GLOBAL const Band* bands, LOCAL const Inputs* inputs,
                         GLOBAL u32* out, bool reduces) {
  const Field f = field(plan.prime);
  for (int first_row = 0; first_row < plan.rows; first_row += kBandRows) {
    u64 sums[kBandRows][kPlaces] = {{0}};
    for (int block = 0; block < plan.columns; ++block) {
      const Inputs x = inputs[block * block_size()];
      const Band band = *bands++;
      UNROLL
      for (int row = 0; row < kBandRows; ++row) {
        UNROLL
        for (int i = 0; i < kPlaces; ++i)
          sums[row][i] = add_weighted(f, sums[row][i], x.at[i], band.weights[row]);
      }
    }
    UNROLL
    for (int row = 0; row < kBandRows; ++row) {
      if (first_row + row == plan.rows) break;
      UNROLL
      for (int i = 0; i < kPlaces; ++i) {
        const u32 value = divide_by_r(f, sums[row][i]);
        out[(first_row + row) * plan.out_pitch + i * kWarp] = reduces ? reduce(f, value) : value;
      }
    }
  }
}

KERNEL_OF_ANY_BLOCK evaluate(const u32 first_block, const MatrixPlan plan, POINTER(const Band, bands),
                             POINTER(u32, out), SHARED_ARRAY(Inputs, inputs), LIMBS(x), const int bits,
                             const i64 first) {
  LOCATE(bands);
  LOCATE(out);
  LOCATE_SHARED_ARRAY(inputs);
  LOCATE_LIMBS(x);
  const u64 place = first_place(first_block);
  inputs += thread_in_block();
  UNROLL_TWICE
  for (int block = 0; block < plan.columns; ++block) {
    const i64 index = first + (i64)(block * plan.in_pitch + place);
    Inputs own;
    UNROLL
    for (int i = 0; i < kPlaces; ++i)
      own.at[i] = from_limb(field(plan.prime), coefficient_of(x, bits, index + i * (int)kWarp));
    inputs[block * block_size()] = own;
  }
  apply_matrix(plan, bands, inputs, out + place, false);
}

KERNEL_OF_ANY_BLOCK interpolate(const u32 first_block, const MatrixPlan plan, POINTER(const Band, bands),
                                POINTER(u32, out), SHARED_ARRAY(Inputs, inputs), POINTER(const u32, in)) {
  LOCATE(bands);
  LOCATE(out);
  LOCATE_SHARED_ARRAY(inputs);
  LOCATE(in);
  const u64 place = first_place(first_block);
  inputs += thread_in_block();
  UNROLL_TWICE
  for (int block = 0; block < plan.columns; ++block) {
    Inputs own;
    UNROLL
    for (int i = 0; i < kPlaces; ++i) own.at[i] = in[block * plan.in_pitch + place + i * kWarp];
    inputs[block * block_size()] = own;
  }
  apply_matrix(plan, bands, inputs, out + place, true);
}

END_NAMESPACE
