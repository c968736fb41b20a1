// Files of other numbers than pi: other programs' notations, rounding, and values close to a boundary.
#include <fmt/format.h>

#include <array>

#include "commands/read/read.hpp"
#include "commands/verify/verify.hpp"
#include "formula/constant.hpp"
#include "platform/error.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

// The verdict and the number of places, or "refused".
std::string judged_as(const Constant& constant, const std::string& content,
                      const ProgressListener& progress = {}) {
  const Scratch folder;
  folder.write("digits", content);
  try {
    const Verification result = verify(open_number({folder.path("digits")}, {}, &constant),
                                       {.device = Device{}, .threads = 1, .constant = &constant}, progress);
    const std::array names{"correct", "rounded", "wrong"};
    return fmt::format("{} {}", names.at(static_cast<int>(result.finding.verdict)), result.range.count());
  } catch (const InputError&) {
    return "refused";
  }
}

void check_verdicts(const std::vector<std::array<std::string, 3>>& cases) {
  for (const auto& [expression, content, verdict] : cases) {
    CAPTURE(expression, content);
    CHECK(judged_as(Constant::of_expression(expression), content) == verdict);
  }
}

TEST_CASE("numbers are judged as other programs print them") {
  check_verdicts({{"exp(-pi)", "4.321391826377224977441e-02\n", "correct 23"},
                  {"exp(-pi)", "4.321391826377224977441e-03\n", "wrong 24"},
                  {"exp(-pi)", "4.32E-2", "correct 4"},
                  {"exp(-pi)", "4.3213918263\n7722497744D-02", "correct 22"},
                  {"-exp(-pi)", "-4.3213918263772249*^-2", "correct 18"},
                  {"exp(-1000)", "5.0759e-435", "correct 439"},
                  {"e", "2.72e+0", "rounded 2"},
                  {"e", ".2718281828459045235360287e1\n", "correct 24"},
                  {"e", "x := .27182818e1", "correct 7"},
                  {"exp(-e)", ".6598803584531253707679e-1\n", "correct 23"},
                  {"exp(40)", "2353852668\\\n37019985.4\\\n07899\n", "correct 6"},
                  {"exp(40)", "235385266\\\n837019985\\\n.407899\n", "correct 6"},
                  {"-exp(40)", "-23538526683\\\n7019985.\\\n407899\n", "correct 6"},
                  {"exp(40)", "2.35e+17", "refused"},
                  {"catalan", "[0.91596559417721901505 +/- 4.61e-21]\n", "correct 20"},
                  {"exp(-pi)", "[4.3213918e-2 +/- 2.64e-10]\n", "correct 9"},
                  {"2^-100", "0.0000000000000000000000001000", "correct 28"}});
}

TEST_CASE("digits whose position or base is unknown are refused, and not called wrong") {
  check_verdicts(
      {{"e", "A001113 ,2,7,1,8,2,8,1,8,2,8,4,5,\n", "refused"},
       {"e", "%S A001113 2,7,1,8,2,8,1,8,2,8,4,5,9,0,4,5,2,3,5,3,6,0,2,8,7,4,7,1,3,5,\n", "refused"},
       {"e", "2, 7, 1, 8, 2, 8, 1, 8, 2, 8", "correct 9"},
       {"-e", "2, 7, 1, 8, 2, 8, 1, 8, 2, 8", "refused"},
       {"exp(-e)", "6, 5, 9, 8, 8, 0, 3, 5, 8, 4", "refused"},
       {"exp(-e)", "-1 6\n0 5\n1 9\n2 8\n3 8\n4 0\n5 3\n6 5\n7 8\n8 4\n", "refused"},
       {"e", "10.1011011111100001010100010110001010001010111011010010101001101010", "refused"},
       {"1/9", "0." + std::string(100, '1'), "correct 100"}});
}

TEST_CASE("rounding may carry into the integer part, take a sign away, and break a tie either way") {
  check_verdicts({{"exp(pi) - pi", "20.00", "rounded 2"},
                  {"pi - exp(pi)", "-20.00", "rounded 2"},
                  {"exp(pi) - pi", "19.99", "correct 2"},
                  {"exp(pi) - pi", "19.00", "wrong 2"},
                  {"exp(pi) - pi", "21.00", "wrong 2"},
                  {"exp(pi) - pi", "20.99", "wrong 2"},
                  {"exp(pi) - pi", "20.000", "wrong 3"},
                  {"exp(pi*sqrt(163))", "262537412640768744.000000", "rounded 6"},
                  {"1/8", "0.12", "correct 2"},
                  {"1/8", "0.13", "rounded 2"},
                  {"1/8", "0.126", "wrong 3"},
                  {"1/8", "0.124", "wrong 3"},
                  {"9.995", "10.00", "rounded 2"},
                  {"-exp(-9)", "-0.00", "correct 2"},
                  {"-exp(-9)", "0.00", "rounded 2"},
                  {"-1/200", "0.00", "rounded 2"},
                  {"-0.0051", "0.00", "wrong 2"}});
}

TEST_CASE("only the file's own last place has to be provable") {
  const auto disguised = [](const std::string& number) { return number + " + log(6) - log(2) - log(3)"; };
  check_verdicts({{"1 - exp(-100000)", "0." + std::string(20, '9'), "correct 20"},
                  {"1 - exp(-100000)", "1." + std::string(20, '0'), "rounded 20"},
                  {"1 - exp(-100000)", "1." + std::string(100, '0'), "rounded 100"},
                  {disguised("0.124"), "0.13", "wrong 2"},
                  {disguised("0.125"), "0.13", "rounded 2"},
                  {disguised("0.126"), "0.13", "rounded 2"}});
}

TEST_CASE("a constant is checked only where the file does not bear it out") {
  const auto is_checked = [](const std::string& content) {
    bool checked = false;
    judged_as(Constant::of_expression("e"), content,
              [&](std::string_view phase, double) { checked |= phase == "checks"; });
    return checked;
  };
  CHECK_FALSE(is_checked("2.71828"));
  CHECK(is_checked("2.71827"));
  CHECK(is_checked("3.71828"));

  Constant faulty = Constant::of_expression("e");
  faulty.primary = Constant::of_expression("e + 1/1000").primary;
  CHECK_THROWS_AS(judged_as(faulty, "2.71828"), CheckError);
}

}  // namespace
}  // namespace pidigits::test
