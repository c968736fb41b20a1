// No command writes over its own input or its other output, and a name chooses the format.
#include <fmt/format.h>

#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

// Each file has several names. `here` is a link to the folder itself, and `to-new` one to a missing file.
constexpr const char* kFilesWithAliases =
    "pidigits 300 -q -o pi && pidigits read pi --block-size 100 -o b.ycd && echo 141 >list && "
    "echo '{Formula : {Pi : {}}}' >f.cfg && ln -s pi soft && ln pi hard && ln -s . here && "
    "ln -s new to-new && ln 'b - 1.ycd' block && ln -s 'c - 0.ycd' 'c - 1.ycd' && "
    "mkdir saved && ! pidigits 300 -q --checkpoint saved >/dev/full && ln saved/*value*.ckpt piece";

TEST_CASE("an output that is also an input or another output is refused, by whatever path") {
  const Scratch folder;
  REQUIRE(folder.shell(kFilesWithAliases).status == 0);
  const auto contents = [&] {
    return folder.shell("find . | sort; find . -type f | sort | xargs -d '\\n' cksum").out;
  };
  const std::string before = contents();
  for (const char* arguments : {"read pi --count 9 -o pi",
                                "read pi --count 9 -o soft",
                                "read soft --count 9 -o ./here/pi",
                                "read hard --count 9 -o pi",
                                "read - --count 9 -o pi <hard",
                                "read /dev/stdin --count 9 -o pi <pi",
                                "read pi >>pi",
                                "read pi --formula f.cfg -o f.cfg",
                                "read b*.ycd -o block",
                                "read b*.ycd --block-size 200 -o here/b.ycd",
                                "read block --block-size 100 -o b.ycd",
                                "verify pi >>soft",
                                "verify pi --formula f.cfg >>f.cfg",
                                "stats - <pi >>pi",
                                "search 141 --file pi >>hard",
                                "search --strings list --digits 9 >>list",
                                "9 --formula f.cfg -o f.cfg",
                                "9 --formula f.cfg --report here/f.cfg",
                                "9 --formula f.cfg --hex-output f.cfg",
                                "9 --formula - -o f.cfg <f.cfg",
                                "9 --formula f.cfg --dry-run --report f.cfg",
                                "9 -o pi --report hard",
                                "9 -o pi --hex-output soft",
                                "9 -o new --report to-new",
                                "9 -o new --hex-output here/here/new",
                                "9 --report pi >>pi",
                                "9 --hex-output soft >>pi",
                                "9 --hex-output /dev/stdout",
                                "9 --dry-run --report pi >>pi",
                                "200 --block-size 100 -o c.ycd",
                                "200 --block-size 100 -o b.ycd --report block",
                                "300 --checkpoint saved -o piece",
                                "300 --checkpoint saved >>piece",
                                "300 --checkpoint saved --report here/saved/pidigits.lock",
                                "300 --checkpoint fresh -o fresh/pidigits-digits.ckpt",
                                "bbp --from 1 --checkpoint fresh/ -o fresh/pidigits.part",
                                "stress --duration 1s --digits 100 --log pi >>hard",
                                "baseline heat --size 8 --image pi >>pi"}) {
    const Outcome outcome = folder.shell(fmt::format("pidigits {}", arguments));
    CAPTURE(arguments, outcome.err);
    CHECK(outcome.status == 2);
    CHECK(outcome.out.empty());
    REQUIRE(contents() == before);
  }
  CHECK(folder.shell("pidigits 9 -o messages 2>messages").status == 2);
  CHECK(has(folder.read("messages"), "is also standard error"));
}

TEST_CASE("outputs may share a device, or a stream that they are named as") {
  CHECK(shell("pidigits 9 -o /dev/null --hex-output /dev/null --report /dev/null >/dev/null").status == 0);
  CHECK(shell("pidigits 5 -q --report - >both 2>&1 && head -2 both").out == "3.14159\n{\n");
  CHECK(shell("pidigits 5 -q --report /dev/stderr 2>report && head -1 report").out == "3.14159\n{\n");
  CHECK(shell("ln -s /dev/stdout log; echo a; pidigits 5 -o log; test -L log").out == "a\n3.14159\n");
  CHECK(shell("echo old >pi; pidigits 5 -o pi >>pi <pi && cat pi").out == "3.14159\n");
}

TEST_CASE("a name that ends in .ycd chooses that format, unless an option says otherwise") {
  for (const auto& [arguments, verdict] :
       {std::pair{"200 -o p.ycd", "correct: 200 decimal places\n"},
        {"200 -o P.YCD", "correct: 200 decimal places\n"},
        {"200 -o /dev/null --hex-output p.ycd", "correct: 166 hex places\n"},
        {"200 | pidigits read - -o p.ycd", "correct: 200 decimal places\n"},
        {"bbp --from 1 --count 200 -o p.ycd", "correct: 200 hex places\n"}}) {
    CAPTURE(arguments);
    CHECK(shell(fmt::format("pidigits {} && head -c 11 * && pidigits verify *", arguments)).out ==
          std::string("#Compressed") + verdict);
  }
  CHECK(shell("pidigits 5 -o p.ycd --format plain && cat p.ycd").out == "3.14159\n");
  CHECK(shell("pidigits 5 -o p.ycd --hex-output h && cat h").out == "3.243f\n");
  CHECK(shell("pidigits 5 --from 2 -o p.ycd").status == 2);
  CHECK(shell("pidigits bbp --from 2 -o p.ycd").status == 2);
}

}  // namespace
}  // namespace pidigits::test
