// The head of Bellard's series on a GPU: the host's side of head.cl.
#include <fmt/format.h>

#include <map>
#include <mutex>

#include "kernels/bbp/head.hpp"
#include "kernels/runtime/launch.hpp"

namespace pidigits::bbp {
namespace {

constexpr u64 kBlocksPerMultiprocessor = 12;

// A GPU's queue for BBP, and room for its blocks' sums. Both are kept for the life of the process, since
// giving memory back would wait for all other work on the card.
class HeadQueue {
 public:
  static HeadQueue& of(Device device) {
    static std::mutex in_use;
    static auto& queues = *new std::map<std::string, HeadQueue>;
    const std::scoped_lock lock(in_use);
    return queues.try_emplace(device_id(device), device).first->second;
  }

  explicit HeadQueue(Device device)
      : max_blocks_(std::min(kMaxWindows, kBlocksPerMultiprocessor * open_device(device).multiprocessors)),
        queue_(gpu::open_queue(device)) {}

  // The caller keeps its portions of terms short, so the grid states no time.
  std::vector<Sum> slices(Arithmetic arithmetic, const Windows& windows, Terms terms) {
    const u64 slices = slices_per_window(max_blocks_, windows, terms, kBlock);
    const gpu::Kernel kernel{
        "bbp", "kernels/bbp/head.cl", {{{"kLimbs", windows.limbs}, {"kBits", static_cast<int>(arithmetic)}}}};
    const std::scoped_lock lock(in_use_);
    gpu::launch(*queue_, kernel, {windows.count * slices, kBlock, 0},
                HeadPlan{windows.first_skipped, windows.stride, terms.begin, terms.end, slices}, sums_.get());
    return gpu::download(*queue_, sums_.get(), windows.count * slices);
  }

 private:
  u64 max_blocks_;
  std::unique_ptr<gpu::Queue> queue_;
  gpu::Array<Sum> sums_ = gpu::allocate<Sum>(*queue_, kMaxWindows);
  std::mutex in_use_;
};

// On terms whose denominators nearly fill a word.
void test_against_cpu(Device device, Arithmetic arithmetic, int limbs) {
  const Terms terms{term_limit(arithmetic) / 4 - 1000, term_limit(arithmetic) / 4};
  const Windows window{.first_skipped = 10 * terms.end + 6, .limbs = limbs};
  Sum difference{};
  for (const Sum& part : HeadQueue::of(device).slices(arithmetic, window, terms)) difference += part;
  for (const Sum& part : cpu_slices(1, arithmetic, window, terms)) difference -= part;
  if (std::ranges::count(difference.limb, 0) != kWideLimbs) gpu::refuse_faulty(device, "BBP");
}

}  // namespace

std::vector<Sum> gpu_slices(Device device, Arithmetic arithmetic, const Windows& windows, Terms terms) {
  gpu::test_once(device,
                 fmt::format("BBP in {} bits and {} limbs", static_cast<int>(arithmetic), windows.limbs),
                 [&] { test_against_cpu(device, arithmetic, windows.limbs); });
  return HeadQueue::of(device).slices(arithmetic, windows, terms);
}

}  // namespace pidigits::bbp
