// The warm-up problems on an OpenCL device. Every command leaves an event with its start and end on the
// device.
#include <algorithm>
#include <vector>

#include "kernels/baselines/kernels.hpp"
#include "platform/opencl/runtime.hpp"

namespace pidigits::baselines {
namespace {

using opencl::Buffer;
using opencl::Event;
using opencl::Grid;
using opencl::Kernel;
using opencl::Local;
using opencl::Queue;

constexpr u64 kMaxGroups = 1024;  // of a reduction
// A fraction of a second even on integrated graphics, and so within a display's watchdog.
constexpr u64 kItemsPerLaunch = u64{1} << 26;
constexpr u64 kTileColumns = 32;

constexpr const char* kArraySource =
#include "kernels/baselines/array.cl.inc"
    ;
constexpr const char* kReductionSource =
#include "kernels/baselines/formulas.h.inc"
#include "kernels/baselines/reduction.cl.inc"
    ;
constexpr const char* kHeatSource =
#include "kernels/baselines/formulas.h.inc"
#include "kernels/baselines/heat.cl.inc"
    ;

Grid covering(const Kernel& kernel, u64 work_items) {
  return {ceil_div(work_items, kernel.largest_group), kernel.largest_group};
}

Local tree_for(const Kernel& kernel) { return {kernel.largest_group * sizeof(double)}; }

}  // namespace

Seconds opencl_add(int index, std::span<float> array, float addend) {
  Queue& queue = Queue::of(index);
  const Kernel kernel = queue.kernel(kArraySource, "add_to_each");
  const Buffer on_device = queue.allocate(array.size_bytes());
  const Grid grid = covering(kernel, ceil_div(array.size(), 4));
  return {.upload = seconds_of(queue.upload(on_device, array.data(), array.size_bytes())),
          .kernel = seconds_of(queue.launch(kernel, grid, on_device, u64{array.size()}, addend)),
          .download = seconds_of(queue.download(array.data(), on_device, array.size_bytes()))};
}

Reduced opencl_reduce(int index, Reduction reduction, u64 size, u64 seed) {
  Queue& queue = Queue::of(index);
  queue.require_doubles();
  const Kernel over_items = queue.kernel(kReductionSource, "reduce_items");
  const Kernel over_parts = queue.kernel(kReductionSource, "reduce_parts");
  const u64 count = item_count(reduction, size);
  Grid grid = covering(over_items, count);
  grid.groups = std::min(grid.groups, kMaxGroups);
  const Buffer parts = queue.allocate(grid.groups * sizeof(double));
  const Buffer total = queue.allocate(sizeof(double));

  const cl_int which = reduction;
  const auto reduce_from = [&](u64 start) {
    return queue.launch(over_items, grid, which, start, std::min(start + kItemsPerLaunch, count), size, seed,
                        tree_for(over_items), parts);
  };
  const Event first = reduce_from(0);
  for (u64 start = kItemsPerLaunch; start < count; start += kItemsPerLaunch) reduce_from(start);
  const Event last = queue.launch(over_parts, covering(over_parts, 1), which, grid.groups, parts,
                                  tree_for(over_parts), total);
  Reduced reduced;
  reduced.seconds.kernel = seconds_between(first, last);
  reduced.seconds.download = seconds_of(queue.download(&reduced.value, total, sizeof(double)));
  return reduced;
}

Seconds opencl_relax(int index, Plate plate, const Settled& settled) {
  Queue& queue = Queue::of(index);
  queue.require_doubles();
  const Kernel step = queue.kernel(kHeatSource, "heat_step");
  const Kernel compare = queue.kernel(kHeatSource, "column_changes");
  const std::size_t bytes = plate.cells.size_bytes();
  const Buffer current = queue.allocate(bytes);
  const Buffer other = queue.allocate(bytes);
  const Buffer column_changes = queue.allocate(plate.side * sizeof(double));
  std::vector<double> changes(plate.side);

  const u64 columns = std::min(kTileColumns, step.largest_group);
  const u64 rows = step.largest_group / columns;
  const u64 tiles_across = ceil_div(plate.side, columns);
  const auto take_step = [&](const Buffer& from, const Buffer& to) {
    return queue.launch(step, {tiles_across * ceil_div(plate.side, rows), step.largest_group}, from, to,
                        plate.side, static_cast<u32>(columns), static_cast<u32>(tiles_across),
                        Local{(rows + 2) * (columns + 2) * sizeof(double)});
  };

  Seconds seconds;
  for (const Buffer* buffer : {&current, &other}) {
    seconds.upload += seconds_of(queue.upload(*buffer, plate.cells.data(), bytes));
  }
  Event first;
  Event last;
  do {
    for (int done = 0; done < kStepsPerRound; done += 2) {
      Event event = take_step(current, other);
      if (!first) first = std::move(event);
      take_step(other, current);
    }
    last = queue.launch(compare, covering(compare, plate.side), other, current, plate.side, column_changes);
    queue.download(changes.data(), column_changes, plate.side * sizeof(double));
  } while (!settled(*std::max_element(changes.begin(), changes.end())));
  seconds.kernel = seconds_between(first, last);
  seconds.download = seconds_of(queue.download(plate.cells.data(), current, bytes));
  return seconds;
}

}  // namespace pidigits::baselines
