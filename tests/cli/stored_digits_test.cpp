// read, stats and search, as a person runs them.
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

nlohmann::json json_from(const Scratch& folder, const std::string& command) {
  return nlohmann::json::parse(folder.shell(command).out);
}

TEST_CASE("read writes what the main command would, from any format") {
  const std::string number = GENERATE("", "--hex", "--constant=-1e30*e");
  const Scratch folder;
  for (const std::string stored : {"--format plain", "--format grouped", "--block-size 700"}) {
    REQUIRE(folder
                .shell(fmt::format("rm -f f*; pidigits 2000 '{}' {} -o f", number.empty() ? "-q" : number,
                                   stored))
                .status == 0);
    for (const auto& [reading, computing] :
         {std::pair{"", "2000"},
          {"--count 10", "10"},
          {"--from 1 --count 10", "10 --from 1"},
          {"--from 690 --count 20", "709 --from 690"},
          {"--from 1950 --format grouped", "2000 --from 1950 --format grouped"},
          {"--count 1234 --format ycd", "1234 --format ycd"}}) {
      CAPTURE(number, stored, reading);
      const Outcome outcome = folder.shell(fmt::format("pidigits read f* {}", reading));
      CHECK(outcome.status == 0);
      CHECK((outcome.out == folder.shell(fmt::format("pidigits {} {}", computing, number)).out));
    }
  }
}

TEST_CASE("read supplies only an integer part that it knows") {
  CHECK(shell("echo 31415 | pidigits read -").out == "3.1415\n");
  CHECK(shell("echo 1415926535 | pidigits read -").out == "3.1415926535\n");
  CHECK(shell("echo 7182818284 | pidigits read - --constant e").out == "2.7182818284\n");
  CHECK(shell("echo 7182818284 | pidigits read -").out == "7182818284\n");
  CHECK(shell("echo 26535 | pidigits read - --starts-at 6 --from 8").out == "535\n");
  CHECK(has(shell("echo 7182818284 | pidigits read - --format ycd").err, "--constant"));
}

TEST_CASE("read refuses what the file lacks, and leaves the output as it was") {
  const Scratch folder;
  folder.write("pi", "3.14159\n");
  folder.write("out", "old");
  for (const std::string arguments :
       {"pi --from 6", "pi --count 6", "pi --from 5 --count 2", "pi --from 2 --format ycd", "out"}) {
    CAPTURE(arguments);
    CHECK(folder.shell("pidigits read -o out " + arguments).status == 2);
  }
  CHECK(folder.shell("pidigits read missing -o out").status == 4);
  CHECK(folder.read("out") == "old");
  CHECK(folder.shell("pidigits read pi --device cpu --count 2 -o out && cat out").out == "3.14\n");
}

TEST_CASE("thousands of blocks need few open files") {
  const Scratch folder;
  const Outcome outcome = folder.shell(
      "ulimit -n 64; pidigits 200050 -q -o pi.txt && pidigits read pi.txt --block-size 100 -o pi.ycd && "
      "pidigits read *.ycd | cmp - pi.txt && pidigits verify *.ycd");
  CHECK(outcome.out == "correct: 200,050 decimal places\n");
  CHECK(folder.names().size() == 2002);
}

TEST_CASE("every tool refuses what looks like another base, unless the constant begins so") {
  const Scratch folder;
  REQUIRE(folder.shell("pidigits 200 -o pi && pidigits 200 --constant 1/9 -o ninth").status == 0);
  for (const std::string tool : {"read", "stats", "search 1", "verify"}) {
    CAPTURE(tool);
    CHECK(folder.shell("pidigits " + tool + " pi --base 16").status == 2);
    CHECK(folder.shell("pidigits " + tool + " ninth").status == 2);
    CHECK(folder.shell("pidigits " + tool + " ninth --constant e").status == 2);
    CHECK(folder.shell("pidigits " + tool + " ninth --constant 1/9").status == 0);
  }
}

TEST_CASE("endless input is refused before it fills the disk") {
  for (const std::string command :
       {"pidigits read /dev/zero", "pidigits stats /dev/urandom", "yes | pidigits verify -",
        "(echo 3.14159; yes 'no digits on this line') | pidigits verify -"}) {
    CAPTURE(command);
    CHECK(shell("ulimit -f 80000; " + command).status == 2);
  }
}

#ifndef __SANITIZE_ADDRESS__  // which maps terabytes
TEST_CASE("a tool does without the thread that shows its progress") {
  // No thread can have a stack that is larger than the address space.
  const Outcome outcome =
      shell("echo 3.14159 >pi; ulimit -s 8000000 && ulimit -v 4000000; pidigits stats pi");
  CHECK(outcome.status == 0);
  CHECK(has(outcome.out, "5 decimal places"));
}
#endif

