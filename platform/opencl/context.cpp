#include "platform/opencl/context.hpp"

#include <fmt/format.h>

#include "platform/error.hpp"
#include "platform/opencl/speed.hpp"

namespace pidigits::opencl {
namespace {

// What every kernel counts on. The embedded profile may lack 64-bit integers.
void require_features(int index, cl_device_id device) {
  const auto require = [&](bool present, std::string_view feature) {
    if (!present) throw DeviceError(fmt::format("opencl:{} cannot be used: it lacks {}", index, feature));
  };
  const std::string version = device_text(device, CL_DEVICE_VERSION);
  require(!version.starts_with("OpenCL 1.0") && !version.starts_with("OpenCL 1.1"), "OpenCL 1.2");
  require(device_text(device, CL_DEVICE_PROFILE) == "FULL_PROFILE" || has_extension(device, "cles_khr_int64"),
          "64-bit integers");
  require(device_property<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_TRUE, "little-endian memory");
  require(device_property<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 256, "work-groups of 256");
  require(device_property<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE) >= 32 << 10, "32 KiB of local memory");
}

// Empty where the driver gives none.
std::string binary_of(cl_program program) {
  constexpr const char* kDoing = "reading a compiled program";
  std::size_t size = 0;
  check(cl().GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr), kDoing);
  std::string binary(size, '\0');
  char* room = binary.data();
  if (size != 0)
    check(cl().GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof room, &room, nullptr), kDoing);
  return binary;
}

cl_ulong nanoseconds(cl_event event, cl_profiling_info moment) {
  cl_ulong time = 0;
  check(cl().GetEventProfilingInfo(event, moment, sizeof time, &time, nullptr), "timing a command");
  return time;
}

double seconds_from(cl_ulong start, cl_ulong end) {
  return 1e-9 * static_cast<double>(static_cast<i64>(end - start));
}

}  // namespace

Context& Context::of(int index) {
  static std::mutex in_use;
  static auto& contexts =
      *new std::map<int, Context*>;  // never freed: at exit, a driver may be gone before us
  if (is_lost_by_fork()) throw_lost_by_fork();
  const std::scoped_lock lock(in_use);
  Context*& context = contexts[index];
  if (context == nullptr) context = new Context(index);
  return *context;
}

Context::Context(int index) : index_(index), device_(device_at(index)), cache_(device_) {
  require_features(index, device_);
  try {
    context_ = create("creating a context", cl().CreateContext, nullptr, 1, &device_, nullptr, nullptr);
    speed_ = speed_of(*this);
  } catch (const CheckError& error) {  // no result is in doubt yet
    throw DeviceError(fmt::format("opencl:{} cannot be opened ({})", index, error.what()));
  }
}

Owned<cl_command_queue> Context::make_command_queue() const {
  return create("creating a queue", cl().CreateCommandQueue, handle(), device_, CL_QUEUE_PROFILING_ENABLE);
}

cl_program Context::program(const std::string& source, const std::string& options) {
  const std::string key = options + '\n' + source;
  const std::scoped_lock lock(programs_in_use_);
  Owned<cl_program>& program = programs_[key];
  if (const auto binary = program ? std::nullopt : cache_.load(key)) program = load(*binary, options);
  if (!program) {
    program = compile(source, options);
    if (const std::string binary = binary_of(program.get()); !binary.empty()) cache_.store(key, binary);
  }
  return program.get();
}

// None where the driver no longer takes the binary.
Owned<cl_program> Context::load(const std::string& binary, const std::string& options) const {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  cl_int status = CL_SUCCESS;
  Owned<cl_program> program(
      cl().CreateProgramWithBinary(handle(), 1, &device_, &size, &bytes, nullptr, &status));
  if (status == CL_SUCCESS)
    status = cl().BuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) program.reset();
  return program;
}

Owned<cl_program> Context::compile(const std::string& source, const std::string& options) const {
  const char* text = source.c_str();
  auto program = create("reading a program", cl().CreateProgramWithSource, handle(), 1, &text, nullptr);
  const cl_int status = cl().BuildProgram(program.get(), 1, &device_, options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return program;
  const std::string log =
      asked_text("reading the compiler's log", [&](auto room, char* letters, std::size_t* size) {
        return cl().GetProgramBuildInfo(program.get(), device_, CL_PROGRAM_BUILD_LOG, room, letters, size);
      });
  throw ResourceError(fmt::format("opencl:{} cannot compile a kernel (error {}):\n{}", index_, status, log));
}

double seconds_between(cl_event first, cl_event last) {
  check(cl().WaitForEvents(1, &last), "running kernels");
  return seconds_from(nanoseconds(first, CL_PROFILING_COMMAND_START),
                      nanoseconds(last, CL_PROFILING_COMMAND_END));
}

double seconds_in_queue(cl_event event) {
  return seconds_from(nanoseconds(event, CL_PROFILING_COMMAND_QUEUED),
                      nanoseconds(event, CL_PROFILING_COMMAND_START));
}

}  // namespace pidigits::opencl
