#include "calls.hpp"

#include <future>
#include <thread>

#include "bigint/integer/mpz.hpp"
#include "library/shared_device.hpp"
#include "platform/pages.hpp"
#include "platform/threads.hpp"

// The module is linked so that its static objects register their destructors here, and so never run them. At
// exit, a daemon thread or an interrupted call may be amid a long step that still reads their tables.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the linker's name
extern "C" int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*module*/) {
  return 0;
}

namespace pidigits::python {
namespace {

namespace nb = nanobind;
using namespace std::chrono_literals;

// Room for GMP's work on a formula's exact rationals.
constexpr u64 kJobGmpLimbs = 1 << 20;
// A new thread needs address space beside its stack, and ends the process if its own variables find none.
constexpr u64 kThreadBytes = 1 << 20;

struct Cancelled {};

std::atomic<int> running_calls = 0;
std::atomic<bool> interpreter_ended = false;

// Most work stops within moments, and removes its unfinished file. The exit does not wait for a longer step.
void cancel_running_calls() {
  interpreter_ended = true;
  for (int naps = 0; running_calls != 0 && naps < 200; ++naps) std::this_thread::sleep_for(10ms);
}

// For a call of Python's that takes the GIL. Once the interpreter is ending, Python before 3.14 answers that
// with pthread_exit, which aborts the process when it unwinds a noexcept function. So the thread stays here
// instead, as it does in later versions.
template <class PythonCall>
void call_or_park(const PythonCall& call) {
  struct Parking {
    bool returned = false;
    ~Parking() {
      while (!returned) std::this_thread::sleep_for(1h);
    }
  } parking;
  call();
  parking.returned = true;
}

// False where `progress` raised an exception.
bool tell(nb::handle progress, double done) {
  if (progress.is_none()) return true;
  PyObject* result = nullptr;
  call_or_park([&] { result = PyObject_CallFunction(progress.ptr(), "d", done); });
  return nb::steal(result).is_valid();
}

bool ends_within(const std::future<void>& work, std::chrono::milliseconds patience) {
  const WithoutGil released;
  return work.wait_for(patience) == std::future_status::ready;
}

// On a thread of its own. Where the system has no room for one, the caller does the work, deaf to signals.
std::future<void> start(std::function<void()> work) {
  const auto task = std::make_shared<std::packaged_task<void()>>(std::move(work));
  std::future<void> outcome = task->get_future();
  const auto run = [task] {
    ++running_calls;
    (*task)();
    library::poll_between_products({});
    --running_calls;
  };
  try {
    static_cast<void>(Pages(thread_address_bytes(false) + kThreadBytes));
    std::thread(run).detach();
  } catch (const std::runtime_error&) {
    const WithoutGil released;
    run();
  }
  return outcome;
}

}  // namespace

void prepare_calls() {
  static_cast<void>(Py_AtExit(cancel_running_calls));  // if its table is full, the exit just does not wait
  nb::module_::import_("os").attr("register_at_fork")(nb::arg("after_in_child") =
                                                          nb::cpp_function([] { running_calls = 0; }));
  // A thread's variables in a loaded library are allocated at their first use, and failing that ends the
  // process. So this uses ours and those of C++'s exceptions while there is memory.
  library::poll_between_products({});
  [[maybe_unused]] const volatile int in_flight = std::uncaught_exceptions();
}

WithoutGil::~WithoutGil() {
  call_or_park([this] { PyEval_RestoreThread(state_); });
}

void Call::poll() const {
  if (cancelled || interpreter_ended) throw Cancelled{};
}

void run_interruptibly(std::function<void(Call&)> work, nb::handle progress) {
  const auto call = std::make_shared<Call>();
  std::future<void> outcome = start([call, work = std::move(work)] {
    library::poll_between_products([call] { call->poll(); });
    require_room_for_gmp(kJobGmpLimbs);
    work(*call);
  });
  while (!ends_within(outcome, 50ms)) {
    if (PyErr_CheckSignals() == 0 && tell(progress, call->done)) continue;
    call->cancelled = true;
    static_cast<void>(ends_within(outcome, 300ms));  // most work has then given its memory back
    throw nb::python_error();
  }
  outcome.get();
  if (!tell(progress, 1)) throw nb::python_error();
}

}  // namespace pidigits::python
