// Calls that let the interpreter go on, and that Ctrl-C can end.
//
// One product, or one gcd by GMP, can take many seconds. So long work runs on a thread of its own while the
// caller listens for signals. An interrupted call returns at once, and its work stops after the current step.
#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>

namespace pidigits::python {

// Sets up what the calls need at the interpreter's end, and when memory runs out.
void prepare_calls();

// Lets other threads run for as long as it lives. Unlike nanobind's, it may be on a daemon thread at exit.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

// What long work and its caller share.
struct Call {
  std::atomic<bool> cancelled = false;
  std::atomic<double> done = 0;

  // For the work: throws if the caller has left, or the interpreter has ended.
  void poll() const;
  void report(double share) {
    done = share;
    poll();
  }
};

// `work` must own all that it uses, and touch no Python object. `progress` is None, or hears Call::done.
void run_interruptibly(std::function<void(Call&)> work, nanobind::handle progress);

template <class Work>
auto long_call(Work work, nanobind::handle progress = nanobind::none()) {
  const auto result = std::make_shared<std::optional<std::invoke_result_t<Work, Call&>>>();
  run_interruptibly([result, work](Call& call) { result->emplace(work(call)); }, progress);
  return std::move(**result);
}

// For work that costs about as much as a product of `bits` bits on the CPU. Short work is not worth a thread,
// and the shortest not even giving up the GIL.
template <class Work>
auto call_of_size(double bits, Work work) {
  constexpr double kMaxBitsWithGil = 1 << 13;
  constexpr double kMaxBitsInPlace = 1 << 24;
  if (bits <= kMaxBitsWithGil) return work();
  if (bits > kMaxBitsInPlace) return long_call([work](Call& /*call*/) { return work(); });
  const WithoutGil released;
  return work();
}

}  // namespace pidigits::python