TEST_CASE("stats matches a file to its report, in every format") {
  const std::string number = GENERATE("--base 10", "--hex", "--constant=-1e30*e");
  const Scratch folder;
  const auto report = json_from(folder, fmt::format("pidigits 300001 {} -o plain --report -", number));
  const std::string sha256 = folder.shell("cut -d. -f2 plain | tr -d '\\n' | sha256sum").out.substr(0, 64);
  REQUIRE(
      folder.shell("pidigits read plain --format grouped -o rows; pidigits read rows --block-size 1e5 -o b")
          .status == 0);
  for (const std::string files : {"plain", "rows", "b*"}) {
    CAPTURE(number, files);
    const auto found = json_from(folder, "pidigits stats --json " + files);
    for (const char* key : {"base", "digit_counts", "digit_hash"}) CHECK(found.at(key) == report.at(key));
    CHECK(found.at("places") == 300'001);
    CHECK(found.at("sha256") == sha256);
  }
}

TEST_CASE("stats gives each digit's first longest run") {
  const Scratch folder;
  const auto found = json_from(folder, "echo 0022122211 | pidigits stats - --starts-at 101 --json");
  const auto& runs = found.at("longest_runs");
  CHECK(runs.at(0) == nlohmann::json{{"length", 2}, {"place", 101}});
  CHECK(runs.at(1) == nlohmann::json{{"length", 2}, {"place", 109}});
  CHECK(runs.at(2) == nlohmann::json{{"length", 3}, {"place", 106}});
  CHECK(runs.at(3) == nlohmann::json{{"length", 0}, {"place", nullptr}});
  CHECK(found.at("digit_hash") == "22122211");
  CHECK(std::abs(found.at("chi_square").get<double>() - (1 + 4 + 16 + 7)) < 1e-9);

  folder.write("ninth", "0." + std::string(600'000, '1'));
  CHECK(has(folder.shell("pidigits stats ninth --constant 1/9").out,
            "    1          600,000      600,000                1\n"));
}

TEST_CASE("search finds a list of strings, in files and in computed digits") {
  const Scratch folder;
  folder.write("list", "999-999\r\n\r\n0123456789\r\n14\r\n14");
  REQUIRE(folder.shell("pidigits 1000 -o pi").status == 0);
  for (const std::string digits : {"pi", "--file pi", "--digits 1000"}) {
    const Outcome outcome = folder.shell("pidigits search --strings list " + digits);
    CHECK(outcome.status == 0);
    CHECK(outcome.out == "999-999\t762\n0123456789\tnone\n14\t1\n14\t1\n");
    CHECK(outcome.err == "Found 3 of 4 strings in places 1 to 1,000.\n");
  }
  const auto rows = json_from(folder, "pidigits search --strings - --file pi --json <list").at("matches");
  REQUIRE(rows.size() == 4);
  CHECK(rows.at(0) == nlohmann::json{{"string", "999-999"}, {"place", 762}});
  CHECK(rows.at(1).at("place").is_null());
  CHECK(folder.shell("echo 0123456789 | pidigits search --strings - --file pi").status == 1);
  for (const std::string usage : {"--file pi", "14 --strings list --file pi",
                                  "--strings list --all --file pi", "--strings - --file - <list"}) {
    CHECK(folder.shell("pidigits search " + usage).status == 2);
  }
  CHECK(folder.shell("pidigits search 999999 pi").out == "762\n");
  CHECK(folder.shell("pidigits search --strings missing --file pi").status == 4);
}

TEST_CASE("search gives JSON for one string too") {
  const auto json = [](const std::string& arguments) {
    return json_from(Scratch(), "pidigits search 99999 --json " + arguments).at("matches").dump();
  };
  CHECK(json("--digits 1000") == R"([{"place":762,"string":"99999"}])");
  CHECK(json("--digits 1000 --all") == R"([{"place":762,"string":"99999"},{"place":763,"string":"99999"}])");
  CHECK(json("--digits 700") == R"([{"place":null,"string":"99999"}])");
  CHECK(json("--digits 700 --all") == R"([{"place":null,"string":"99999"}])");
}

TEST_CASE("search is not misled by a boundary that only a short try sees") {
  const Outcome close = shell("pidigits search 99 --digits 2e5 --constant '2 - sqrt(2)/1e30000' -q");
  CHECK(close.out == "1\n");
  CHECK(close.err.empty());
  CHECK(shell("pidigits search 00 --digits 2e5 --constant '2 - sqrt(2)/1e30000'").out != "1\n");
}

TEST_CASE("a terminal gets the digits around a match, and the ends of a long file") {
  const Scratch folder;
  REQUIRE(folder.shell("script -qec true /dev/null").status == 0);  // util-linux's, which makes the terminal
  const auto on_terminal = [&](const std::string& command) {
    return folder.shell(fmt::format("script -qec '{}' /dev/null", command)).out;
  };
  REQUIRE(folder.shell("pidigits 20000 -o pi").status == 0);
  CHECK(on_terminal("pidigits search 999999 --file pi") ==
        "762          996051870721134[999999]837297804995105\r\n");
  const std::string ends = on_terminal("pidigits read pi");
  CHECK(ends.starts_with("3.14159"));
  CHECK(ends == on_terminal("pidigits 20000 -q"));
}

}  // namespace
}  // namespace pidigits::test
