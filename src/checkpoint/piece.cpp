#include "checkpoint/piece.hpp"

#include <fmt/format.h>

#include <bit>

#include "checkpoint/checksum.hpp"
#include "checkpoint/version_1.hpp"
#include "platform/error.hpp"
#include "platform/file.hpp"

namespace pidigits {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "words are stored as they lie in memory");

constexpr u64 kVersion = 2;
constexpr u64 kPortionLimbs = u64{1} << 18;

// Every version begins so. The complement tells a newer version from a damaged one.
struct Preamble {
  std::array<char, 8> magic{'p', 'i', 'd', 'i', 'g', 'i', 't', 's'};
  u64 version = kVersion;
  u64 complement = ~kVersion;
};

static_assert(sizeof(PieceHeader) == 26 * sizeof(u64), "another header is another version of the format");

template <class Record>
using WordsOf = std::array<u64, sizeof(Record) / sizeof(u64)>;

template <class Record>
WordsOf<Record> words_of(const Record& record) {
  return std::bit_cast<WordsOf<Record>>(record);
}

// Reads a file from its start, and keeps the checksum of what it has read.
class PieceReader {
 public:
  explicit PieceReader(const fs::path& path) : file_(path, File::Mode::read) {}

  // This comes first.
  std::optional<PieceHeader> read_header() {
    const std::optional<Preamble> preamble = read_record<Preamble>();
    if (!preamble || preamble->magic != Preamble{}.magic || preamble->complement != ~preamble->version) {
      return std::nullopt;
    }
    if (preamble->version > kVersion) {
      throw InputError(
          fmt::format("{} has version {} of the checkpoint format, and this pidigits reads up to {}: "
                      "use a newer one, or another folder",
                      file_.name(), preamble->version, kVersion));
    }
    checksum_ = preamble->version == 1 ? version_1::make_checksum() : make_checksum();
    checksum_->add(words_of(*preamble));
    return preamble->version == 1 ? read_first_header() : read_newest_header();
  }

  bool read(std::span<u64> words) {
    if (file_.read(std::as_writable_bytes(words)) != words.size_bytes()) return false;
    if (checksum_) checksum_->add(words);
    return true;
  }

  // Whether the next word is the checksum of those before it.
  bool read_checksum() {
    const u64 expected = checksum_->value();
    return read_record<u64>() == expected;
  }

  bool at_end() const {
    std::array<std::byte, 1> excess{};
    return file_.read(excess) == 0;
  }

 private:
  template <class Record>
  std::optional<Record> read_record() {
    WordsOf<Record> words{};
    if (!read(words)) return std::nullopt;
    return std::bit_cast<Record>(words);
  }

  std::optional<PieceHeader> read_first_header() {
    const std::optional<version_1::Header> header = read_record<version_1::Header>();
    if (!header || !read_checksum()) return std::nullopt;
    return header->widened();
  }

  std::optional<PieceHeader> read_newest_header() {
    const std::optional<PieceHeader> header = read_record<PieceHeader>();
    if (!header || !read_checksum()) return std::nullopt;
    return header;
  }

  File file_;
  std::unique_ptr<Checksum> checksum_;  // none until the version is known
};

// `take` hears a number's index, a place in it, and the limbs from there.
bool read_numbers(const fs::path& path, const PieceHeader& header,
                  const std::function<void(std::size_t, u64, std::span<const u64>)>& take) {
  PieceReader reader(path);
  if (reader.read_header() != header) return false;
  std::vector<u64> portion;
  for (std::size_t index = 0; index < kPieceNumbers; ++index) {
    for (u64 place = 0, size = header.piece.sizes[index]; place < size; place += kPortionLimbs) {
      portion.resize(std::min(kPortionLimbs, size - place));
      if (!reader.read(portion)) return false;
      take(index, place, portion);
    }
  }
  return reader.read_checksum() && reader.at_end();
}

const char* name_at(std::initializer_list<const char*> names, u64 number) {
  return number - 1 < names.size() ? names.begin()[number - 1] : "unknown";
}

}  // namespace

JobName JobName::of_formula(std::string_view text, u64 base, u64 digits) {
  return {Method::formula, base, 1, digits, hash_of(std::as_bytes(std::span(text)))};
}

std::string JobName::text() const {
  const std::string places = fmt::format("{} {} places", digits, base == 16 ? "hex" : "decimal");
  if (method == Method::formula) return fmt::format("{} by the formula {:016x}", places, formula);
  return fmt::format("{} {}by {}", places, method == Method::bbp ? fmt::format("from {} ", first_place) : "",
                     name_at({"chudnovsky", "brent-salamin", "ramanujan", "bbp"}, static_cast<u64>(method)));
}

// Only the hash tells all pieces apart. The rest is for people.
std::string piece_file_name(const PieceHeader& header) {
  const Piece& piece = header.piece;
  return fmt::format(
      "{}{}{}{}-{:08x}{}", kPiecePrefix, piece.node == 0 ? "" : fmt::format("node{}-", piece.node),
      name_at({"terms", "steps", "quotient", "value", "bbp"}, static_cast<u64>(piece.milestone)),
      piece.last == 0 ? "" : fmt::format("-{}-{}", piece.first, piece.last - 1),
      static_cast<u32>(hash_of(std::as_bytes(std::span(&header, 1)))), kPieceSuffix);
}

void write_piece(const fs::path& path, const PieceHeader& header, Backend& backend,
                 const PieceNumbers& numbers) {
  const File file(path, File::Mode::empty_or_make);
  const std::unique_ptr<Checksum> checksum = make_checksum();
  const auto write = [&](std::span<const u64> words) {
    checksum->add(words);
    file.write(std::as_bytes(words));
  };
  write(words_of(Preamble{}));
  write(words_of(header));
  write(std::array{checksum->value()});
  for (const Limbs& number : numbers) {
    backend.deliver(number, number.size * sizeof(u64), [&](std::string_view bytes) {
      write({reinterpret_cast<const u64*>(bytes.data()), bytes.size() / sizeof(u64)});
    });
  }
  write(std::array{checksum->value()});
  file.sync();
}

std::optional<PieceHeader> read_piece_header(const fs::path& path) { return PieceReader(path).read_header(); }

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
