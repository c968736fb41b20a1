#include "checkpoint/folder.hpp"
#include "engine/compute.hpp"
#include "support/constants.hpp"
#include "support/numbers.hpp"
#include "support/program.hpp"

namespace pidigits::test {

TEST_CASE("A million places of other constants end as published", "[device][engine][long][heavy]") {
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

TEST_CASE("Each check of a constant catches a flipped bit, and no digit leaves", "[device][engine][heavy]") {
  struct Case {
    const char* expression;
    Fault fault;
    std::string check;
    bool second_formula = false;
  };
  for (const auto& [expression, fault, check, second_formula] :
       {Case{"22/7", Fault::division, "residues"},
        {"(2/3)^(-5/7)", Fault::square_root, "residues"},
        {"catalan", Fault::series, "residues"},
        {"log(pi)", Fault::series, "bbp"},
        {"log(pi)", Fault::last_product, "residues"},
        {"catalan", Fault::series, "second_formula", true},
        {"agm(1, 2)", Fault::square_root, "recomputation", true},
        {"zeta(5)", Fault::series, "second_formula"},
        {"exp(1/(2^61 - 1))", Fault::last_product, "second_formula"},
        {"-1e40 * e", Fault::conversion, "conversion"}}) {
    CAPTURE(expression);
    const Constant constant = Constant::of_expression(expression);
    Job job{.digits = 5000, .device = device(), .constant = &constant, .second_formula = second_formula};
    CHECK(std::ranges::count(ConstantRun(constant, job).report.check_names(), check) == 1);
    bool delivered = false;
    const DigitSink sink = [&](std::string_view) { delivered = true; };
    job.fault = fault;
    CHECK_THROWS_WITH(run(job, sink, {}, {}, sink),
                      Catch::Matchers::StartsWith("the " + check + " check failed"));
    CHECK(!delivered);
  }
}

TEST_CASE("The short second formula finds a wrong one, and the full one a later difference",
          "[device][engine]") {
  Constant constant = Constant::of_expression("catalan");
  const auto checks_with = [&](const char* other, bool full) {
    constant.check = Constant::of_expression(other).check;
    return ConstantRun(constant, {.digits = 9000, .second_formula = full}).report.check_names();
  };
  CHECK_THROWS_WITH(checks_with("catalan + 1e-2500", false), ContainsSubstring("short_second_formula check"));
  CHECK(checks_with("catalan + 1e-8000", false) ==
        std::vector<std::string>{"series_residues", "residues", "multiplying_back", "short_second_formula",
                                 "conversion"});
  CHECK_THROWS_WITH(checks_with("catalan + 1e-8000", true), ContainsSubstring("the second_formula check"));
}

TEST_CASE("A formula that resumes from numbers without residues is computed twice", "[device][engine]") {
  const Constant constant = Constant::of_expression(GENERATE("pi", "pi * catalan"));
  const Fault fault = GENERATE(Fault::none, Fault::last_product);
  const Scratch scratch;
  CheckpointFolder folder(scratch.path("saved"), name_of({.digits = 5000, .constant = &constant}), 0, {});
  ConstantRun(constant, {.digits = 5000, .verify = false, .fault = fault, .checkpoints = &folder});
  const Job job{.digits = 5000, .checkpoints = &folder};
  if (fault == Fault::none) {
    CHECK(std::ranges::count(ConstantRun(constant, job).report.check_names(), "second_formula") == 1);
  } else {
    CHECK_THROWS_AS(ConstantRun(constant, job), CheckError);
  }
}

TEST_CASE("The value that version 0.1 saved of a formula resumes", "[device][engine]") {
  const Constant constant = Constant::of_expression("pi*catalan/3");
  const Scratch scratch;
  std::filesystem::copy(std::filesystem::path(PIDIGITS_FIXTURES) / "checkpoints-2" / "formula",
                        scratch.path("saved"));
  CheckpointFolder folder(scratch.path("saved"), name_of({.digits = 2000, .constant = &constant}), 0, {});
  const ConstantRun resumed(constant, {.digits = 2000, .checkpoints = &folder});
  CHECK(resumed.text == ConstantRun(constant, {.digits = 2000}).text);
  CHECK(resumed.report.saved_share > 0.9);
  CHECK(resumed.report.check_names() == std::vector<std::string>{"second_formula", "conversion"});
}

TEST_CASE("The hash is of the absolute value, with its integer part", "[device][engine]") {
  const ConstantRun outcome("-1e30 * pi", 40);
  std::string digits = outcome.text.substr(1);
  std::erase(digits, '.');
  CHECK((mpz_class(digits) % Residue::kPrime == outcome.report.digit_hash));
}

TEST_CASE("A formula takes the memory of its dry run, however tight", "[device][engine][heavy]") {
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
  CHECK(result.checks.back().name == "conversion");
  CHECK(tight.memory().peak_bytes(0) == dry_run.memory().peak_bytes(0));
  CHECK(tight.memory().peak_bytes(1) == dry_run.memory().peak_bytes(1));
}

TEST_CASE("A formula resumes from wherever it was stopped", "[device][engine][heavy]") {
  const Constant constant = Constant::of_expression("euler + gamma(2/7) * log(pi)");
  const bool twice = GENERATE(false, true);
  Job job{.digits = 2000, .device = device(), .constant = &constant, .second_formula = twice};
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
      // The short second formula is never saved, and at this size it is half the work.
      CHECK(outcome.report.saved_share > (twice ? 0.7 : 0.4));
      CHECK(std::ranges::count(outcome.report.check_names(), "second_formula") == (twice ? 1 : 0));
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
