#include "checkpoint/folder.hpp"
#include "engine/compute.hpp"
#include "support/constants.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"

namespace pidigits::test {

TEST_CASE("A million places of other constants end as published", "[device][engine][long]") {
  for (const auto& [expression, end] : {std::pair{"sqrt(2)", "9048412043"},
                                        {"e", "7694228188"},
                                        {"log(2)", "6808836541"},
                                        {"zeta(3)", "9345707332"}}) {
    CAPTURE(expression);
    const Report report = ConstantRun(expression, 1'000'000).report;
    CHECK(report.last_digits.ends_with(end));
    CHECK(report.memory.device_peak == report.memory.device_planned);
  }
}

TEST_CASE("Each check of a constant catches a flipped bit, and no digit leaves", "[device][engine]") {
  struct Case {
    const char* expression;
    Fault fault;
    std::string check;
  };
  for (const auto& [expression, fault, check] : {Case{"22/7", Fault::division, "product"},
                                                 {"sqrt(2)", Fault::square_root, "power"},
                                                 {"(2/3)^(-5/7)", Fault::square_root, "power"},
                                                 {"catalan", Fault::series, "second_formula"},
                                                 {"euler", Fault::division, "second_formula"},
                                                 {"log(pi)", Fault::last_product, "second_formula"},
                                                 {"agm(1, 2)", Fault::square_root, "recomputation"},
                                                 {"-1e40 * e", Fault::conversion, "conversion"}}) {
    CAPTURE(expression);
    const Constant constant = Constant::of_expression(expression);
    CHECK(std::ranges::count(ConstantRun(constant, {.digits = 5000}).report.check_names(), check) == 1);
    bool delivered = false;
    const DigitSink sink = [&](std::string_view) { delivered = true; };
    const Job job{.digits = 5000, .device = device(), .fault = fault, .constant = &constant};
    CHECK_THROWS_WITH(run(job, sink, {}, {}, sink),
                      Catch::Matchers::StartsWith("the " + check + " check failed"));
    CHECK(!delivered);
  }
}

TEST_CASE("The hash is of the absolute value, with its integer part", "[device][engine]") {
  const ConstantRun outcome("-1e30 * pi", 40);
  std::string digits = outcome.text.substr(1);
  std::erase(digits, '.');
  CHECK((mpz_class(digits) % Residue::kPrime == outcome.report.digit_hash));
}

TEST_CASE("A formula takes the memory of its dry run, however tight", "[device][engine]") {
  const Constant constant =
      Constant::of_expression(GENERATE("euler", "gamma(2/7)", "agm(e, 1e9) ^ (1/3 - pi)", "22/7"));
  CAPTURE(constant.name);
  const u64 digits = is_card() ? 1'000'000 : device().kind == DeviceKind::cpu ? 20'000 : 100'000;
  const Job job{.digits = digits, .guard_digits = 10'000, .constant = &constant, .round = true};
  CalculatorSettings budget = settings(MultiplierChoice::automatic, 8 * digits + 100'000, 2);
  budget.tiers.push_back({.bytes = 100 * digits, .byte_seconds = 0.021e-9});
  budget.tiers.front().reserve = budget.tiers.front().bytes / 2;
  Observer nobody;
  Calculator dry_run(budget, Calculator::Mode::dry_run);
  compute(dry_run, job, nobody);
  Calculator tight(dry_run.planned_settings());
  const Computed result = compute(tight, job, nobody);
  CHECK(std::ranges::count(result.evidence, true, &Evidence::holds) == 2);
  CHECK(tight.memory().peak_bytes(0) == dry_run.memory().peak_bytes(0));
  CHECK(tight.memory().peak_bytes(1) == dry_run.memory().peak_bytes(1));
}

TEST_CASE("A formula resumes from wherever it was stopped", "[device][engine]") {
  const Constant constant = Constant::of_expression("euler + gamma(2/7) * log(pi)");
  Job job{.digits = 2000, .device = device(), .constant = &constant};
  const std::string whole = ConstantRun(constant, job).text;
  const Scratch scratch;
  double saved = 0;
  for (const double stop : {0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 0.95, 2.0}) {
    CAPTURE(stop);
    CheckpointFolder folder(scratch.path("saved"), name_of(job), 0, {});
    job.checkpoints = &folder;
    if (stop > 1) {
      const ConstantRun outcome(constant, job);
      CHECK(outcome.text == whole);
      CHECK(outcome.report.resumed);
      CHECK(outcome.report.saved_share > 0.7);
      break;
    }
    const auto cancel = [&](std::string_view, double done) {
      if (done > stop) throw FileError("stop");
    };
    REQUIRE_THROWS_AS(run(
                          job, [](std::string_view) {}, cancel),
                      FileError);
    const double now = dry_run(job).saved_share;
    REQUIRE(now >= std::exchange(saved, now));
    REQUIRE(folder.bytes() <= max_checkpoint_bytes(job));
  }
}

}  // namespace pidigits::test
