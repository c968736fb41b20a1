#include <fmt/format.h>

#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {

TEST_CASE("Any constant is written in any format, and verified from it", "[cli]") {
  const Scratch scratch;
  for (const char* constant : {"log(10)", "-pi^e", "catalan", "1e40*e", "log(pi)", "-1/3", "1/4", "10/9"}) {
    for (const char* options :
         {"", "--format grouped", "--format ycd", "--from 1", "--hex", "--hex --format grouped"}) {
      CAPTURE(constant, options);
      const Outcome outcome = scratch.shell(fmt::format(
          "pidigits 333 -q --constant='{0}' {1} -o value && pidigits verify value -q --constant='{0}' {2}",
          constant, options, has(options, "hex") ? "--base 16" : ""));
      CHECK(outcome.err.empty());
      CHECK(outcome.out == fmt::format("correct: 333 {} places\n", has(options, "hex") ? "hex" : "decimal"));
    }
  }
}

TEST_CASE("The summary and the report name the series, and what each check compared", "[cli]") {
  const Outcome usual = shell("pidigits 5000 --constant catalan -o /dev/null --report -");
  for (const std::string& text : {usual.out, usual.err}) {
    for (const char* part : {"Pilehrood", "short_second_formula", "the first digits with those of Zuniga's"})
      CHECK(has(text, part));
  }
  CHECK(has(shell("pidigits 5000 --second-formula").err, "all digits with those of Ramanujan's"));
  CHECK(shell("pidigits 5000 --second-formula --no-verify").status == 2);
}

TEST_CASE("A file is judged as the constant that is named, and otherwise as pi", "[cli]") {
  const Scratch scratch;
  scratch.write("e", "2.71828182845904523536");
  scratch.write("unpointed", "2245915771836104547342");
  scratch.write("unsigned", "0.6666");
  const Outcome as_pi = scratch.shell("pidigits verify e");
  CHECK(as_pi.status == 1);
  CHECK(has(as_pi.out, "Add --constant 'e'"));
  CHECK(scratch.shell("pidigits verify e --constant e").status == 0);
  CHECK(scratch.shell("pidigits verify e --constant e+1").status == 1);
  CHECK(scratch.shell("pidigits verify e --constant e --method bbp").status == 2);
  CHECK(scratch.shell("pidigits verify unpointed --constant pi^e").out == "correct: 20 decimal places\n");
  CHECK(scratch.shell("pidigits verify unsigned --constant=-2/3").status == 1);
  // Only the whole length tells this one from 2.
  CHECK(
      scratch
          .shell(
              "c=--constant=2-pi/1e11000; pidigits 12000 $c --format ycd -o near && pidigits verify near $c")
          .status == 0);
  CHECK(scratch.shell("pidigits search 5904 --digits 100 --constant e").out == "11\n");
  CHECK(scratch.shell("pidigits search 5904 --file e --constant e").out == "11\n");
}

TEST_CASE("A digit that cannot be proven is not written, and --round is offered where it applies", "[cli]") {
  const Scratch scratch;
  const std::string command = "pidigits 3 -q --constant 'atan(1/2) + atan(1/3) - pi/4 + 1.25' ";
  const Outcome refused = scratch.shell(command);
  CHECK(refused.status == 2);
  CHECK(refused.out.empty());
  CHECK(has(refused.err, "from 1.25. --round"));
  CHECK(scratch.shell(command + "--round").out == "1.250\n");
  const Outcome hex = scratch.shell(command + "--hex");
  CHECK(hex.status == 2);
  CHECK(!has(hex.err, "--round"));
  CHECK(scratch.shell("pidigits 4 -q --round").out == "3.1416\n");
  for (const char* other : {"--hex", "--format grouped", "--format ycd -o x", "-o x.ycd", "--hex-output x"})
    CHECK(scratch.shell(std::string("pidigits 4 --round ") + other).status == 2);
}

