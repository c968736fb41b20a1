// A product is a handful of short loops, and a run makes thousands of them. A barrier for all threads after
// each, as OpenMP has, lets one that is waiting for a core hold up the others: ten times slower beside a busy
// program. Here the caller starts on the tasks at once, and waits only for helpers that have taken one.
#include "platform/parallel.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include "platform/pages.hpp"
#include "platform/process.hpp"
#include "platform/threads.hpp"

namespace pidigits {
namespace {

// Lets threads wait for a condition on atomic variables. They spin first, since most waits are shorter than
// waking up would be, and soon offer their core to any thread that has none.
class Signal {
 public:
  template <class Condition>
  void wait_until(const Condition& holds) {
    using Clock = std::chrono::steady_clock;
    for (const auto start = Clock::now(); Clock::now() - start < std::chrono::milliseconds(1);) {
      if (holds()) return;
      if (Clock::now() - start > std::chrono::microseconds(50)) std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, holds);
    --sleepers_;
  }

  // Follows a change that may make the condition hold.
  void notify() {
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<int> sleepers_ = 0;
};

// A loop within a task runs on that task's thread.
thread_local bool in_task = false;

// The indices are cut into queues. A thread begins with the same one in every loop, so it meets the data that
// its core's caches hold from the loop before. Then it helps with the others.
class Loop {
 public:
  Loop(int threads, u64 count, const std::function<void(u64, int)>& task)
      : threads_(threads), queue_count_(std::min(threads, kMaxQueues)), task_(task) {
    for (int i = 0; i < queue_count_; ++i) {
      queues_[i].next = count * i / queue_count_;
      queues_[i].end = count * (i + 1) / queue_count_;
    }
  }

  int threads() const { return threads_; }

  // `number` counts the loop's threads from 0, the calling one.
  void take_tasks(int number) {
    const bool was_in_task = std::exchange(in_task, true);
    try {
      int worker = -1;
      for (int i = 0; i < queue_count_; ++i) {
        Queue& queue = queues_[(number * queue_count_ / threads_ + i) % queue_count_];
        for (u64 index = 0; !failed_ && queue.next < queue.end && (index = queue.next++) < queue.end;) {
          if (worker < 0) worker = workers_++;
          task_(index, worker);
        }
      }
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    in_task = was_in_task;
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  static constexpr int kMaxQueues = 16;  // since every thread looks into all of them

  struct alignas(64) Queue {
    std::atomic<u64> next = 0;
    u64 end = 0;
  };

  std::array<Queue, kMaxQueues> queues_;
  int threads_, queue_count_;
  const std::function<void(u64, int)>& task_;
  std::atomic<int> workers_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

// What a calling thread shares with its helpers.
struct Board {
  std::atomic<Loop*> loop = nullptr;
  std::atomic<u64> notices = 0;  // counts the loops, and the closing
  std::atomic<bool> closed = false;
  std::atomic<int> readers = 0;  // helpers that may be using `loop`
  Signal posted, left;

  void post_notice() {
    ++notices;
    posted.notify();
  }
};

void help(const std::shared_ptr<Board>& board, int number) {
  place_thread(number);
  for (u64 seen = 0; !board->closed;) {
    board->posted.wait_until([&] { return board->notices != seen; });
    seen = board->notices;
    ++board->readers;
    if (Loop* loop = board->loop; loop != nullptr && number < loop->threads()) loop->take_tasks(number);
    if (--board->readers == 0) board->left.notify();
  }
}

// The helpers of one calling thread. They end after it does.
class Helpers {
 public:
  Helpers() = default;
  Helpers(const Helpers&) = delete;
  Helpers& operator=(const Helpers&) = delete;
  ~Helpers() {
    board_->closed = true;
    board_->post_notice();
  }

  // For a child of fork, which has none of the threads. Their board may be locked, and is left as it is.
  void forget() { new (this) Helpers; }

  void run(Loop& loop) {
    if (loop.threads() > max_wanted_) start_up_to(loop.threads());
    board_->loop = &loop;
    board_->post_notice();
    loop.take_tasks(0);
    board_->loop = nullptr;
    board_->left.wait_until([&] { return board_->readers == 0; });
  }

 private:
  // Address space that the threads' stacks must leave to the rest of the program.
  static constexpr u64 kBytesBesideStacks = 16 << 20;

  void start_up_to(int threads) {
    max_wanted_ = threads;
    const std::optional<Pages> room = Pages::try_map(kBytesBesideStacks);
    try {
      for (; room && started_ + 1 < threads; ++started_) std::thread(help, board_, started_ + 1).detach();
    } catch (const std::system_error&) {
      return;  // the others do its share
    }
  }

  std::shared_ptr<Board> board_ = std::make_shared<Board>();
  int max_wanted_ = 1;
  int started_ = 0;
};

thread_local Helpers* helpers = nullptr;
[[maybe_unused]] const bool kForkHandler = call_around_fork({.in_child = [] {
  if (helpers != nullptr) helpers->forget();
}});

Helpers& own_helpers() {
  if (helpers == nullptr) {
    const auto made = std::make_shared<Helpers>();
    keep_until_thread_ends(made);
    helpers = made.get();
  }
  return *helpers;
}

}  // namespace

void run_tasks(int threads, u64 count, const std::function<void(u64, int)>& task) {
  Loop loop(threads, count, task);
  if (in_task) {
    loop.take_tasks(0);
  } else {
    own_helpers().run(loop);
  }
  loop.rethrow_failure();
}

}  // namespace pidigits
