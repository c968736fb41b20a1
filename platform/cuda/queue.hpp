// A gpu::Queue on a CUDA card. This header needs no CUDA.
#pragma once

#include <map>
#include <string_view>
#include <tuple>

#include "platform/gpu_queue.hpp"

namespace pidigits::cuda {

class Stream;

// The kernels that nvcc has compiled, by name and by the values of their definitions.
class KernelTable {
 public:
  struct Entry {
    const void* function;
    std::vector<std::size_t> parameter_bytes;
  };

  template <class... Parameters>
  void add(std::string_view name, void (*kernel)(Parameters...), int first = 0, int second = 0) {
    entries_[{name, first, second}] = {reinterpret_cast<const void*>(kernel), {sizeof(Parameters)...}};
  }

  const Entry& at(const gpu::Kernel& kernel) const {
    return entries_.at({kernel.name, kernel.definitions[0].value, kernel.definitions[1].value});
  }

 private:
  std::map<std::tuple<std::string_view, int, int>, Entry> entries_;
};

std::unique_ptr<gpu::Queue> make_queue(int card, const KernelTable& kernels);

// Loads a kernel into the card, as its first launch would. Any thread may call it.
void load_kernel(int card, const KernelTable::Entry& kernel);

// For CUDA's own libraries.
const Stream& stream_of(const gpu::Queue& cuda_queue);

}  // namespace pidigits::cuda
