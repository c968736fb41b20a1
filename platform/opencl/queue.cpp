#include "platform/opencl/queue.hpp"

#include <fmt/format.h>

#include <set>
#include <tuple>

#include "platform/opencl/buffers.hpp"
#include "platform/opencl/devices.hpp"
#include "platform/profile.hpp"

namespace pidigits::opencl {
namespace {

using SharedEvent = std::shared_ptr<std::remove_pointer_t<cl_event>>;

// A driver may copy with a kernel of its own, which a display's watchdog counts as a launch.
constexpr u64 kMaxCopyBytes = 256 << 20;

int value_of(const gpu::Kernel::Definition& definition) { return definition.is_hint ? 0 : definition.value; }

// What kernels/runtime/opencl.h reads, and the kernel's own definitions.
std::string build_options(const DeviceInfo& device, const gpu::Kernel& kernel) {
  std::string options = fmt::format("-cl-std=CL1.2 -w -DNVIDIA_CAPABILITY={} -DIS_PROCESSOR={:d}",
                                    device.capability, device.is_processor);
  if (device.capability != 0 && kernel.max_registers != 0)
    options += fmt::format(" -cl-nv-maxrregcount={}", kernel.max_registers);
  for (const auto& definition : kernel.definitions) {
    if (definition.name != nullptr) options += fmt::format(" -D{}={}", definition.name, value_of(definition));
  }
  return options;
}

class OpenClQueue final : public gpu::Queue {
 public:
  OpenClQueue(Context& context, std::string (*source_of)(std::string_view file))
      : Queue(context.speed().slowness), context_(context), source_of_(source_of) {}

  bool has_warps() const override { return device_.capability != 0; }

  void* allocate(u64 bytes, Lifetime lifetime) override { return buffers_.allocate(bytes, lifetime); }
  void release(void* address, Lifetime lifetime) noexcept override { buffers_.release(address, lifetime); }

  void copy(void* to, const void* from, u64 bytes) override {
    const Buffers::Place target = buffers_.use(to), source = buffers_.use(from);
    for (u64 done = 0; done < bytes && to != from; done += kMaxCopyBytes) {
      enqueue("copy", "copying a number", cl().EnqueueCopyBuffer, source.buffer, target.buffer,
              source.offset + done, target.offset + done, std::min(kMaxCopyBytes, bytes - done));
    }
  }

  void start_download(void* to, const void* from, u64 bytes) override {
    if (bytes == 0) return;
    const auto [buffer, offset] = buffers_.use(from);
    enqueue(nullptr, "copying from the device", cl().EnqueueReadBuffer, buffer, CL_FALSE, offset, bytes, to);
  }

  void upload(void* to, const void* from, u64 bytes) override {
    if (bytes == 0) return;
    const auto [buffer, offset] = buffers_.use(to);
    enqueue(nullptr, "copying to the device", cl().EnqueueWriteBuffer, buffer, CL_FALSE, offset, bytes, from);
    synchronize();
  }

  void synchronize() override {
    check(finish(queue_.get()), "running kernels");
    buffers_.map_shared();
  }

  // Each command leaves an event with its start and end on the device.
  double timed(const std::function<void()>& work) override {
    timing_.emplace();
    work();
    const Timing timing = *std::exchange(timing_, std::nullopt);
    return timing.first ? seconds_between(timing.first.get(), timing.last.get()) : 0;
  }

 private:
  struct Timing {
    SharedEvent first, last;
  };

  MappedMemory allocate_on_host(u64 bytes, MappedMemory::Use use) override {
    return buffers_.allocate_on_host(bytes, use);
  }

  // Queues a command, and sends it on its way. One with a name appears in a profile.
  template <class Function, class... Arguments>
  void enqueue(const char* name, const char* doing, Function function, Arguments... arguments) {
    const bool profiles = name != nullptr && is_profiling();
    const double queued_at = profiles ? profile_clock_seconds() : 0;
    cl_event handle = nullptr;
    check(function(queue_.get(), arguments..., 0, nullptr, profiles || timing_ ? &handle : nullptr), doing);
    const SharedEvent event = Owned<cl_event>(handle);
    check(cl().Flush(queue_.get()), doing);
    if (timing_) timing_ = {timing_->first ? timing_->first : event, event};
    if (!profiles) return;
    // The device's clock is tied to the host's at the moment when the command was queued.
    record_launch(name, [event, queued_at] {
      const double seconds = seconds_between(event.get(), event.get());
      const double start = queued_at + seconds_in_queue(event.get());
      return LaunchTime{start, start + seconds};
    });
  }

