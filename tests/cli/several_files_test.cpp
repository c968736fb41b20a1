// One run, several files: blocks, hex beside decimals, and the report that lists them.
#include <fmt/format.h>

#include <csignal>
#include <list>
#include <nlohmann/json.hpp>
#include <thread>

#include "platform/signals.hpp"
#include "support/faulty_disk.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

using Listing = std::vector<std::string>;

TEST_CASE("blocks are named and filled as y-cruncher's are") {
  const Scratch folder;
  REQUIRE(folder.shell("pidigits 1050 --block-size 500 -o pi.ycd --hex-output hex.ycd").status == 0);
  CHECK(folder.names() == Listing{"hex - 0.ycd", "hex - 1.ycd", "pi - 0.ycd", "pi - 1.ycd", "pi - 2.ycd"});
  CHECK(folder.shell("pidigits verify pi*").out == "correct: 1,050 decimal places\n");
  CHECK(folder.shell("pidigits verify hex*").out == "correct: 872 hex places\n");
  CHECK(folder.shell("pidigits verify 'pi - 1.ycd'").out == "correct: 500 decimal places from place 501\n");
  CHECK(has(folder.read("pi - 1.ycd"), "TotalDigits:\t0\r\n\r\nBlocksize:\t500\r\nBlockID:\t1\r\n"));
  CHECK(has(folder.read("pi - 2.ycd"),
            "\t3.14159265358979323846264338327950288419716939937510\r\n\r\nTotalDigits:\t1050\r\n"));

  const Outcome shorter = folder.shell("pidigits 1000 --block-size 500 -o pi.ycd -q");
  CHECK(has(shorter.err, "'pi - 2.ycd' was there before"));
  CHECK(has(folder.read("pi - 1.ycd"), "TotalDigits:\t0\r\n"));
  CHECK(folder.names().size() == 5);
}

TEST_CASE("hex digits go beside the decimals, as text unless their name says otherwise") {
  const Scratch folder;
  CHECK(folder.shell("pidigits 10 --from 9 --hex-output h").out == "35\n");
  CHECK(folder.read("h") == "3.243f6a88\n");
  CHECK(folder.shell("pidigits 10 --format ycd -o pi.ycd --hex-output -").out == "3.243f6a88\n");
  CHECK(folder.shell("pidigits 10 --format grouped -o /dev/null --hex-output -")
            .out.starts_with("3.\n243f6a88  "));
  CHECK(folder.shell("pidigits 4 --constant=-255.5 -o /dev/null --hex-output -").out == "-ff.800\n");
  CHECK(folder.shell("pidigits 4 --constant '1/4096 + exp(-1e12)' --hex-output h -q").status == 2);
  CHECK(folder.read("h") == "3.243f6a88\n");
}

TEST_CASE("outputs that cannot work are refused before computing") {
  for (const auto& [arguments, status, cause] : std::vector<std::tuple<std::string, int, std::string>>{
           {"1000 --block-size 500", 2, "-o pi.ycd"},
           {"1000 --block-size 99 -o pi", 2, "at least 100"},
           {"1e12 --block-size 100 -o pi", 2, "take 40000000 or more"},
           {"1000 --block-size 500 -o pi --format plain", 2, "--format ycd"},
           {"1000 --block-size 500 -o pi --from 501", 2, "place 1"},
           {"1000 --block-size 500 -o pi --hex-output pi.ycd", 2, "both name"},
           {"1000 --block-size 500 -o pi --report 'pi - 1.ycd'", 2, "both name"},
           {"1000 --hex-output -", 2, "both name standard output"},
           {"1000 --hex-output h --report ./h", 2, "--hex-output and --report"},
           {"1000 --hex --hex-output h", 2, "beside decimals"},
           {"1 --hex-output h", 2, "at least 2"},
           {"1000 -o pi --hex-output missing/h", 4, "missing/h"}}) {
    const Scratch folder;
    const Outcome outcome = folder.shell("pidigits " + arguments);
    CAPTURE(arguments, outcome.err);
    CHECK(outcome.status == status);
    CHECK(has(outcome.err, cause));
    CHECK(folder.names().empty());
  }
  CHECK(shell("mkdir 'pi - 1.ycd'; pidigits 1e15 --block-size 5e14 -o pi").status == 4);
  const std::string two_files = "1e5 --device cpu -o pi --hex-output h";
  CHECK(shell(with_faulty_disk("DISK_FREE=150000", two_files)).status == 3);
  CHECK(shell(with_faulty_disk("DISK_FREE=200000", two_files)).status == 0);
}

