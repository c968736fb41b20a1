// Plans against the memory that runs really take, and runs that are short of it. The sanitizers reserve more
// address space than these limits allow, and leave out what is tagged [long].
#include <fmt/format.h>
#include <sys/resource.h>

#include "engine/plan.hpp"
#include "pidigits/gmp.hpp"
#include "platform/error.hpp"
#include "platform/host.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"

namespace pidigits::test {
namespace {

double figure_after(const std::string& text, const std::string& words) {
  return std::stod(text.substr(text.find(words) + words.size()));
}

// Leaves the process so many more bytes of address space, for as long as it lives.
class AddressCap {
 public:
  explicit AddressCap(u64 bytes) {
    REQUIRE(getrlimit(RLIMIT_AS, &before_) == 0);
    rlimit capped{u64{1} << 46, before_.rlim_max};
    REQUIRE(setrlimit(RLIMIT_AS, &capped) == 0);
    capped.rlim_cur -= free_address_space() - bytes;
    REQUIRE(setrlimit(RLIMIT_AS, &capped) == 0);
  }
  AddressCap(const AddressCap&) = delete;
  AddressCap& operator=(const AddressCap&) = delete;
  ~AddressCap() { setrlimit(RLIMIT_AS, &before_); }

 private:
  rlimit before_{};
};

}  // namespace

TEST_CASE("The CPU's plan is within a tenth of the real peak, whatever the parent holds", "[long]") {
  const std::vector<char> ballast(300 << 20, 1);
  const std::string options = GENERATE("", "--threads 1 --host-memory 50MiB", "--threads 16 --hex");
  const Outcome outcome = shell("exec pidigits 1e7 --device cpu -q -o /dev/null --report - " + options);
  CAPTURE(options, outcome.err);
  const double planned = figure_after(outcome.out, "\"host_planned\":");
  const double peak = figure_after(outcome.out, "\"host_peak\":");
  CHECK(peak <= 1.02 * planned);
  CHECK(planned <= (has(outcome.out, "\"gmp\"") ? 1.4 : 1.1) * peak);
}

TEST_CASE("Short of address space, a run finishes or is refused", "[long]") {
  const std::string multiplier = GENERATE("ntt", "gmp");
  // The limits are on top of the program's file, which grows with the cards that it is built for.
  const int program_kibibytes = std::stoi(shell("stat -c %s \"$(command -v pidigits)\"").out) >> 10;
  for (const auto& [mebibytes, threads] :
       {std::pair{17, 1}, {25, 4}, {41, 2}, {93, 16}, {400, 8}, {1000, 64}}) {
    const Outcome outcome =
        shell(fmt::format("ulimit -v {}; pidigits 1e6 -q --device cpu --threads {} --multiply {}",
                          program_kibibytes + (mebibytes << 10), threads, multiplier));
    CAPTURE(multiplier, mebibytes, outcome.err);
    CHECK((outcome.out.ends_with("5779458151\n") ||
           (outcome.status == 3 && mebibytes < 93 && has(outcome.err, "ulimit"))));
  }
}

TEST_CASE("Threads that cannot be started are done without", "[long]") {
  const std::string setting =
      GENERATE("OMP_NUM_THREADS=100000", "ulimit -v 500000; ulimit -s 200000; OMP_NUM_THREADS=16");
  CAPTURE(setting);
  CHECK(shell(setting + " pidigits 1e5 --device cpu").out.ends_with("5493624646\n"));
  CHECK(shell(setting + " pidigits bbp --from 1e6 --device cpu").out == "26c65e52cb459350\n");
  CHECK(shell(setting + " pidigits baseline sine --device cpu").status == 0);
}

TEST_CASE("The library throws where memory ends, and works on", "[long]") {
  const AddressCap cap(150 << 20);
  Integer x = 3;
  const auto square_for_ever = [&] {
    for (;;) x *= x;
  };
  CHECK_THROWS_AS(square_for_ever(), ResourceError);
  CHECK(x.bit_length() > 10'000'000);
  const Integer large = Integer(1) << 400'000'000;
  mpz_class copies[4];
  const auto copy_all = [&] {
    for (mpz_class& copy : copies) to_mpz(copy.get_mpz_t(), large);
  };
  CHECK_THROWS_AS(copy_all(), ResourceError);
  CHECK((Integer(6) * 7).to_string() == "42");
}

TEST_CASE("A stated budget may exceed the host's free figure, but not its memory") {
  const auto fits = [](u64 digits, u64 host_budget, u64 device_budget = 0) {
    const DeviceInfo host{.device = {}, .name = "CPU", .memory = 1 << 30, .free_memory = 16 << 20};
    const Job job{.digits = digits, .threads = 1, .device_memory = device_budget, .host_memory = host_budget};
    return try_plan(job, host).has_value();
  };
  CHECK(!fits(10'000'000, 0));
  CHECK(fits(10'000'000, 256 << 20));
  CHECK(fits(10'000'000, 0, 256 << 20));
  CHECK(!fits(10'000'000, 16 << 20, 256 << 20));
  CHECK(!fits(1'000'000'000, u64{1} << 40));
}

TEST_CASE("Many threads in a tight budget do little more work than one") {
  const auto work = [](int threads) {
    const Job job{.digits = 10'000'000, .threads = threads, .host_memory = 48 << 20};
    const std::optional<Plan> plan = try_plan(job, describe_host());
    REQUIRE(plan);
    return plan.value_or(Plan{}).work;
  };
  CHECK(work(64) < 1.5 * work(1));
  CHECK(work(1024) < 1.5 * work(1));
}

TEST_CASE("The summary gives the threads that the plan took") {
  const Outcome outcome = shell("pidigits 1e7 --device cpu --dry-run --threads 1024 --host-memory 48MiB");
  CHECK(figure_after(outcome.out + outcome.err, "(cpu, ") < 64);
}

TEST_CASE("A refusal's figures differ, and the memory that it names suffices") {
  const std::string refusal = shell("pidigits 4e6 --device cpu --host-memory 16MiB").err;
  const double needed = figure_after(refusal, "need about ");
  CHECK(needed > figure_after(refusal, "room for "));
  CHECK(
      shell(fmt::format("pidigits 4e6 --device cpu --dry-run --host-memory {:.0f}MiB", needed + 1)).status ==
      0);
}

TEST_CASE("A refusal names a cause other than memory") {
  const Outcome outcome = shell("pidigits 2e15 --device cpu -o /dev/null");
  CHECK(outcome.status == 3);
  CHECK(has(outcome.err, "in any memory"));
}

}  // namespace pidigits::test
