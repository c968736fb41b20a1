#include "platform/cuda/cufft.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <mutex>

#include "platform/error.hpp"

namespace pidigits::cuda {
namespace {

struct Library {
  void* handle = open();

  decltype(&cufftCreate) create = find<decltype(create)>("cufftCreate");
  decltype(&cufftDestroy) destroy = find<decltype(destroy)>("cufftDestroy");
  decltype(&cufftSetAutoAllocation) set_allocation = find<decltype(set_allocation)>("cufftSetAutoAllocation");
  decltype(&cufftMakePlanMany64) make_plan = find<decltype(make_plan)>("cufftMakePlanMany64");
  decltype(&cufftGetSizeMany64) get_size = find<decltype(get_size)>("cufftGetSizeMany64");
  decltype(&cufftSetStream) set_stream = find<decltype(set_stream)>("cufftSetStream");
  decltype(&cufftSetWorkArea) set_work_area = find<decltype(set_work_area)>("cufftSetWorkArea");
  decltype(&cufftExecZ2Z) execute = find<decltype(execute)>("cufftExecZ2Z");

  static void* open() {
    void* library = dlopen(fmt::format("libcufft.so.{}", CUFFT_VER_MAJOR).c_str(), RTLD_LAZY);
    if (library == nullptr) throw ResourceError(fmt::format("cuFFT cannot be opened: {}", dlerror()));
    return library;
  }

  template <class Function>
  Function find(const char* name) const {
    void* symbol = dlsym(handle, name);
    if (symbol == nullptr) throw ResourceError(fmt::format("this cuFFT lacks {}", name));
    return reinterpret_cast<Function>(symbol);
  }
};

const Library& library() {
  static const Library opened;
  return opened;
}

void check(cufftResult status, const char* doing) {
  if (status == CUFFT_SUCCESS) return;
  const std::string message = fmt::format("cuFFT failed while {}: error {}", doing, static_cast<int>(status));
  if (status == CUFFT_ALLOC_FAILED) throw ResourceError(message + " (out of memory)");
  throw CheckError(message);
}

}  // namespace

Cufft::Cufft(const Stream& stream) : stream_(stream) { library(); }

Cufft::~Cufft() {
  for (const auto& [size, made] : plans_) static_cast<void>(library().destroy(made.handle));
}

const Cufft::Plan& Cufft::plan(u64 length, u64 count) {
  if (const auto found = plans_.find({length, count}); found != plans_.end()) return found->second;
  Plan made;
  check(library().create(&made.handle), "creating a plan");
  try {
    auto points = static_cast<long long>(length);
    check(library().set_allocation(made.handle, 0), "preparing a plan");
    check(library().make_plan(made.handle, 1, &points, nullptr, 1, points, nullptr, 1, points, CUFFT_Z2Z,
                              static_cast<long long>(count), &made.work_bytes),
          "planning a transform");
    return plans_[{length, count}] = made;
  } catch (...) {
    static_cast<void>(library().destroy(made.handle));
    throw;
  }
}

// Asking about a short length would compile its kernel, which may never be used.
u64 Cufft::work_bytes(int card, u64 length) {
  constexpr u64 kShortLength = 1 << 15;
  if (length <= kShortLength) return 8 * length * sizeof(double2);
  static std::mutex asking;
  static std::map<std::pair<int, u64>, u64> answers;
  const std::scoped_lock lock(asking);
  if (const auto found = answers.find({card, length}); found != answers.end()) return found->second;
  cuda::check(cudaSetDevice(card), "selecting a card");
  cufftHandle handle = 0;
  check(library().create(&handle), "creating a plan");
  auto points = static_cast<long long>(length);
  std::size_t bytes = 0;
  const cufftResult status =
      library().get_size(handle, 1, &points, nullptr, 1, points, nullptr, 1, points, CUFFT_Z2Z, 1, &bytes);
  static_cast<void>(library().destroy(handle));
  check(status, "sizing a work area");
  return answers[{card, length}] = bytes;
}

void Cufft::transform(double2* points, u64 length, u64 count, int direction, std::span<u64> work_area) {
  cudaStream_t stream = stream_.select();
  const Plan& made = plan(length, count);
  if (made.work_bytes > work_area.size_bytes() && count > 1) {
    transform(points, length, count / 2, direction, work_area);
    return transform(points + count / 2 * length, length, count - count / 2, direction, work_area);
  }
  if (made.work_bytes > work_area.size_bytes()) {
    throw ResourceError(
        fmt::format("cuFFT wants {} bytes for {} transforms of {} points, more than was planned",
                    made.work_bytes, count, length));
  }
  check(library().set_stream(made.handle, stream), "choosing a stream");
  check(library().set_work_area(made.handle, work_area.data()), "taking a work area");
  check(library().execute(made.handle, points, points, direction), "transforming");
}

}  // namespace pidigits::cuda
