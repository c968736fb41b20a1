#include "platform/prepared_file.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "platform/error.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

constexpr u64 kMappedPiece = 8 << 20;  // the shortest that is written through a mapping

std::unique_ptr<PreparedFile> fully_prepared(const Scratch& folder, u64 bytes, int threads) {
  auto prepared = PreparedFile::start(folder.path(""), "'pi.txt'", bytes, threads);
  if (!prepared) WARN("no file can be prepared here");
  for (int waits = 0; prepared && static_cast<u64>(prepared->file().status().st_size) < bytes; ++waits) {
    if (waits == 30'000) FAIL("the preparation does not end");
    usleep(1000);
  }
  return prepared;
}

// No two slices of it are alike.
std::string patterned_text(u64 size) {
  std::mt19937 random(static_cast<u32>(size));
  std::string period(4099, ' ');
  for (char& letter : period) letter = static_cast<char>('a' + random() % 26);
  std::string text;
  while (text.size() < size) text += period;
  return text.substr(0, size);
}

// Writes pieces of these sizes, and checks that the file then holds just those.
void fill_and_compare(PreparedFile& prepared, const Scratch& folder, const std::vector<u64>& sizes) {
  std::string expected;
  for (const u64 size : sizes) {
    const std::string piece = patterned_text(size);
    prepared.write(std::as_bytes(std::span(piece)));
    expected += piece;
  }
  prepared.finish();
  CHECK(folder.names().empty());
  REQUIRE(prepared.link(folder.path("pi.txt").c_str()));
  CHECK((folder.read("pi.txt") == expected));
}

}  // namespace

TEST_CASE("A prepared file holds what was written, be that more or less than was prepared") {
  const int threads = GENERATE(1, 4, 20);
  const u64 bytes = GENERATE(kMappedPiece + 2, 3 * kMappedPiece, 5 * kMappedPiece);
  CAPTURE(threads, bytes);
  const Scratch folder;
  if (const auto prepared = fully_prepared(folder, bytes, threads)) {
    fill_and_compare(*prepared, folder, {2, kMappedPiece, 0, 3'000'001, kMappedPiece + 77, kMappedPiece, 1});
  }
}

TEST_CASE("The first write ends the preparation, however much is left") {
  const Scratch folder;
  if (const auto prepared = PreparedFile::start(folder.path(""), "'pi.txt'", 50'000'000'000, 4)) {
    fill_and_compare(*prepared, folder, {kMappedPiece, kMappedPiece});
  }
}

// A file that has shrunk raises SIGBUS as a full disk does, and takes no rights to set up.
TEST_CASE("Where a mapped page fails, an ordinary write succeeds or names the cause") {
  const Scratch folder;
  const auto prepared = fully_prepared(folder, 2 * kMappedPiece, 4);
  if (!prepared) return;
  prepared->write({});
  REQUIRE(ftruncate(prepared->file().descriptor(), 1 << 20) == 0);

  SECTION("it succeeds") { fill_and_compare(*prepared, folder, {kMappedPiece, kMappedPiece}); }
  SECTION("it fails") {
    const std::string piece = patterned_text(kMappedPiece);
    rlimit usual{};
    REQUIRE(getrlimit(RLIMIT_FSIZE, &usual) == 0);
    const rlimit tight{1 << 20, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    REQUIRE(setrlimit(RLIMIT_FSIZE, &tight) == 0);
    std::string message;
    try {
      prepared->write(std::as_bytes(std::span(piece)));
    } catch (const FileError& error) {
      message = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    CHECK(message == "cannot write 'pi.txt': File too large");
  }
}

}  // namespace pidigits::test
