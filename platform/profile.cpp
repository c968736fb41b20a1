#include "platform/profile.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

namespace pidigits {
namespace {

class Recording {
 public:
  void add(const char* name, std::function<LaunchTime()> wait_for_time) {
    // More than a driver queues, so the oldest is over, and asking for its time holds up nothing.
    constexpr std::size_t kMaxPending = 4096;
    pending_.emplace_back(name, std::move(wait_for_time));
    if (pending_.size() > kMaxPending) count_oldest();
  }

  Profile finish() {
    while (!pending_.empty()) count_oldest();
    Profile profile{{}, busy_until_ - first_start_, idle_seconds_};
    for (const auto& [name, sum] : sums_)
      profile.kernels.push_back({std::string(name), sum.launches, sum.seconds});
    std::ranges::sort(profile.kernels, std::greater{}, &Profile::Kernel::seconds);
    return profile;
  }

 private:
  struct Sum {
    u64 launches = 0;
    double seconds = 0;
  };

  // Kernels of different queues may overlap, so idle time is what lies between one and all those before it.
  void count_oldest() {
    const auto [name, wait_for_time] = std::move(pending_.front());
    pending_.pop_front();
    const auto [start, end] = wait_for_time();
    if (sums_.empty()) first_start_ = busy_until_ = start;
    idle_seconds_ += std::max(start - busy_until_, 0.0);
    first_start_ = std::min(first_start_, start);
    busy_until_ = std::max(busy_until_, end);
    ++sums_[name].launches;
    sums_[name].seconds += end - start;
  }

  std::deque<std::pair<const char*, std::function<LaunchTime()>>> pending_;
  std::map<std::string_view, Sum> sums_;
  double first_start_ = 0, busy_until_ = 0, idle_seconds_ = 0;
};

std::mutex recording_in_use;
// One that a failed run leaves is never destroyed: at exit, the driver of its events may be gone before it.
std::atomic<Recording*> recording = nullptr;

}  // namespace

void start_profile() {
  const std::scoped_lock lock(recording_in_use);
  delete recording.exchange(new Recording);
}

Profile finish_profile() {
  const std::scoped_lock lock(recording_in_use);
  const std::unique_ptr<Recording> finished(recording.exchange(nullptr));
  return finished ? finished->finish() : Profile{};
}

bool is_profiling() { return recording != nullptr; }

double profile_clock_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void record_launch(const char* name, std::function<LaunchTime()> wait_for_time) {
  const std::scoped_lock lock(recording_in_use);
  if (Recording* current = recording) current->add(name, std::move(wait_for_time));
}

}  // namespace pidigits
