// What a killed run leaves goes with the next run, and what a living run writes stays.
#include <fmt/format.h>

#include <csignal>

#include "output/output.hpp"
#include "support/faulty_disk.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

using Entries = std::vector<std::string>;

TEST_CASE("the next run removes what a killed one has left") {
  const std::string long_name(200, 'x');
  for (const auto& [killed, next] : std::vector<std::pair<std::string, std::string>>{
           {"9 -o out", "9 -o out"},
           {"9 -o out", "9 --report ./out"},
           {"9 -o /dev/null --report out", "bbp --from 1 -o out"},
           {"9 -o a --hex-output b", "9 -o b --hex-output a"},
           {"900 --block-size 100 -o p", "200 --block-size 100 -o p"},
           {"900 --block-size 100 -o p", "200 -o p.ycd"},
           {"9 -o " + long_name, "9 -o " + long_name},
           {"300 --block-size 100 -o " + long_name, "200 --block-size 100 -o " + long_name},
           {"9 -o out", "9 | pidigits read - -o out"},
           {"baseline heat --size 8 --image out", "baseline heat --size 8 --image out"}}) {
    const Scratch folder;
    CAPTURE(killed, next);
    REQUIRE(folder.shell(with_faulty_disk("DISK_KILL='fsync *.tmp'", killed + " --device cpu")).status ==
            128 + SIGKILL);
    REQUIRE(folder.shell("ls .pidigits-*.tmp").status == 0);
    REQUIRE(folder.shell("pidigits " + next + " --device cpu").status == 0);
    CHECK(folder.shell("ls -A").out == folder.shell("ls").out);
  }
}

TEST_CASE("a run that is killed while it renames leaves old files only until the next") {
  const Scratch folder;
  const std::string job = "300 --block-size 100 -o p";
  REQUIRE(folder.shell("pidigits " + job).status == 0);
  folder.shell(with_faulty_disk("DISK_KILL='rename */p - 1.ycd'", job));
  REQUIRE(folder.shell("ls .pidigits-*.old").status == 0);
  REQUIRE(folder.shell("pidigits " + job).status == 0);
  CHECK(folder.names() == Entries{"p - 0.ycd", "p - 1.ycd", "p - 2.ycd"});
}

TEST_CASE("leftovers of version 0.1 go too, but not those of other outputs, or one that is being read") {
  const Scratch folder;
  const Entries others{".pidigits-0123abcd-e.txt.tmp", ".pidigits-0123abcd-pi.txt.tmp.kept",
                       ".pidigits-89abcdef-pi.txt.tmp", ".pidigits-my-notes-pi.txt.tmp", "pi.txt"};
  for (const std::string& name : others) folder.write(name, "3.14\n");
  folder.write(".pidigits-0123abcd-pi.txt.tmp", "3.1");
  REQUIRE(folder.shell("pidigits read .pidigits-89abcdef-pi.txt.tmp -o pi.txt").status == 0);
  CHECK(folder.names() == others);

  // That version held no lock, and had only its latest block open.
  const Scratch blocks;
  const std::string job = "pidigits 100 --block-size 100 -o p";
  blocks.write(".pidigits-00000000-p - 0.ycd.tmp", "");
  REQUIRE(blocks.shell(job + " 3>'.pidigits-11111111-p - 1.ycd.tmp'").status == 0);
  CHECK(blocks.names().size() == 3);
  REQUIRE(blocks.shell(job).status == 0);
  CHECK(blocks.names() == Entries{"p - 0.ycd"});
}

TEST_CASE("a run that is still writing keeps its files, the closed ones too") {
  const Scratch folder;
  constexpr int kBlocks = 40;
  const auto block = [&](int number) { return folder.path(fmt::format("p - {}.ycd", number)); };
  FinishedFiles finished;
  Output output(block(0));
  for (int number = 1; number <= kBlocks; ++number) {
    output.write("mine");
    output.finish(finished);
    output.continue_with(Destination(block(number)));
  }
  REQUIRE(folder.shell("pidigits 200 --block-size 100 -o p").status == 0);
  finished.commit();
  CHECK(folder.shell("cat p*.ycd | wc -c").out == fmt::format("{}\n", 4 * kBlocks));
}

}  // namespace
}  // namespace pidigits::test
