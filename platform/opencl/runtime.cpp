#include "platform/opencl/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "platform/error.hpp"
#include "platform/profile.hpp"

namespace pidigits::opencl {
namespace {

constexpr std::size_t kLargestGroup = 256;

// Calls a function that returns a handle and reports through its last argument.
template <class Function, class... Arguments>
auto create(const char* doing, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  auto* handle = function(arguments..., &status);
  check(status, doing);
  return Owned<decltype(handle)>(handle);
}

// Calls a function that queues a command, and returns the command's event.
template <class Function, class... Arguments>
Event queued(const char* doing, Function function, Arguments... arguments) {
  cl_event event = nullptr;
  check(function(arguments..., 0, nullptr, &event), doing);
  return Event(event);
}

cl_ulong nanoseconds(const Event& event, cl_profiling_info moment) {
  cl_ulong time = 0;
  check(cl().GetEventProfilingInfo(event.get(), moment, sizeof time, &time, nullptr), "timing a command");
  return time;
}

// The device's clock is tied to the host's at the moment when the command was queued.
void record_opencl_launch(const char* name, const Event& event, double queued_at) {
  check(cl().RetainEvent(event.get()), "keeping an event");
  record_launch(name, [kept = std::make_shared<const Event>(event.get()), queued_at] {
    const double seconds = seconds_of(*kept);
    const cl_ulong waited =
        nanoseconds(*kept, CL_PROFILING_COMMAND_START) - nanoseconds(*kept, CL_PROFILING_COMMAND_QUEUED);
    const double start = queued_at + 1e-9 * static_cast<double>(waited);
    return LaunchTime{start, start + seconds};
  });
}

}  // namespace

double seconds_between(const Event& first, const Event& last) {
  cl_event awaited = last.get();
  check(cl().WaitForEvents(1, &awaited), "running kernels");
  return 1e-9 * static_cast<double>(nanoseconds(last, CL_PROFILING_COMMAND_END) -
                                    nanoseconds(first, CL_PROFILING_COMMAND_START));
}

Queue& Queue::of(int index) {
  static std::mutex in_use;
  static auto& queues = *new std::map<int, Queue*>;  // never freed: at exit, a driver may be gone before us
  const std::scoped_lock lock(in_use);
  Queue*& queue = queues[index];
  if (queue == nullptr) queue = new Queue(index);
  return *queue;
}

Queue::Queue(int index) : index_(index), device_(device_at(index)) {
  try {
    context_ = create("creating a context", cl().CreateContext, nullptr, 1, &device_, nullptr, nullptr);
    queue_ = create("creating a queue", cl().CreateCommandQueue, context_.get(), device_,
                    CL_QUEUE_PROFILING_ENABLE);
  } catch (const CheckError& error) {  // no result is in doubt yet
    throw DeviceError(fmt::format("opencl:{} cannot be opened ({})", index, error.what()));
  }
}

void Queue::require_doubles() const {
  if (device_property<cl_device_fp_config>(device_, CL_DEVICE_DOUBLE_FP_CONFIG) != 0) return;
  throw ResourceError(
      fmt::format("opencl:{} has no double precision: it runs only bbp and the array baseline", index_));
}

Owned<cl_program> Queue::compile(const std::string& source) const {
  const char* text = source.c_str();
  auto program = create("reading a program", cl().CreateProgramWithSource, context_.get(), 1, &text, nullptr);
  const cl_int status = cl().BuildProgram(program.get(), 1, &device_, "-cl-std=CL1.2", nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    const auto read_log = [&](std::size_t room, char* log, std::size_t* size) {
      check(cl().GetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, room, log, size),
            "reading the compiler's log");
    };
    std::size_t size = 0;
    read_log(0, nullptr, &size);
    std::string log(size, '\0');
    read_log(size, log.data(), nullptr);
    throw ResourceError(fmt::format("opencl:{} cannot compile the kernels:\n{}", index_, log.c_str()));
  }
  check(status, "compiling kernels");
  return program;
}

Kernel Queue::kernel(const std::string& source, const char* name) {
  const std::scoped_lock lock(programs_in_use_);
  Owned<cl_program>& program = programs_[source];
  if (!program) program = compile(source);
  auto handle = create("creating a kernel", cl().CreateKernel, program.get(), name);
  std::size_t limit = 0;
  check(cl().GetKernelWorkGroupInfo(handle.get(), device_, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                    nullptr),
        "asking about a kernel");
  return {name, std::move(handle), std::bit_floor(std::min(limit, kLargestGroup))};
}

Buffer Queue::allocate(std::size_t bytes) const {
  return create("allocating a buffer", cl().CreateBuffer, context_.get(), CL_MEM_READ_WRITE, bytes, nullptr);
}

Event Queue::upload(const Buffer& to, const void* from, std::size_t bytes) const {
  return queued("copying to the device", cl().EnqueueWriteBuffer, queue_.get(), to.get(), CL_TRUE, 0, bytes,
                from);
}

Event Queue::download(void* to, const Buffer& from, std::size_t bytes) const {
  return queued("copying from the device", cl().EnqueueReadBuffer, queue_.get(), from.get(), CL_TRUE, 0,
                bytes, to);
}

Event Queue::enqueue(const Kernel& kernel, Grid grid) const {
  const std::size_t local = grid.group_size;
  const std::size_t global = grid.groups * grid.group_size;
  const double queued_at = is_profiling() ? profile_clock_seconds() : 0;
  Event event = queued("launching a kernel", cl().EnqueueNDRangeKernel, queue_.get(), kernel.handle.get(), 1,
                       nullptr, &global, &local);
  if (is_profiling()) record_opencl_launch(kernel.name, event, queued_at);
  return event;
}

void Queue::pass_bytes(const Kernel& kernel, cl_uint position, std::size_t bytes, const void* value) {
  check(cl().SetKernelArg(kernel.handle.get(), position, bytes, value), "passing a kernel's argument");
}

void Queue::pass(const Kernel& kernel, cl_uint position, const Buffer& buffer) {
  cl_mem handle = buffer.get();
  pass_bytes(kernel, position, sizeof(cl_mem), &handle);
}

}  // namespace pidigits::opencl