TEST_CASE("all files of a run appear, or none does") {
  const Scratch folder;
  folder.write("pi - 1.ycd", "old");
  const std::string job = "2e5 --device cpu --block-size 100 -o pi.ycd --hex-output ";
  const auto visible = [&] { return folder.shell("ls").out; };
  SECTION("where the last one cannot be written") {
    CHECK(folder.shell("pidigits " + job + "/dev/full").status == 4);
    CHECK(folder.names() == Listing{"pi - 1.ycd"});
  }
  SECTION("where a signal comes after thousands of them") {
    const std::string run =
        with_faulty_disk("DISK_INTERRUPT='fsync *hex.tmp'", job + "hex --checkpoint ../saved");
    CHECK(folder.shell(run + " & wait $!").status == 128 + SIGINT);
    CHECK(folder.names() == Listing{"pi - 1.ycd"});
  }
  SECTION("where one cannot be renamed") {
    const Outcome outcome = folder.shell(with_faulty_disk("DISK_FAIL='rename */pi - 7.ycd'", job + "hex"));
    CHECK(outcome.status == 4);
    CHECK(has(outcome.err, "kept as .pidigits-*"));
    CHECK(visible() == "pi - 1.ycd\n");
    CHECK(folder.names().size() == 2002);
    CHECK(folder.shell("pidigits verify .pidigits-*-'pi - '?.ycd.tmp.kept").out ==
          "correct: 1,000 decimal places\n");
  }
  CHECK(folder.read("pi - 1.ycd") == "old");
}

TEST_CASE("a signal waits until the renaming is over") {
  const Scratch folder;
  folder.write("pi - 0.ycd", "old");
  const std::string run =
      with_faulty_disk("DISK_INTERRUPT='rename */pi - 1.ycd'", "300 --block-size 100 -o pi");
  CHECK(folder.shell(run + " & wait $!").status == 128 + SIGINT);
  CHECK(folder.names() == Listing{"pi - 0.ycd", "pi - 1.ycd", "pi - 2.ycd"});
  CHECK(folder.shell("pidigits verify *").status == 0);
}

TEST_CASE("threads may make any number of temporary files") {
  const Scratch folder;
  {
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int thread = 0; thread < 4; ++thread) {
      threads.emplace_back([&folder, thread] {
        std::list<TemporaryPath> paths;
        for (int file = 0; file < 300; ++file) {
          const std::string name = fmt::format("{}-{}", thread, file);
          paths.emplace_back(folder.path(name));
          folder.write(name, "");
        }
        paths.front().keep();
      });
    }
  }
  CHECK(folder.names() == Listing{"0-0", "1-0", "2-0", "3-0"});
}

TEST_CASE("the report is a record of the run") {
  const Scratch folder;
  REQUIRE(
      folder
          .shell(
              "pidigits 1000 --device cpu --threads 1 --block-size 600 -o 'my pi' --hex-output h --report r")
          .status == 0);
  const auto report = nlohmann::json::parse(folder.read("r"));
  CHECK(report.at("command").at(9) == "my pi");
  CHECK(report.at("threads") == 1);
  CHECK(report.at("driver").is_null());
  CHECK(report.at("build").at("cuda").is_null() == !kHasCuda);
  CHECK(has(report.at("system").at("os"), "Linux"));
  const std::string date = report.at("date");
  CHECK(folder.shell(fmt::format("test $(( $(date +%s) - $(date -d {} +%s) )) -lt 600", date)).status == 0);

  REQUIRE(report.at("outputs").size() == 3);
  for (const auto& file : report.at("outputs")) {
    CHECK(file.at("bytes") == folder.read(file.at("path")).size());
    CHECK(file.at("format") == (file.at("base") == 10 ? "ycd" : "plain"));
  }
  CHECK(report.at("hex").at("digits") == 830);
  CHECK(folder.read("h").ends_with(report.at("hex").at("last_digits").get<std::string>() + '\n'));

  for (const auto& check : report.at("checks")) CHECK(has(check.at("compared"), " with "));
  const auto& bbp = report.at("checks").at(0);
  CHECK(folder.shell("pidigits bbp --from " + bbp.at("place").dump()).out ==
        bbp.at("digits").get<std::string>() + '\n');
}

}  // namespace
}  // namespace pidigits::test
