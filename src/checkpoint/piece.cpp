#include "checkpoint/piece.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gmp.h>

#include <bit>

#include "platform/error.hpp"
#include "platform/file.hpp"

namespace pidigits {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "words are stored as they lie in memory");

constexpr u64 kVersion = 1;
constexpr u64 kPortionLimbs = u64{1} << 18;

// The words so far as one integer, modulo a prime. Modulo 2^61 - 1, two flipped bits 61 places apart could
// cancel. This prime is twice another plus 1, so no power of two that a file can span is 1 or -1.
class Checksum {
 public:
  void add(std::span<const u64> words) {
    const u64 residue = mpn_mod_1(words.data(), static_cast<mp_size_t>(words.size()), kPrime);
    value_ = (value_ + times(residue, weight_)) % kPrime;
    for (u64 exponent = words.size(), square = kBase; exponent != 0; exponent /= 2) {
      if (exponent % 2 != 0) weight_ = times(weight_, square);
      square = times(square, square);
    }
  }

  u64 value() const { return value_; }

 private:
  static constexpr u64 kPrime = 3'141'592'653'589'794'659;
  static constexpr u64 kBase = (u128{1} << kLimbBits) % kPrime;

  static u64 times(u64 x, u64 y) { return static_cast<u64>(u128{x} * y % kPrime); }

  u64 value_ = 0;
  u64 weight_ = 1;  // of the next word
};

// Every version begins so. The complement tells a newer version from a damaged one.
struct Preamble {
  std::array<char, 8> magic{'p', 'i', 'd', 'i', 'g', 'i', 't', 's'};
  u64 version = kVersion;
  u64 complement = ~kVersion;
};

struct Opening {
  Preamble preamble;
  PieceHeader header;
  u64 checksum;
};

using OpeningWords = std::array<u64, 18>;

OpeningWords opening_of(const PieceHeader& header) {
  auto words = std::bit_cast<OpeningWords>(Opening{{}, header, 0});
  Checksum checksum;
  checksum.add(words);
  words.back() = checksum.value();
  return words;
}

bool read_words(const File& file, std::span<u64> words) {
  return file.read(std::as_writable_bytes(words)) == words.size_bytes();
}

// `take` hears a number's index, a place in it, and the limbs from there.
bool read_numbers(const fs::path& path, const PieceHeader& header,
                  const std::function<void(std::size_t, u64, std::span<const u64>)>& take) {
  const File file(path, O_RDONLY);
  OpeningWords opening{};
  if (!read_words(file, opening) || opening != opening_of(header)) return false;
  Checksum checksum;
  checksum.add(opening);
  std::vector<u64> portion;
  for (std::size_t index = 0; index < kPieceNumbers; ++index) {
    for (u64 place = 0, size = header.piece.sizes[index]; place < size; place += kPortionLimbs) {
      portion.resize(std::min(kPortionLimbs, size - place));
      if (!read_words(file, portion)) return false;
      checksum.add(portion);
      take(index, place, portion);
    }
  }
  std::array<u64, 1> stated{};
  std::array<std::byte, 1> excess{};
  return read_words(file, stated) && stated[0] == checksum.value() && file.read(excess) == 0;
}

const char* name_at(std::initializer_list<const char*> names, u64 number) {
  return number - 1 < names.size() ? names.begin()[number - 1] : "unknown";
}

}  // namespace

std::string JobName::text() const {
  return fmt::format("{} {} places {}by {}", digits, base == 16 ? "hex" : "decimal",
                     method == Method::bbp ? fmt::format("from {} ", first_place) : "",
                     name_at({"chudnovsky", "brent-salamin", "ramanujan", "bbp"}, static_cast<u64>(method)));
}

std::string piece_file_name(const PieceHeader& header) {
  const Piece& piece = header.piece;
  return fmt::format("{}{}{}-{:08x}{}", kPiecePrefix,
                     name_at({"terms", "steps", "quotient", "value", "bbp"}, static_cast<u64>(piece.stage)),
                     piece.last == 0 ? "" : fmt::format("-{}-{}", piece.first, piece.last - 1),
                     static_cast<u32>(opening_of(header).back()), kPieceSuffix);
}

void write_piece(const fs::path& path, const PieceHeader& header, Backend& backend,
                 const PieceNumbers& numbers) {
  const File file(path, O_WRONLY | O_CREAT | O_TRUNC);
  Checksum checksum;
  const auto write = [&](std::span<const u64> words) {
    checksum.add(words);
    file.write(std::as_bytes(words));
  };
  write(opening_of(header));
  for (const Limbs& number : numbers) {
    backend.deliver(number, number.size * sizeof(u64), [&](std::string_view bytes) {
      write({reinterpret_cast<const u64*>(bytes.data()), bytes.size() / sizeof(u64)});
    });
  }
  write(std::array{checksum.value()});
  file.sync();
}

std::optional<PieceHeader> read_piece_header(const fs::path& path) {
  OpeningWords words{};
  const bool whole = read_words(File(path, O_RDONLY), words);
  const auto [preamble, header, checksum] = std::bit_cast<Opening>(words);
  if (preamble.magic == Preamble{}.magic && preamble.version > kVersion &&
      preamble.complement == ~preamble.version) {
    throw InputError(
        fmt::format("'{}' has version {} of the checkpoint format, and this pidigits reads {}: "
                    "use a newer one, or another folder",
                    path.string(), preamble.version, kVersion));
  }
  if (!whole || words != opening_of(header)) return std::nullopt;
  return header;
}

bool is_intact(const fs::path& path, const PieceHeader& header) {
  return read_numbers(path, header, [](std::size_t, u64, std::span<const u64>) {});
}

bool read_piece(const fs::path& path, const PieceHeader& header, Backend& backend,
                const PieceNumbers& numbers) {
  return read_numbers(path, header, [&](std::size_t index, u64 place, std::span<const u64> limbs) {
    backend.upload(numbers[index].from(place).low(limbs.size()), limbs.data());
  });
}

}  // namespace pidigits
