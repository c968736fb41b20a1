// The end of a product whose transforms the rows have finished: the CRT, and the carries within segments.
#include "kernels/limbs/segment.h"
#include "kernels/ntt/crt.h"
#include "kernels/ntt/layout.h"

NAMESPACE(pidigits::ntt)

KERNEL(kBlock)
crt(const u32 first_block, WINDOW(window), POINTER(const u32, spectra), const u64 item_points,
    const Crt weights) {
  SHARED CarryExchange exchange;
  LOCATE_WINDOW(window);
  LOCATE(spectra);
  const SegmentWriter writer = long_segment_writer(window, warp_index(first_block));
  GLOBAL const u32* points = spectra + (writer.item * item_points + writer.origin) * kPrimes;
  Column columns[kLongSegmentGroups];
  UNROLL
  for (int group = 0; group < kLongSegmentGroups; ++group) {
    columns[group] = zero_column();
    if (!wants(writer, lane_place(group))) continue;
    u32 residues[kPrimes];
    UNROLL
    for (int prime = 0; prime < kPrimes; ++prime)
      residues[prime] = points[(group * kPrimes + prime) * kRunPoints + own_lane()];
    columns[group] = column_from_residues(weights, residues);
  }
  store_long_segment(writer, columns, &exchange);
}

END_NAMESPACE
