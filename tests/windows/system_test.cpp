// What the program's own runs do not reach on Windows: sizes past 2^32, and files that others hold. It is a
// plain program, since Catch2 would take longer to build than all of this takes to run.
#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "bigint/integer/mpz.hpp"
#include "bigint/integer/natural.hpp"
#include "bigint/multiply/gmp_multiplier.hpp"
#include "platform/file.hpp"
#include "platform/host.hpp"
#include "platform/parallel.hpp"
#include "platform/paths.hpp"
#include "platform/threads.hpp"
#include "platform/utf16.hpp"
#include "platform/windows/processor_groups.hpp"
#include "platform/windows/win32.hpp"

namespace pidigits {
namespace {

using namespace std::literals;
using std::filesystem::path;

int failures = 0;

#define CHECK(...) check((__VA_ARGS__), #__VA_ARGS__, __LINE__)
void check(bool holds, const char* text, int line) {
  if (holds) return;
  ++failures;
  fmt::print("line {}: {}\n", line, text);
}

bool is_refused(const std::function<void()>& step) {
  try {
    step();
  } catch (const LimitError&) {
    return true;
  }
  return false;
}

void write_text(const path& file, std::string_view text) {
  File(file, File::Mode::empty_or_make).write(std::as_bytes(std::span(text)));
}

std::string text_of(const path& file, u64 offset = 0) {
  std::string text(100, '\0');
  text.resize(File(file, File::Mode::read).read(std::as_writable_bytes(std::span(text)), offset));
  return text;
}

void words_reach_gmp_whole() {
  CHECK(mpz_of(UINT64_MAX).get_str() == "18446744073709551615");
  CHECK(mpz_of(INT64_MIN).get_str() == "-9223372036854775808");
  CHECK(mpz_of(0) == 0 && low_limb(mpz_of(-(i64{1} << 40))) == u64{1} << 40);
  CHECK(mod_limb(mpz_class(mpz_class(1) << 100).get_mpz_t(), Residue::kPrime) == u64{1} << 39);
  CHECK(is_refused([] { gmp_count(u64{1} << 32); }) && is_refused([] { gmp_size(u64{1} << 31); }));
  CHECK(is_refused([] { writable_limbs(mpz_class().get_mpz_t(), u64{1} << 26); }));
}

void gmp_gets_no_product_that_it_cannot_count() {
  const auto takes = [](u64 x, u64 y) {
    const Product product{{nullptr, x + y}, {{{nullptr, x}, {nullptr, y}}}};
    return GmpMultiplier(1).estimate({&product, 1}).has_value();
  };
  CHECK(takes(1 << 23, 1 << 23) && takes(1 << 26, 100));
  CHECK(!takes(1 << 25, 1 << 25) && !takes(u64{1} << 31, 1));
}

// (2^n - 1) y, by its length and its residue.
void a_product_has_more_bits_than_a_long_counts() {
  constexpr i64 kBits = (i64{1} << 32) + 100;
  for (const MultiplierChoice multiplier : {MultiplierChoice::automatic, MultiplierChoice::gmp}) {
    Calculator calculator(CalculatorSettings::of(describe_host(), multiplier, 0, u64{4} << 30));
    const Buffer x = calculator.allocate(kBits / kLimbBits + 1);
    calculator.combine({x, {natural::power(calculator, 2, 0), 1, kBits}, {}, -1});
    const Buffer product = natural::multiply(calculator, x, natural::power(calculator, 3, 100));
    CHECK(calculator.backend().bit_length(product) == kBits + 159);
    CHECK(calculator.backend().residue(product) + Residue(3).power(100) ==
          Residue(2).power(kBits) * Residue(3).power(100));
  }
}

// Under Wine the file is sparse. A real disk writes its 4 GiB.
void a_file_has_more_bytes_than_a_long_counts(const path& folder) {
  constexpr u64 kOffset = (u64{1} << 32) + 5;
  const File file(folder / "long", File::Mode::empty_or_make);
  file.write(std::as_bytes(std::span("end"sv)), kOffset);
  CHECK(file.info().size == kOffset + 3 && text_of(folder / "long", kOffset) == "end");
  CHECK(!remove_file(folder / "long"));
}

win32::Handle open_for_itself(const path& file) {
  win32::Handle handle = win32::open_existing(win32::system_name(file), GENERIC_READ, FILE_SHARE_READ);
  CHECK(handle != nullptr);
  return handle;
}

// As a virus scanner does, for a moment.
std::jthread hold(const path& file) {
  return std::jthread([held = open_for_itself(file)]() mutable {
    std::this_thread::sleep_for(300ms);
    held.reset();
  });
}

void a_file_that_is_held_is_waited_for(const path& folder) {
  const path fresh = folder / "new";
  const path old = folder / "old";
  for (const path& held : {fresh, old}) {
    write_text(fresh, "new");
    write_text(old, "old");
    const std::jthread scanner = hold(held);
    CHECK(!rename_file(fresh, old) && text_of(old) == "new" && !is_present(fresh));
  }
  const std::jthread scanner = hold(old);
  CHECK(!remove_file(old) && !is_present(old));
}

void a_file_that_stays_open_is_an_obstacle(const path& folder) {
  write_text(folder / "shown", "old");
  CHECK(obstacle_to_replacing(folder / "shown").empty());
  {
    const win32::Handle viewer = open_for_itself(folder / "shown");
    CHECK(obstacle_to_replacing(folder / "shown") == "another program has it open");
  }
  CHECK(!remove_file(folder / "shown"));
}

void locks_and_writers_are_seen(const path& folder) {
  const path name = folder / "lock";
  {
    const File first(name, File::Mode::write_or_make);
    CHECK(first.try_lock() == File::Locking::taken);
    CHECK(File(name, File::Mode::write).try_lock() == File::Locking::busy);
    CHECK(File(name, File::Mode::read).has_writer() == true);
  }
  CHECK(File(name, File::Mode::read).has_writer() == false);
  CHECK(File(name, File::Mode::write).try_lock() == File::Locking::taken);
  CHECK(!remove_file(name));
}

void a_swap_file_goes_with_its_handle(const path& folder) {
  File::nameless(folder, "swap").reserve(1 << 20);
  std::error_code error;
  CHECK(list_folder(folder, error).empty() && !error);
  CHECK(free_disk_bytes(folder / "to" / "come") > 0 && are_on_one_disk(folder, folder / "to" / "come"));
}

void names_get_their_prefix_and_lose_it() {
  CHECK(win32::system_name("C:/a/../b.txt") == LR"(\\?\C:\b.txt)");
  CHECK(win32::system_name(R"(\\server\share\b.txt)") == LR"(\\?\UNC\server\share\b.txt)");
  CHECK(absolute_path(R"(\\?\UNC\server\share\b.txt)").string() == R"(\\server\share\b.txt)");
  CHECK((absolute_path(R"(\\server\share\b.txt)").parent_path() / "c").string() == R"(\\server\share\c)");
  CHECK(win32::names_device(win32::system_name("nul")) && !win32::names_device(win32::system_name("null")));
  CHECK(path("π😀x😀").native() == L"π😀x😀" && path(L"π😀").string() == "π😀");
  CHECK(folded_case("ÄΠ.TXT") == "äπ.txt");
  CHECK(cache_folder().filename() == "pidigits" && is_present(cache_folder().parent_path()));
}

void utf16_stops_at_a_broken_character() {
  std::string bytes = "\0003\x03\xc0\xd8\x3d\xde\x00\xd8\x3d"s;
  CHECK(take_utf16(bytes, std::endian::big) == "3π😀" && bytes.size() == 2);
  bytes = "3\0\x00\xde\x31\0"s;
  CHECK(take_utf16(bytes, std::endian::little) == "3" && bytes.size() == 4);
}

void threads_fill_every_processor_group() {
  CHECK(win32::groups_in_turn({3, 1, 2}, 1) == std::vector{1, 2, 0, 2, 0, 0});
  CHECK(win32::groups_in_turn({64, 64}, 0).size() == 128);
}

void helpers_end_with_their_thread() {
  const auto token = std::make_shared<int>();
  std::atomic<u64> sum = 0;
  for (int i = 0; i < 20; ++i) {
    std::jthread([&] {
      keep_until_thread_ends(token);
      parallel_for(4, 100, [&](u64 index, int /*worker*/) { sum += index; });
    });
  }
  CHECK(sum == 20 * 4950 && token.use_count() == 1);
}

}  // namespace
}  // namespace pidigits

int main() {
  using namespace pidigits;
  words_reach_gmp_whole();
  gmp_gets_no_product_that_it_cannot_count();
  a_product_has_more_bits_than_a_long_counts();
  names_get_their_prefix_and_lose_it();
  utf16_stops_at_a_broken_character();
  threads_fill_every_processor_group();
  helpers_end_with_their_thread();

  const path folder = temporary_folder() / fmt::format("pidigits-test-{}", GetCurrentProcessId());
  CHECK(!make_folders(folder));
  a_file_has_more_bytes_than_a_long_counts(folder);
  a_file_that_is_held_is_waited_for(folder);
  a_file_that_stays_open_is_an_obstacle(folder);
  locks_and_writers_are_seen(folder);
  a_swap_file_goes_with_its_handle(folder);
  CHECK(RemoveDirectoryW(folder.c_str()) != 0);
  return failures == 0 ? 0 : 1;
}