  cl_kernel handle_of(const gpu::Kernel& kernel) {
    Owned<cl_kernel>& handle =
        kernels_[{kernel.name, value_of(kernel.definitions[0]), value_of(kernel.definitions[1])}];
    if (!handle) {
      cl_program program = context_.program(source_of_(kernel.file), build_options(device_, kernel));
      handle = create("creating a kernel", cl().CreateKernel, program, kernel.name);
    }
    return handle.get();
  }

  // A job passes the same table again and again, so the last one stays on the device.
  cl_mem table_with(std::string_view bytes) {
    if (bytes != table_bytes_) {
      table_ = create("passing a table", cl().CreateBuffer, context_.handle(),
                      CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(), const_cast<char*>(bytes.data()));
      table_bytes_ = bytes;
    }
    return table_.get();
  }

  void launch_blocks(const gpu::Kernel& kernel, u32 first_block, const gpu::Grid& grid,
                     std::span<const gpu::Argument> arguments) override {
    using Kind = gpu::Argument::Kind;
    cl_kernel handle = handle_of(kernel);
    cl_uint position = 0;
    const auto pass = [&](const void* value, std::size_t bytes) {
      if (const cl_int status = cl().SetKernelArg(handle, position++, bytes, value); status != CL_SUCCESS)
        check(status, fmt::format("passing argument {} of {}", position, kernel.name).c_str());
    };
    // Not every driver takes a null buffer, so another stands in where an address leads nowhere.
    const auto pass_address = [&](const void* address) {
      auto [buffer, offset] = buffers_.use(address);
      if (buffer == nullptr) buffer = stand_in_.get();
      pass(&buffer, sizeof(cl_mem));
      pass(&offset, sizeof offset);
    };
    pass(&first_block, sizeof first_block);
    for (const auto& [kind, data, bytes] : arguments) {
      if (kind == Kind::address) {
        pass_address(data);
      } else if (kind == Kind::address_list) {
        std::for_each_n(static_cast<const void* const*>(data), gpu::kListedAddresses, pass_address);
      } else if (kind == Kind::table) {
        cl_mem table = table_with({static_cast<const char*>(data), bytes});
        pass(&table, sizeof(cl_mem));
      } else {
        pass(data, bytes);
      }
    }
    const std::size_t block_size = grid.block_size, threads = grid.blocks * block_size;
    enqueue(kernel.name, "launching a kernel", cl().EnqueueNDRangeKernel, handle, 1, nullptr, &threads,
            &block_size);
  }

  Context& context_;
  std::string (*source_of_)(std::string_view file);
  DeviceInfo device_ = describe_device(context_.index());
  Owned<cl_command_queue> queue_ = context_.make_command_queue();
  Owned<cl_mem> stand_in_ =
      create("allocating a buffer", cl().CreateBuffer, context_.handle(), CL_MEM_READ_WRITE, 256, nullptr);
  Owned<cl_mem> table_;
  std::string table_bytes_;
  std::map<std::tuple<std::string_view, int, int>, Owned<cl_kernel>> kernels_;
  std::optional<Timing> timing_;
  Buffers buffers_{context_, queue_.get()};
};

}  // namespace

std::unique_ptr<gpu::Queue> make_queue(int index, std::string (*source_of)(std::string_view file)) {
  return std::make_unique<OpenClQueue>(Context::of(index), source_of);
}

void test_once(int index, const std::string& key, const std::function<void()>& test) {
  // A test makes queues of its own, and so comes back here.
  static std::recursive_mutex testing;
  static auto& begun = *new std::set<std::pair<int, std::string>>;
  const Context& context = Context::of(index);
  const std::string whole_key = fmt::format("{} with capability {}", key, describe_device(index).capability);
  const std::scoped_lock lock(testing);
  if (!begun.emplace(index, whole_key).second || context.cache().load(whole_key)) return;
  try {
    test();
  } catch (...) {
    begun.erase({index, whole_key});
    throw;
  }
  context.cache().store(whole_key, "passed");
}

}  // namespace pidigits::opencl
