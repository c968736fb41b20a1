// Units, argument parsing, progress lines, JSON and output files.
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "cli/console.hpp"
#include "cli/options/parser.hpp"
#include "cli/options/units.hpp"
#include "cli/progress.hpp"
#include "output/output.hpp"
#include "platform/error.hpp"
#include "report/json.hpp"
#include "report/units.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::cli {
namespace {

using Names = std::vector<std::string>;

// The message of the InputError that `read` throws.
template <class Read>
std::string refusal(Read read) {
  try {
    read();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST_CASE("counts are read as people type them") {
  for (const char* text : {"10000000", "10,000,000", "10_000_000", "10'000'000", "1e7", "1E+7", "0.1e8",
                           "10^7", "10**7", "10m", "10M", "10,000k", "0.01b", "10 million", " 1e7\r"}) {
    CAPTURE(text);
    CHECK(parse_count(text) == 10'000'000);
  }
  CHECK(parse_count("2^20") == 1 << 20);
  CHECK(parse_count("2.5e9") == 2'500'000'000);
  CHECK(parse_count("1.001k") == 1001);
  CHECK(parse_count("9007199254740993") == 9'007'199'254'740'993);  // no double holds it
  CHECK(parse_count("9,223,372,036,854,775,807") == INT64_MAX);
  CHECK(parse_counts("1e5,200,2^10") == std::vector<u64>{100'000, 200, 1024});
  CHECK(parse_counts("262, 144,1000,200") == std::vector<u64>{262, 144, 1000, 200});
  for (const char* text : {"1,000,000", "262,144", "1e5,1,500", "1,500k"})
    CHECK_THROWS_WITH(parse_counts(text), ContainsSubstring("ambiguous"));
  CHECK_THROWS_AS(parse_counts("1e5,"), InputError);
}

TEST_CASE("a bad count is refused, quoted and explained") {
  const std::vector<std::pair<const char*, Names>> cases = {
      {"must be at least 1", {"0", "0e5", "0^3", "0k"}},
      {"is negative", {"-1", "-1e3"}},
      {"is not a whole number", {"1.5", "1.2345k", "1.25e1"}},
      {"is too large", {"2^63", "2^64", "1e30", "1e9999999999", "9223372036854775808", "99^99", "10000000t"}},
      {"has too many digits", {"18446744073709551617"}},
      {"is ambiguous", {"1.000", "2.500"}},
      {"is not a count",
       {"", "ten", "10x", "1,5", "1,0000", "1000,000", "0,500", "1.000.000", "1e", "1e-3", "2^"}}};
  for (const auto& [why, texts] : cases) {
    for (const std::string& text : texts) {
      const std::string message = refusal([&] { parse_count(text); });
      CAPTURE(message);
      CHECK(message.starts_with("'" + text + "' " + why));
    }
  }
}

TEST_CASE("sizes and durations are read with their units") {
  CHECK(parse_size("512MiB") == u64{512} << 20);
  CHECK(parse_size("8G") == u64{8} << 30);
  CHECK(parse_size("1.5 gib") == u64{3} << 29);
  CHECK(parse_size("8GB") == 8'000'000'000);
  for (const char* text : {"", "0", "-1G", "8X", "G", "9999999999T"})
    CHECK_THROWS_AS(parse_size(text), InputError);

  CHECK(parse_duration("90s") == 90);
  CHECK(parse_duration("90") == 90);
  CHECK(parse_duration("10m") == 600);
  CHECK(parse_duration("1H30M") == 5400);
  CHECK(parse_duration("0.25s") == 0.25);
  CHECK(parse_duration("0s") == 0);
  for (const char* text : {"", "-1s", "1h30", "s", "5 years"})
    CHECK_THROWS_AS(parse_duration(text), InputError);
}

TEST_CASE("figures are shown to three places, never as powers of ten") {
  CHECK(count_text(10'000'000) == "10,000,000");
  CHECK(size_text(u64{3} << 29) == "1.5 GiB");
  CHECK(size_text(1023) == "0.999 KiB");
  CHECK(size_text(UINT64_MAX) == "16 EiB");
  CHECK(duration_text(3e-8) == "0.03 us");
  CHECK(duration_text(0.01234) == "12.3 ms");
  CHECK(duration_text(0.9999) == "1 s");
  CHECK(duration_text(428) == "7 min 8 s");
  CHECK(duration_text(7500) == "2 h 5 min");
}

TEST_CASE("the time left counts down between updates") {
  CHECK(progress_line("series", 0, 0, 1) == "[....................]   0%  series");
  CHECK(progress_line("series", 0.25, 10, 10) == "[#####...............]  25%  series, 30 s left");
  CHECK(progress_line("series", 0.25, 10, 15) == "[#####...............]  25%  series, 25 s left");
  CHECK(progress_line("series", 0.25, 10, 45) == "[#####...............]  25%  series");
  // A run that resumed at 50% has done a quarter in its ten seconds, not three.
  CHECK(progress_line("series", 0.5, 0, 1, 0.5) == "[##########..........]  50%  series");
  CHECK(progress_line("series", 0.75, 10, 10, 0.5) == "[###############.....]  75%  series, 10 s left");
}

TEST_CASE("arguments reach the command that they follow") {
  u64 count = 0;
  Names files;
  bool json = false;
  const Command inner{.name = "inner",
                      .summary = "",
                      .options = {required(text_list_option("FILE", "FILE", "", files)), json_flag(json)},
                      .action = [] { return Exit::wrong; }};
  const Command root{.name = "root",
                     .summary = "",
                     .options = {count_option("-n,--count", "N", "", count)},
                     .action = [] { return Exit::done; },
                     .subcommands = {inner}};
  const auto run = [&](std::vector<const char*> arguments) {
    arguments.insert(arguments.begin(), "root");
    return parse_arguments(root, static_cast<int>(arguments.size()), arguments.data())();
  };

  CHECK(run({"--count=1k"}) == Exit::done);
  CHECK(count == 1000);
  CHECK(run({"inner", "a,b", "-", "--json", "inner"}) == Exit::wrong);
  CHECK(files == Names{"a,b", "-", "inner"});
  CHECK(json);
  CHECK(refusal([&] { run({"-n", "-1"}); }) == "--count: '-1' is negative");
  CHECK(refusal([&] {
          run({"-n", "1", "inner", "a"});
        }) == "the command 'inner' must come before its options");
  CHECK_THROWS_AS(run({"inner"}), InputError);
  CHECK_THROWS_AS(run({"inner", "a", "-n", "1"}), InputError);
  CHECK_THROWS_AS(run({"-n", "1", "-n", "2"}), InputError);
}

TEST_CASE("JSON keeps its members' order and its integers' last bits") {
  const Json json =
      Json::object({{"z", UINT64_MAX}, {"a", value_or_null(std::optional<int>())}, {"m", std::vector{-1}}});
  CHECK(json_text(json) == "{\n  \"z\": 18446744073709551615,\n  \"a\": null,\n  \"m\": [\n    -1\n  ]\n}\n");
}

TEST_CASE("an output file appears whole or not at all") {
  const test::Scratch folder;
  folder.write("pi.txt", "old");
  REQUIRE(chmod(folder.path("pi.txt").c_str(), 0600) == 0);
  std::filesystem::create_symlink("pi.txt", folder.path("link"));
  for (const bool commit : {false, true}) {
    {
      Output output(folder.path("link"));
      CHECK(folder.names() == Names{"link", "pi.txt"});
      output.write("new");
      CHECK(folder.read("pi.txt") == "old");
      if (commit) output.commit();
    }
    CHECK(folder.read("pi.txt") == (commit ? "new" : "old"));
    CHECK(folder.names() == Names{"link", "pi.txt"});
  }
  CHECK(folder.shell("stat -c '%F %a' link pi.txt").out == "symbolic link 777\nregular file 600\n");
}

// Runs `work` in a process of its own, and returns its wait status.
int in_child(const std::function<void()>& work) noexcept {
  const pid_t child = fork();
  if (child == 0) {
    work();
    _exit(0);
  }
  int status = -1;
  return waitpid(child, &status, 0) == child ? status : -1;
}

TEST_CASE("a signal removes a half-written file") {
  const test::Scratch folder;
  const int status = in_child([&] {
    handle_signals();
    Output output(folder.path("pi.txt"));
    output.write("3.14");
    if (!folder.names().empty()) raise(SIGINT);
  });
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGINT));
  CHECK(folder.names().empty());
}

TEST_CASE("with standard error closed, messages stay out of the digits") {
  const test::Scratch folder;
  const int status = in_child([&] {
    close(STDERR_FILENO);
    reserve_standard_streams();
    Output output(folder.path("pi.txt"));
    output.write("3.14");
    note("half way");
    output.commit();
  });
  CHECK(status == 0);
  CHECK(folder.read("pi.txt") == "3.14");
}

TEST_CASE("an output that cannot be written is refused before it is used") {
  const test::Scratch folder;
  std::filesystem::create_symlink("loop", folder.path("loop"));
  for (const std::string& name : Names{"missing/pi.txt", "missing/", ".", "loop", std::string(300, 'x')}) {
    CHECK_THROWS_AS(Output(folder.path(name)), FileError);
  }
  CHECK_THROWS_AS(Destination(folder.path("pi.txt")).require_room(u64{1} << 62, u64{1} << 62), ResourceError);
  CHECK_NOTHROW(Destination("/dev/null").require_room(u64{1} << 62, u64{1} << 62));
  CHECK(folder.names() == Names{"loop"});
}

}  // namespace
}  // namespace pidigits::cli
