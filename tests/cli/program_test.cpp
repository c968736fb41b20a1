// The built program, from the outside.
#include "support/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "support/test.hpp"

namespace pidigits::test {
namespace {

using Names = std::vector<std::string>;

// Runs a command on a terminal of its own. What the terminal showed is `out`.
Outcome on_terminal(const std::string& command) {
  return shell(fmt::format("TERM=xterm script --quiet --return --command '{}' /dev/null", command));
}

TEST_CASE("digits go to standard output and the summary to standard error", "[device]") {
  const std::string id = device_id(device());
  const Outcome outcome = shell("pidigits --digits 20 --device " + id);
  CHECK(outcome.status == 0);
  CHECK(outcome.out == "3.14159265358979323846\n");
  for (const char* part : {"20 decimal places", id.c_str(), "compute", "passed: ", "14159265358979323846"}) {
    CAPTURE(outcome.err, part);
    CHECK(has(outcome.err, part));
  }
}

TEST_CASE("options choose the places, the base and the layout") {
  for (const auto& [arguments, expected] : std::vector<std::pair<std::string, std::string>>{
           {"4", "3.1415\n"},
           {"--hex 8", "3.243f6a88\n"},
           {"8 --base 16", "3.243f6a88\n"},
           {"4 --base 10", "3.1415\n"},
           {"767 --from 762", "999999\n"},
           {"3 --from 1", "141\n"},
           {"1m --from 999,991", "5779458151\n"},
           {"12 --format GROUPED", "3.\n1415926535 89                                           :  12\n"},
           {"5 --algorithm brent-salamin --threads 3 --no-verify -o -", "3.14159\n"}}) {
    const Outcome outcome = shell("pidigits -q " + arguments);
    CAPTURE(arguments);
    CHECK(outcome.out == expected);
    CHECK(outcome.err.empty());
  }
}

TEST_CASE("a refusal is one line and an exit code, and leaves no file") {
  struct Refusal {
    const char* command;
    int status;
    const char* says;
  };
  for (const auto& [command, status, says] : std::initializer_list<Refusal>{
           {"pidigits", 2, "how many digits"},
           {"pidigits --digits ''", 2, "'' is not a count"},
           {"pidigits -1", 2, "'-1' is negative"},
           {"pidigits verfy pi.txt", 2, "'verfy' is neither a command nor a count"},
           {"pidigits 5 --digits 6", 2, "second count"},
           {"pidigits 5 --from 6", 2, "past the last place"},
           {"pidigits 5 --format fancy", 2, "'fancy' is not one of plain, grouped"},
           {"pidigits 5 --device abacus", 2, "'abacus' is not a device"},
           {"pidigits 5 --threads 1m", 2, "threads"},
           {"pidigits 5 --base 8", 2, "'8' is not one of 10, 16"},
           {"pidigits 5 --base 10 --hex", 2, "contradict"},
           {"pidigits help bench py", 2, "'bench' has no command 'py'"},
           {"pidigits 5 --colour", 2, "--colour"},
           {"pidigits 5 -o ''", 2, "empty"},
           {"pidigits 5 -o pi --report ./pi", 2, "both name"},
           {"pidigits bench", 2, "needs one of pi, multiply"},
           {"pidigits 1e13 -o /dev/null --report report.json", 3, "digits"},
           {"pidigits 9e18 -o /dev/null", 3, "digits"},
           {"pidigits bench pi --sizes 10,1e13", 3, "at most"},
           {"pidigits bench multiply --sizes 10,9e18", 3, "at most"},
           {"pidigits stress --digits 1e13", 3, "digits"},
           {"CUDA_VISIBLE_DEVICES= pidigits 5 --device cuda", 3, "CUDA"},
           {"pidigits 1e9 -o missing/pi.txt", 4, "No such file"},
           {"pidigits 1e9 --report missing/report.json", 4, "No such file"},
           {"pidigits 1e18 -o pi.txt", 3, "the disk has room for"},
           {"pidigits 5 >/dev/full", 4, "No space left"},
           {"pidigits 1e9 --report report.json >&-", 4, "standard output"},
           {"ulimit -f 8; pidigits 1e5 -o pi.txt", 4, "File too large"}}) {
    const Scratch folder;
    const Outcome outcome = folder.shell(command);
    CAPTURE(command, outcome.err);
    CHECK(outcome.status == status);
    CHECK(outcome.out.empty());
    CHECK(has(outcome.err, says));
    CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
    CHECK(folder.names().empty());
  }
}

#ifndef __SANITIZE_ADDRESS__  // which maps terabytes
TEST_CASE("a limit on the address space counts as the memory at hand") {
  const Outcome outcome = shell("ulimit -v 500000; pidigits 1e9 --device cpu -o /dev/null");
  CHECK(outcome.status == 3);
  CHECK(has(outcome.err, "digits"));
}
#endif

TEST_CASE("the report holds the digits' statistics") {
  const Scratch folder;
  REQUIRE(folder.shell("pidigits 10 -o pi.txt --report report.json").status == 0);
  CHECK(folder.read("pi.txt") == "3.1415926535\n");
  const std::string report = folder.shell("tr -d ' \\n' <report.json").out;
  for (const char* part : {R"({"schema":1,)", R"("digits":10,"base":10,"algorithm":"chudnovsky")",
                           R"({"name":"bbp","passed":true,)", R"("last_digits":"1415926535")",
                           R"("digit_counts":[0,2,1,1,1,3,1,0,0,1])", R"("digit_hash":"31415926535")"}) {
    CAPTURE(report, part);
    CHECK(has(report, part));
  }
}

TEST_CASE("pipes and the standard streams are written, never replaced") {
  CHECK(shell("mkfifo pipe; pidigits 5 -o pipe & cat pipe; wait; test -p pipe").out == "3.14159\n");
  CHECK(shell("echo before; pidigits 5 -o /dev/stdout; echo after").out == "before\n3.14159\nafter\n");
}

TEST_CASE("a closed pipe ends the run quietly") {
  const Scratch folder;
  const Outcome outcome = folder.shell("{ pidigits 3e5 --report report.json; echo $? >&2; } | head -c 4");
  CHECK(outcome.out == "3.14");
  CHECK(outcome.err == fmt::format("{}\n", 128 + SIGPIPE));
  CHECK(folder.names().empty());
}

TEST_CASE("a signal stops the run within a second and keeps the old file") {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const Scratch folder;
    folder.write("pi.txt", "old");
    const Outcome outcome = folder.shell(
        fmt::format("timeout --preserve-status -k 1 -s {} 0.3 pidigits 5e7 --device cpu -o pi.txt", signal));
    CHECK(outcome.status == 128 + signal);
    CHECK(outcome.err.empty());
    CHECK(folder.names() == Names{"pi.txt"});
    CHECK(folder.read("pi.txt") == "old");
  }
}

TEST_CASE("a terminal gets a long result abridged, unless it asks for all") {
  const std::string abridged = on_terminal("pidigits 10001 -q").out;
  CHECK(abridged.starts_with("3.14159265358979323846264338327950288419716939937510..."));
  CHECK(has(abridged, "52563756785\r\n"));
  CHECK(has(abridged, "-o FILE"));
  CHECK(on_terminal("pidigits 10000 -q").out.size() == 10'004);
  CHECK(on_terminal("pidigits 10001 -q -o -").out.size() == 10'005);
}

TEST_CASE("a terminal shows progress, and the result starts on a clean line") {
  const Outcome outcome = on_terminal("pidigits stress --device cpu --duration 1s --digits 1000 --json");
  CAPTURE(outcome.out);
  CHECK(outcome.status == 0);
  CHECK(has(outcome.out, "failures 0"));
  CHECK(has(outcome.out, "1 s left"));
  CHECK(has(outcome.out, "\r\x1b[K{"));
}

TEST_CASE("a stress test that finished no round is no pass", "[long]") {
  const Outcome outcome = shell("pidigits stress --device cpu --duration 0s --json");
  CHECK(outcome.status == 1);
  CHECK(has(outcome.out, R"("rounds": 0)"));
  CHECK(has(outcome.err, "no round finished"));
}

TEST_CASE("a choice that will not have the effect that it suggests gets a warning") {
  for (const auto& [arguments, warning] : std::vector<std::pair<std::string, std::string>>{
           {"5 --multiply cufft", "--multiply cufft has no effect on cpu"},
           {"5 --multiply cufft --dry-run", "--multiply cufft has no effect on cpu"}}) {
    const Outcome outcome = shell("pidigits " + arguments + " -q");
    CAPTURE(arguments, outcome.err);
    CHECK(outcome.status == 0);
    CHECK((warning.empty() ? outcome.err.empty() : has(outcome.err, warning)));
  }
}

TEST_CASE("a multiplier is either used or warned of", "[device]") {
  for (const std::string name : {"cufft", "ntt", "gmp"}) {
    const Outcome outcome =
        shell(fmt::format("pidigits 5 -q --report - --multiply {} --device {}", name, device_id(device())));
    CAPTURE(name, outcome.err);
    CHECK(outcome.status == 0);
    CHECK(has(outcome.out, fmt::format(R"("multiply": "{}")", name)) != has(outcome.err, "has no effect"));
  }
}

TEST_CASE("the command help prints what --help does, with the examples as they were written") {
  for (const std::string command : {"", "bbp", "bench pi", "help"}) {
    const Outcome outcome = shell("pidigits help " + command);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == output_of("pidigits " + command + " --help"));
  }
  CHECK(has(shell("pidigits help").out, "\n  pidigits 1e9 -o pi.txt            a billion, to a file\n"));
  CHECK(has(shell("pidigits help bbp").out, "\n\nExamples:\n  pidigits bbp --from 1e9\n  pidigits bbp"));
}

TEST_CASE("the program describes itself and the machine", "[long]") {
  CHECK(has(shell("pidigits --help").out, "Examples:\n  pidigits 1000"));
  CHECK(has(shell("pidigits bench pi --help").out, "--sizes"));
  CHECK(shell("pidigits --version").out.starts_with("pidigits " PIDIGITS_VERSION " "));
  CHECK(has(shell("pidigits devices").out, "\ncpu "));
  CHECK(has(shell("pidigits devices --json").out, R"("id": "cpu")"));
}

}  // namespace
}  // namespace pidigits::test
