#include "platform/cuda/run_kernel.hpp"

#include <map>

namespace pidigits::cuda {
namespace {

// A card tells only the time between two events, as a float. So each start is measured from the one before,
// and the first is taken to be when the host queued it.
double start_on_host_clock(int card, const std::shared_ptr<const Event>& start, double queued) {
  struct Mark {
    std::shared_ptr<const Event> event;
    double seconds = 0;
  };
  static auto& last_starts =
      *new std::map<int, Mark>;  // never freed: at exit, the driver may be gone before us
  Mark& last = last_starts[card];
  last = {start, last.event ? last.seconds + start->seconds_since(*last.event) : queued};
  return last.seconds;
}

}  // namespace

void run_between_events(const Stream& stream, const char* name,
                        const std::function<void(cudaStream_t)>& enqueue) {
  const auto start = std::make_shared<const Event>(stream);
  const double queued = profile_clock_seconds();
  enqueue(stream.select());
  const auto end = std::make_shared<const Event>(stream);
  record_launch(name, [card = stream.card(), start, end, queued] {
    const double seconds = end->seconds_since(*start);
    const double began = start_on_host_clock(card, start, queued);
    return LaunchTime{began, began + seconds};
  });
}

}  // namespace pidigits::cuda
