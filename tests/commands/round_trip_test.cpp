// Whatever the writers write, the readers read back.
#include <fmt/format.h>

#include <array>

#include "commands/read/read.hpp"
#include "commands/verify/verify.hpp"
#include "digits/ycd.hpp"
#include "formula/constant.hpp"
#include "support/digit_files.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

// Stretches of zeros, of one digit, of a short period, of counting and of random digits.
std::string repetitive_digits(std::size_t count, int base, Random& random) {
  std::string digits;
  while (digits.size() < count) {
    const std::size_t end = digits.size() + 1 + random() % (random() % 2 == 0 ? 12 : 2 * count);
    const std::string period = random_digits(2 + random() % 12, base, random).substr(1);
    const u64 kind = random() % 6;
    for (u64 step = random() % 3; digits.size() < end; ++step) {
      digits += std::array{std::string("0"),
                           std::string("0"),
                           period.substr(0, 1),
                           period,
                           fmt::format("{:0{}}", step, period.size()),
                           random_digits(2, base, random).substr(1)}[kind];
    }
  }
  return digits.substr(0, count);
}

std::string written_as(WriterMaker format, const Excerpt& excerpt, std::string_view places) {
  std::string bytes;
  const auto writer = format(excerpt, [&](std::string_view more) { bytes += more; });
  writer->write(places);
  writer->finish();
  return bytes;
}

Excerpt random_excerpt(u64 places, bool whole, Random& random) {
  Excerpt excerpt{.base = random() % 2 == 0 ? 10 : 16, .with_integer_part = whole};
  if (!whole && random() % 4 != 0) excerpt.first = 1 + random() % std::array{10, 100, 100'000}[random() % 3];
  excerpt.last = excerpt.first + places - 1;
  const std::string integer =
      repetitive_digits(1 + random() % (random() % 2 == 0 ? 3 : 80), excerpt.base, random);
  excerpt.integer_part =
      (random() % 3 == 0 ? "-" : "") + mpz_class(integer, excerpt.base).get_str(excerpt.base);
  return excerpt;
}

TEST_CASE("every format, base, range and sign is read back as it was written") {
  for (int seed = 0; seed < trials(3000); ++seed) {
    Random random(seed);
    const WriterMaker format = std::array{plain_writer, grouped_writer, grouped_writer, ycd_writer}[seed % 4];
    const u64 count = 1 + random() % (seed % 499 == 0 ? 400'000 : std::array{12, 120, 1200}[random() % 3]);
    const Excerpt excerpt = random_excerpt(count, format == ycd_writer || random() % 2 == 0, random);
    const std::string places = repetitive_digits(count, excerpt.base, random);
    const std::string content = written_as(format, excerpt, places);
    CAPTURE(seed, excerpt.first, excerpt.base, content.substr(0, 400));
    const DigitFile file =
        open_contents({content}, {excerpt.base, excerpt.with_integer_part ? 0 : excerpt.first});
    CHECK((digits_of(file) == places));
    CHECK((file.negative ? "-" : "") + file.integer_part ==
          (excerpt.with_integer_part ? excerpt.integer_part : ""));
    const u64 offset = random() % count;
    CHECK(PlaceReader(file).read(excerpt.first + offset, 1) == places.substr(offset, 1));
  }
}

TEST_CASE("a number's own files are correct, though they look like another base") {
  const Scratch folder;
  for (int seed = 0; seed < trials(120); ++seed) {
    Random random(seed);
    const WriterMaker format = std::array{plain_writer, grouped_writer, ycd_writer}[seed % 3];
    const Excerpt excerpt =
        random_excerpt(1 + random() % 200, format == ycd_writer || random() % 2 == 0, random);
    if (excerpt.first > 100) continue;
    const std::string places = repetitive_digits(excerpt.last, excerpt.base, random) + '1';
    mpq_class value(mpz_class(excerpt.integer_part + places, excerpt.base),
                    mpz_class('1' + std::string(places.size(), '0'), excerpt.base));
    value.canonicalize();
    const Constant constant = Constant::of_expression(value.get_str());
    folder.write("digits", written_as(format, excerpt, places.substr(excerpt.first - 1, excerpt.count())));
    CAPTURE(seed, constant.name, excerpt.first, folder.read("digits"));
    const DigitFile file = open_number({folder.path("digits")},
                                       {excerpt.base, excerpt.first == 1 ? 0 : excerpt.first}, &constant);
    CHECK(file.places == excerpt.count());
    CHECK(verify(file, {.device = Device{}, .threads = 1, .constant = &constant}).finding.verdict ==
          Verdict::correct);
  }
}

}  // namespace
}  // namespace pidigits::test
