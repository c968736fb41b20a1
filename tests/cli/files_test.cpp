#include "support/program.hpp"
#include "support/test.hpp"

using namespace pidigits::test;

TEST_CASE("verify shows the first wrong digit, and what it skipped") {
  const Scratch scratch;
  scratch.write("pi.txt", "Pi\n3.1415926535\n8979723846\n");
  const Outcome outcome = scratch.shell("pidigits verify pi.txt");
  CHECK(outcome.status == 1);
  CHECK(outcome.out ==
        "wrong: 20 decimal places; the first wrong one is place 15 (pi.txt, line 3)\n"
        "  expected  14159265358979323846\n"
        "  found     14159265358979723846\n"
        "                          ^\n");
  CHECK(has(outcome.err, "line 1: the text before the digits, \"Pi\""));
  CHECK(scratch.shell("pidigits verify pi.txt -q").err.empty());
  CHECK(scratch.shell("pidigits verify pi.txt --json | tr -d ' \\n'").out ==
        R"({"verdict":"wrong","base":10,"places":20,"first_wrong":15,"spot_check":false})");
}

TEST_CASE("verify reads every format that the program writes, from a pipe too") {
  for (const std::string format : {"plain", "grouped", "ycd"}) {
    CHECK(shell("pidigits 1234 --format " + format + " | pidigits verify -").out ==
          "correct: 1,234 decimal places\n");
    CHECK(shell("pidigits 1234 --hex --format " + format + " -o f && pidigits verify - <f").out ==
          "correct: 1,234 hex places\n");
  }
  CHECK(shell("pidigits 1234 --from 1001 --format grouped | pidigits verify - --starts-at 1001").out ==
        "correct: 234 decimal places from place 1,001\n");
  CHECK(has(shell("pidigits 9000 | pidigits verify - --method bbp").out, "spot check"));
}

TEST_CASE("verify's exit code tells a rounded end from a wrong one and from a bad file") {
  CHECK(shell("echo 3.1416 | pidigits verify -").status == 0);
  CHECK(shell("echo 3.1417 | pidigits verify -").status == 1);
  CHECK(shell("pidigits verify -").status == 2);
  CHECK(shell("pidigits verify").status == 2);
  CHECK(shell("echo 3.14 | pidigits verify - --from 3").status == 2);
  CHECK(shell("echo 243f | pidigits verify - --starts-at 1e14").status == 3);
  CHECK(shell("pidigits verify missing.txt").status == 4);
  CHECK(shell("echo 3.14 | TMPDIR=missing pidigits verify -").status == 4);
}

TEST_CASE("search prints one place a line") {
  CHECK(shell("pidigits search 99999 --digits 1000").out == "762\n");
  CHECK(shell("pidigits search 99999 --digits 1000 --all").out == "762\n763\n");
  CHECK(shell("pidigits search 6A88 --digits 1000 --hex").out == "5\n");
  CHECK(shell("echo 3.14159 >a; echo 26535 >b; pidigits search 59-26 --file a b").out == "4\n");
  CHECK(shell("echo 26535 | pidigits search 535 --file - --starts-at 6").out == "8\n");
  const Outcome none = shell("pidigits search 99999 --digits 700");
  CHECK(none.status == 1);
  CHECK(none.out.empty());
  CHECK(shell("pidigits search 99999").status == 2);
  CHECK(shell("pidigits search abc --digits 700").status == 2);
}
