// One saved piece of a computation, in a file of its own. docs/checkpoints.md gives the format.
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "bigint/backend/backend.hpp"

namespace pidigits {

// Which job a piece belongs to. The numbers in both enumerations are part of the format.
struct JobName {
  enum class Method : u64 { chudnovsky = 1, brent_salamin = 2, ramanujan = 3, bbp = 4 };

  Method method;
  u64 base;
  u64 first_place;
  u64 digits;

  static JobName of_bbp(u64 from, u64 count) { return {Method::bbp, 16, from, count}; }

  bool operator==(const JobName&) const = default;
  std::string text() const;
};

// On the way to pi, each makes those before it needless.
enum class Stage : u64 { terms = 1, steps = 2, quotient = 3, value = 4, bbp = 5 };

inline constexpr std::size_t kPieceNumbers = 4;
using PieceNumbers = std::array<Limbs, kPieceNumbers>;

struct Piece {
  Stage stage{};
  u64 precision = 0;                       // limbs, of the whole computation
  u64 first = 0, last = 0;                 // the terms or steps that are done
  std::array<u64, 2> facts{};              // what else the stage needs
  std::array<u64, kPieceNumbers> sizes{};  // limbs

  bool operator==(const Piece&) const = default;
};

struct PieceHeader {
  JobName job;
  Piece piece;
};

inline constexpr std::string_view kPiecePrefix = "pidigits-";
inline constexpr std::string_view kPieceSuffix = ".ckpt";

std::string piece_file_name(const PieceHeader& header);

// All of these throw FileError where the system refuses. Numbers are streamed a few MiB at a time.

// Returns when the file is on the disk.
void write_piece(const std::filesystem::path& path, const PieceHeader& header, Backend& backend,
                 const PieceNumbers& numbers);

// None where the header is damaged. Throws InputError for a newer version of the format.
std::optional<PieceHeader> read_piece_header(const std::filesystem::path& path);

// Whether the file has this header, the length that follows from it, and the right checksum.
bool is_intact(const std::filesystem::path& path, const PieceHeader& header);

// The same, and meanwhile fills `numbers`, which have the piece's sizes.
bool read_piece(const std::filesystem::path& path, const PieceHeader& header, Backend& backend,
                const PieceNumbers& numbers);

}  // namespace pidigits
