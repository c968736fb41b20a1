// Finished work is never thrown away, whatever the disk does.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "support/faulty_disk.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

using FileNames = std::vector<std::string>;

std::string on_faulty_disk(const std::string& settings, const std::string& arguments) {
  return with_faulty_disk(settings, arguments + " --device cpu");
}

std::string right_digits(const std::string& job) { return shell("pidigits " + job + " --device cpu").out; }

bool holds_checkpoints(const Scratch& folder) { return folder.shell("ls saved/*.ckpt").status == 0; }

int lines_in(const std::string& text) { return static_cast<int>(std::ranges::count(text, '\n')); }

TEST_CASE("the digits and their name are on the disk before the checkpoints leave it") {
  const std::string job = GENERATE("1000", "bbp --from 1000");
  for (const auto& [output, steps] :
       {std::pair{"-o out/pi.txt", "fsync temporary\nrename pi.txt\nfsync out\n"},
        {">out/pi.txt", "fsync pi.txt\nfsync out\n"}}) {
    const Scratch folder;
    const std::string run = on_faulty_disk("DISK_LOG=log", job + " --checkpoint saved " + output);
    REQUIRE(folder.shell("mkdir out && " + run).status == 0);
    const std::string log = folder
                                .shell(R"(sed -E '/^(flock|sync_file_range|remove .*\.pidigits-)/d; s| .*/| |
                                                  s/\.pidigits.*tmp/temporary/; s/pidigits.*ckpt/piece/' log)")
                                .out;
    CAPTURE(job, output, log);
    CHECK(log.starts_with("fsync folder\n"));  // which holds the new folder of checkpoints
    CHECK(log.ends_with(fmt::format("fsync saved\n{}remove piece\nremove pidigits.lock\n", steps)));
  }
}

TEST_CASE("every output is on the disk before it has its name, and its folder after") {
  for (const auto& [job, steps] : {std::pair{"100 -o out", "fsync rename fsync "},
                                   {"100 -o /dev/null --report out", "fsync rename fsync "},
                                   {"100 -o out --hex-output hex", "fsync fsync rename rename fsync "},
                                   {"200 --block-size 100 -o out", "fsync fsync rename rename fsync "},
                                   {"bbp --from 9 -o out", "fsync rename fsync "},
                                   {"read pi -o out", "fsync rename fsync "},
                                   {"baseline heat --size 8 --image out", "fsync rename fsync "},
                                   {"stress --digits 100 --duration 0.5s --log out", "fsync fsync fsync "}}) {
    const Scratch folder;
    folder.write("pi", "3.14\n");
    CAPTURE(job);
    REQUIRE(folder.shell(on_faulty_disk("DISK_LOG=log", job)).status == 0);
    const std::string calls =
        folder.shell("grep -v /dev/null log | grep -oE '^(fsync|rename)' | tr '\\n' ' '").out;
    CHECK(calls.starts_with(steps));
  }
}

TEST_CASE("the disk starts on a long file before its end is written") {
  const Scratch folder;
  folder.write("long", "3." + std::string(20 << 20, '7'));
  REQUIRE(folder.shell(on_faulty_disk("DISK_LOG=log", "read long -o copy")).status == 0);
  CHECK(folder.shell("grep -c sync_file_range log").out == "3\n");
}

TEST_CASE("a disk that fills after the start is a clear error") {
  const Scratch folder;
  const std::string on_small_disk =
      R"(mkdir -p small; unshare -rm sh -c 'mount -t tmpfs -o size=2m none small && echo old >small/pi && )"
      R"({ env "$@"; echo $?; ls -A small; cat small/pi; }' sh )";
  if (folder.shell(on_small_disk + "true").status != 0) {
    WARN("Nothing was tested, for lack of the rights to mount a small disk.");
    return;
  }
  const Outcome outcome =
      folder.shell(on_small_disk + on_faulty_disk("DISK_FREE=9000000", "2.1e6 -o small/pi"));
  CHECK(outcome.out == "4\npi\nold\n");
  CHECK(has(outcome.err, "cannot write 'small/pi': No space left"));
}

TEST_CASE("a run that is killed while it computes leaves nothing behind") {
  const Scratch folder;
  folder.shell("timeout -s KILL 0.5 pidigits 5e7 --device cpu -o pi.txt");
  CHECK(folder.names().empty());
}

TEST_CASE("where the digits cannot be synced, the checkpoints stay") {
  for (const char* failing : {"DISK_FAIL='fsync *.tmp'", "DISK_FAIL='fsync */out'"}) {
    const Scratch folder;
    CHECK(folder.shell("mkdir out; " + on_faulty_disk(failing, "1000 --checkpoint saved -o out/pi")).status ==
          4);
    CHECK(holds_checkpoints(folder));
  }
}

TEST_CASE("trouble with the checkpoints is one warning, and the run goes on") {
  const std::string job = GENERATE("3000", "3000 --algorithm brent-salamin", "bbp --from 1e6");
  const std::string expected = right_digits(job);
  for (const auto& [settings, warning] : std::vector<std::pair<std::string, std::string>>{
           {fmt::format("DISK_FAIL='fsync *.part' DISK_ERRNO={}", ENOSPC), "goes on: cannot write"},
           {"DISK_FAIL='rename *.ckpt'", "a checkpoint was not saved"},
           {"DISK_FAIL='fsync */saved'", "a checkpoint was not saved"},
           {fmt::format("DISK_FAIL='flock *' DISK_ERRNO={}", ENOSYS), "'saved' cannot be locked"},
           {fmt::format("DISK_FAIL='flock *' DISK_ERRNO={}", ENOLCK), "'saved' cannot be locked"},
           {"DISK_FREE=4096", "checkpoints take up to"}}) {
    const Scratch folder;
    const Outcome outcome = folder.shell(
        on_faulty_disk(settings, job + " -q -o pi.txt --checkpoint saved --checkpoint-every 0s"));
    CAPTURE(job, settings, outcome.err);
    REQUIRE(outcome.status == 0);
    CHECK((folder.read("pi.txt") == expected));
    CHECK(has(outcome.err, warning));
    CHECK(lines_in(outcome.err) == 1);
    CHECK(std::filesystem::is_empty(folder.path("saved")));
  }
}

TEST_CASE("a checkpoint that cannot be removed does not fail a finished run") {
  const Outcome outcome = shell(on_faulty_disk("DISK_FAIL='remove *.ckpt'", "5 --checkpoint saved"));
  CHECK(outcome.status == 0);
  CHECK(has(outcome.err, "cannot remove 'saved/"));
}

TEST_CASE("where the last renaming fails, the digits are kept and named") {
  const Scratch folder;
  folder.write("pi.txt", "old");
  const Outcome outcome = folder.shell(on_faulty_disk("DISK_FAIL='rename */pi.txt'", "5 -o pi.txt"));
  CHECK(outcome.status == 4);
  CHECK(folder.read("pi.txt") == "old");
  REQUIRE(folder.names().size() == 2);
  const std::string kept = folder.names().front();
  CHECK(folder.read(kept) == "3.14159\n");
  CHECK(has(outcome.err, "is kept as '/"));
  CHECK(has(outcome.err, kept + "'"));
  REQUIRE(folder.shell("pidigits 3 -o pi.txt").status == 0);
  CHECK(folder.read(kept) == "3.14159\n");
}

TEST_CASE("a target that cannot be renamed over is refused before computing") {
  const Scratch folder;
  // No machine has the memory for this job, so a refusal that came after planning would be exit 3.
  const auto refused = [&](const std::string& prefix, const std::string& output, std::string_view cause) {
    const Outcome outcome = folder.shell(fmt::format("{}pidigits 1e15 --from 1e15 -o {}", prefix, output));
    CAPTURE(outcome.err);
    CHECK(outcome.status == 4);
    CHECK(has(outcome.err, cause));
  };
  folder.write("a file", "old");
  refused("", ".", "a folder");
  refused("", "new --checkpoint new/saved", "a folder");
  // The others take rights that not every machine gives.
  const std::string mounted = R"(unshare -rm sh -c 'mount --bind "a file" "a file" && "$@"' sh )";
  if (folder.shell(mounted + "true").status == 0) refused(mounted, "'a file'", "a mounted file");
  if (geteuid() == 0) {
    REQUIRE(folder.shell("chmod 755 .. && chmod 1777 . && chmod 666 'a file'").status == 0);
    const std::string as_nobody = "setpriv --reuid 65534 --regid 65534 --clear-groups ";
    if (folder.shell(as_nobody + "pidigits --version").status == 0) {
      refused(as_nobody, "'a file'", "another user's file");
    }
  }
  CHECK(folder.names() == FileNames{"a file"});
  CHECK(folder.read("a file") == "old");
}

TEST_CASE("a replaced file keeps its mode and owner, and a new one follows the umask") {
  const Scratch folder;
  folder.shell("touch old; chmod 666 old; chown 1234:5678 old");  // chown works only for root
  const std::string before = folder.shell("stat -c '%a %u %g' old").out;
  CHECK(folder.shell("umask 027; pidigits 5 -o old && stat -c '%a %u %g' old").out == before);
  CHECK(folder.shell("umask 027; pidigits 5 -o new && stat -c %a new").out == "640\n");
}

TEST_CASE("results may lie in a checkpoint folder that is yet to be made") {
  const Scratch folder;
  REQUIRE(folder.shell("pidigits 5 --checkpoint a/b/ -o a/b/pi --report a/report").status == 0);
  CHECK(folder.read("a/b/pi") == "3.14159\n");
  CHECK(has(folder.read("a/report"), "14159"));
  CHECK(folder.shell("pidigits bbp --from 1 --count 4 --checkpoint c -o c/hex && cat c/hex").out == "243f\n");
  CHECK(folder.shell("pidigits 5 --checkpoint d -o d/deeper/pi").status == 4);
  CHECK(folder.names() == FileNames{"a", "c"});
}

TEST_CASE("Ctrl-C says what is saved, and the next run that it resumes") {
  const Scratch folder;
  const std::string job = "20000 -o pi.txt --checkpoint saved --checkpoint-every 0s";
  const auto stopped_at = [&](const std::string& call, const std::string& more = "") {
    // The shell of a test must not take the signal for its own.
    const Outcome outcome =
        folder.shell(on_faulty_disk("DISK_INTERRUPT='" + call + "'", job + more) + " & wait $!");
    CHECK(outcome.status == 128 + SIGINT);
    return outcome.err;
  };
  CHECK(stopped_at("rename *.ckpt", " -q").empty());
  CHECK(stopped_at("rename *.ckpt") == "Stopped before the first checkpoint, so nothing is saved.\n");
  const std::string notice = stopped_at("rename *quotient*");
  CHECK(notice.starts_with("Stopped with 1 checkpoint ("));
  CHECK(has(notice, "KiB) saved in 'saved'"));

  const Outcome resumed = folder.shell("pidigits --device cpu " + job);
  CAPTURE(resumed.err);
  CHECK(resumed.err.starts_with("Resuming from the checkpoints in 'saved'.\n"));
  CHECK(has(resumed.err, "places of pi, resumed from a checkpoint at "));
  CHECK(has(resumed.err, "%: the rest took "));
}

TEST_CASE("a dry run counts saved work and disk room, and touches nothing") {
  const Scratch folder;
  const std::string job = "pidigits 20000 --device cpu --checkpoint saved ";
  const Outcome fresh = folder.shell(job + "--dry-run -o saved/pi.txt");
  CHECK(has(fresh.out, "19.5 KiB for the digits, and up to 72.9 KiB for checkpoints"));
  CHECK(!has(fresh.out, "% of the work"));
  CHECK(folder.names().empty());

  REQUIRE(folder.shell(job + ">/dev/full").status == 4);
  // Opening the pipe would wait for a reader, and the lock is that of a run.
  const std::string files =
      folder.shell("mkfifo pipe; touch saved/pidigits.lock saved/pidigits.part; ls -R").out;
  const std::string dry = "timeout 20 flock saved/pidigits.lock " + job + "--dry-run -o pipe";
  CHECK(has(folder.shell(dry).out, "% of the work"));
  const std::string json = folder.shell(dry + " --report -").out;
  CHECK(has(json, R"("output": 20003)"));
  CHECK(std::stod(json.substr(json.find(':', json.find("saved_share")) + 1)) > 0.5);
  CHECK(folder.shell("ls -R").out == files);
  CHECK(folder.shell("pidigits 20001 --checkpoint saved --dry-run").status == 2);
}

}  // namespace
}  // namespace pidigits::test