TEST_CASE("Significant digits are written, and verified from their file", "[cli]") {
  const Scratch scratch;
  for (const auto& [arguments, text] : {std::pair{"5 --constant 'exp(-1000)' --round", "5.0760e-435"},
                                        {"1", "3e+0"},
                                        {"3 --constant 9.996 --round", "1.00e+1"},
                                        {"4 --constant pi-pi", "0.000e+0"}}) {
    CHECK(scratch.shell(fmt::format("pidigits -q --significant {}", arguments)).out ==
          fmt::format("{}\n", text));
  }
  for (const char* constant : {"pi", "-pi/1000", "1000*e", "exp(1e10)", "exp(-1e10)", "1/8"}) {
    CAPTURE(constant);
    const auto verdict = [&](const char* options, const char* factor) {
      return scratch
          .shell(fmt::format("pidigits 30 -q --significant --constant='{0}' {1} -o value && "
                             "pidigits verify value -q --constant='{0}{2}'",
                             constant, options, factor))
          .status;
    };
    CHECK(verdict("", "") == 0);
    CHECK(verdict("--round", "") == 0);
    CHECK(verdict("", "*10") == 1);
  }
  for (const char* other : {"--hex", "--format grouped", "--from 2"})
    CHECK(scratch.shell(std::string("pidigits 4 --significant ") + other).status == 2);
}

TEST_CASE("No places give the integer part, and a continued fraction a term a line", "[cli]") {
  CHECK(shell("pidigits 0 -q --constant '2^127 - 1'").out == "170141183460469231731687303715884105727\n");
  CHECK(shell("pidigits 0 -q --constant e --round").out == "3\n");
  CHECK(shell("pidigits 0").status == 2);
  CHECK(shell("pidigits 0 -q --constant 'zeta(30001)'").out == "1\n");  // too costly at a million places
  CHECK(shell("pidigits continued-fraction 4 -q --constant=-pi").out == "-4\n1\n6\n15\n");
  CHECK(shell("pidigits continued-fraction 1e15").status == 3);
}

TEST_CASE("Functions that flatten out take huge arguments", "[cli]") {
  CHECK(shell("pidigits 5 -q --constant 'zeta(100000)'").out == "1.00000\n");
  CHECK(shell("pidigits 5 -q --round --constant 'tanh(-1e20)'").out == "-1.00000\n");
  CHECK(shell("pidigits 5 -q --round --constant 'tanh(1e20)'").out == "1.00000\n");
  for (const std::string name : {"sinh", "cosh"})
    CHECK(shell("pidigits 5 -q --constant '" + name + "(-1e20)'").status == 3);
}

TEST_CASE("The report names the constant", "[cli]") {
  const Scratch scratch;
  CHECK(scratch.shell("pidigits 3 -q --constant 'sqrt(2)^2' --report report").out == "2.000\n");
  CHECK(has(scratch.read("report"), R"x("constant": "sqrt(2)^2")x"));
  CHECK(has(scratch.read("report"), R"("truncation": "proven")"));
  CHECK(has(shell("pidigits 3 -q --constant ' (Pi)' --algorithm ramanujan --report -").out,
            R"("name": "bbp")"));
  CHECK(shell("pidigits 20 -q --from 18 --constant e").out == "536\n");
  CHECK(has(shell("pidigits constants --json").out, R"x("expression": "zeta(3)")x"));
}

TEST_CASE("Bad constants get their exit codes before any work", "[cli]") {
  for (const auto& [arguments, status] : {std::pair{"1e6 --constant e --algorithm chudnovsky", 2},
                                          {"1e6 --constant e --formula x", 2},
                                          {"1e6 --constant 'log(0)'", 2},
                                          {"1e6 --formula missing.cfg", 4},
                                          {"1e6 --formula /dev/zero", 2},
                                          {"9 --constant 1e70000 --format ycd -o x", 2},
                                          {"9 --constant 10^10^15", 3},
                                          {"1e8 --constant e --host-memory 30MiB --device cpu", 3}}) {
    CAPTURE(arguments);
    const Outcome outcome = shell(std::string("pidigits ") + arguments);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
  }
}

}  // namespace pidigits::test
