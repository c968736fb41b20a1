#include "platform/opencl/speed.hpp"

#include <algorithm>
#include <cstring>

namespace pidigits::opencl {
namespace {

// Each thread reads four words, multiplies them as a butterfly does, and writes them back.
constexpr const char* kProbe = R"(
kernel void probe(global uint4* words, uint rounds, uint factor) {
  uint4 x = words[get_global_id(0)];
  for (uint i = 0; i < rounds; ++i) x = x * factor - mul_hi(x, (uint4)(~factor)) * 0x7f000001U;
  words[get_global_id(0)] = x + 1;
})";

constexpr u64 kThreadBytes = 16;
constexpr u32 kManyRounds = 1024;

// What a thread adds to the probe's time on an H100, with no round and with many.
constexpr double kH100MemorySeconds = 12e-12;
constexpr double kH100ArithmeticSeconds = 1000e-12;

// The time for one unit of a command's size, which grows until the command is long enough to be timed.
// start(size, event) queues it.
template <class Start>
double seconds_per_unit(u64 max_size, const Start& start) {
  constexpr double kLongEnoughSeconds = 0.01;
  const auto seconds_of = [&](u64 size) {
    cl_event event = nullptr;
    check(start(size, &event), "timing the device");
    const Owned<cl_event> owned(event);
    return seconds_between(event, event);
  };
  // A command's first run also pays for memory that it has not met before.
  const auto best_of_two = [&](u64 size) { return std::min(seconds_of(size), seconds_of(size)); };
  for (u64 size = 1 << 12;; size *= 2) {
    const double seconds = best_of_two(size);
    if (seconds > kLongEnoughSeconds || 2 * size > max_size) return seconds / static_cast<double>(size);
  }
}

// The transform's kernels wait for memory about as long as for arithmetic.
Speed measure(Context& context) {
  const u64 bytes =
      std::min<u64>(256 << 20, device_property<cl_ulong>(context.device(), CL_DEVICE_GLOBAL_MEM_SIZE) / 16);
  const auto queue = context.make_command_queue();
  const auto kernel = create("creating a kernel", cl().CreateKernel, context.program(kProbe, ""), "probe");
  const auto buffer =
      create("allocating a buffer", cl().CreateBuffer, context.handle(), CL_MEM_READ_WRITE, bytes, nullptr);
  const auto thread_seconds = [&](u32 rounds) {
    cl_mem words = buffer.get();
    const u32 factor = 12345;
    check(cl().SetKernelArg(kernel.get(), 0, sizeof(cl_mem), &words), "passing an argument");
    check(cl().SetKernelArg(kernel.get(), 1, sizeof rounds, &rounds), "passing an argument");
    check(cl().SetKernelArg(kernel.get(), 2, sizeof factor, &factor), "passing an argument");
    return seconds_per_unit(bytes / kThreadBytes, [&](std::size_t threads, cl_event* event) {
      const std::size_t block = 64;
      return cl().EnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &threads, &block, 0, nullptr,
                                       event);
    });
  };
  const double slowness =
      (thread_seconds(0) / kH100MemorySeconds + thread_seconds(kManyRounds) / kH100ArithmeticSeconds) / 2;

  // A buffer that the driver allocates on the host is pinned, as the host's tier will be.
  const u64 bus_bytes = bytes / 16;
  const auto pinned = create("allocating a buffer", cl().CreateBuffer, context.handle(),
                             CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bus_bytes, nullptr);
  cl_int status = CL_SUCCESS;
  void* on_host = cl().EnqueueMapBuffer(queue.get(), pinned.get(), CL_TRUE, CL_MAP_WRITE, 0, bus_bytes, 0,
                                        nullptr, nullptr, &status);
  check(status, "mapping a buffer");
  const double bus_byte_seconds = seconds_per_unit(bus_bytes, [&](std::size_t size, cl_event* event) {
    return cl().EnqueueReadBuffer(queue.get(), buffer.get(), CL_TRUE, 0, size, on_host, 0, nullptr, event);
  });
  check(cl().EnqueueUnmapMemObject(queue.get(), pinned.get(), on_host, 0, nullptr, nullptr),
        "unmapping a buffer");
  check(finish(queue.get()), "unmapping a buffer");

  // The bounds are for drivers whose clock stands still or runs wild.
  return {std::clamp(slowness, 0.25, 1e5), std::clamp(bus_byte_seconds, 1e-12, 1e-8)};
}

}  // namespace

Speed speed_of(Context& context) {
  Speed speed{};
  if (const auto known = context.cache().load(kProbe); known && known->size() == sizeof speed) {
    std::memcpy(&speed, known->data(), sizeof speed);
  } else {
    speed = measure(context);
    context.cache().store(kProbe, {reinterpret_cast<const char*>(&speed), sizeof speed});
  }
  return speed;
}

bool has_known_speed(cl_device_id device) { return Cache(device).load(kProbe).has_value(); }

}  // namespace pidigits::opencl
