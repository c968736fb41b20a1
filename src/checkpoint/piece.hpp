// One saved piece of a computation, in a file pidigits-*.ckpt of little-endian 64-bit words. It is written as
// pidigits.part, synced and renamed before the pieces that it replaces go. A run locks pidigits.lock, and
// ignores other files.
//
//   words     contents
//   0-2       "pidigits" in ASCII, the version (2), and its complement
//   3-6       JobName: method, base, first place, digits
//   7         the hash of the formula without its layout, or 0
//   8-10      Piece: milestone, node, precision in limbs
//   11-12     the finished terms or steps, [first, last)
//   13-20     eight scalars; unused ones are 0
//   21-28     the limbs in each of eight numbers
//   30 on     the numbers, lowest limb first
//   29, last  the checksum of all words before it
//
// Hashes and checksums are unseeded 64-bit XXH3. A node is a part of a formula, numbered by a hash of all
// that its value depends on. Pi alone is node 0. series/splitting.hpp, formula/brent_salamin.cpp and
// formula/pi.cpp define the numbers. The last scalar is 1 where the run checked by residues, and only then
// do the residues below, modulo 2^61 - 1, mean anything.
//
//   milestone  numbers                            scalars
//   terms      R, Q, T; for Euler's constant      low limbs dropped; log2 of the common factor removed
//              also Q', T'                        (a double); each number's residue, but not for pi
//   steps      a, B, A + B, t
//   quotient   1 over the series' sum
//   value      a node's mantissa                  the mantissa (a double); 1 if negative; exponent; log2 of
//                                                 the mantissa's error (a double); its residue
//   value      pi in fixed point (only read)      the residues of the last product and its limbs below pi
//   bbp        12 limbs for each window, highest  bits before the first window, and between windows
//              first
#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "bigint/backend/backend.hpp"

namespace pidigits {

// Which job a piece belongs to. The numbers in both enumerations are part of the format.
struct JobName {
  enum class Method : u64 { chudnovsky = 1, brent_salamin = 2, ramanujan = 3, bbp = 4, formula = 5 };

  Method method;
  u64 base;
  u64 first_place;
  u64 digits;
  u64 formula = 0;  // for Method::formula, the hash of its text

  static JobName of_bbp(u64 from, u64 count) { return {Method::bbp, 16, from, count}; }
  // `text` must state all that the value and the numbering of its nodes depend on.
  static JobName of_formula(std::string_view text, u64 base, u64 digits);

  bool operator==(const JobName&) const = default;
  std::string text() const;
};

// Within one node, each makes those before it needless.
enum class Milestone : u64 { terms = 1, steps = 2, quotient = 3, value = 4, bbp = 5 };

inline constexpr std::size_t kPieceNumbers = 8;
inline constexpr std::size_t kPieceScalars = 8;
inline constexpr std::size_t kCheckedScalar = kPieceScalars - 1;
using PieceNumbers = std::array<Limbs, kPieceNumbers>;

struct Piece {
  Milestone milestone{};
  u64 node = 0;                              // which part of the job's formula this is of
  u64 precision = 0;                         // limbs, of the node's whole computation
  u64 first = 0, last = 0;                   // the terms or steps that are done
  std::array<u64, kPieceScalars> scalars{};  // single words that go with the numbers, such as an exponent
  std::array<u64, kPieceNumbers> sizes{};    // of the numbers, in limbs

  bool operator==(const Piece&) const = default;
};

struct PieceHeader {
  JobName job;
  Piece piece;

  bool operator==(const PieceHeader&) const = default;
};

inline constexpr std::string_view kPiecePrefix = "pidigits-";
inline constexpr std::string_view kPieceSuffix = ".ckpt";

std::string piece_file_name(const PieceHeader& header);

// All of these throw FileError where the system refuses. Numbers are streamed a few MiB at a time.
// Every version of the format is read, and the newest is written.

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
