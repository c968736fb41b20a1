#include "checkpoint/folder.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "platform/error.hpp"
#include "platform/paths.hpp"

namespace pidigits {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLockName = "pidigits.lock";
constexpr std::string_view kUnfinishedName = "pidigits.part";

void require(const std::error_code& error, std::string_view action, const fs::path& path) {
  if (error) throw FileError(fmt::format("cannot {} '{}': {}", action, path.string(), error.message()));
}

// A new folder's name is synced, or a power cut could lose it with all that is synced into it.
void make_folder(const fs::path& folder) {
  const fs::path whole = absolute_path(folder);
  const fs::path existing = nearest_existing(whole);
  require(make_folders(folder), "make the folder", folder);
  for (fs::path made = whole; made != existing; made = made.parent_path()) sync_folder(made.parent_path());
}

// Other programs name their files *.ckpt too.
bool is_piece_name(const fs::path& file) {
  return file.extension() == kPieceSuffix && file.filename().string().starts_with(kPiecePrefix);
}

std::vector<fs::path> piece_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (const FolderEntry& entry : list_folder(folder, error)) {
    if (is_piece_name(entry.path)) files.push_back(entry.path);
  }
  if (error != std::errc::no_such_file_or_directory) require(error, "read", folder);
  return files;
}

// A plan may look into the folder of a run, which removes pieces as it goes.
void unless_removed(const fs::path& file, const std::function<void()>& read) {
  try {
    read();
  } catch (const FileError&) {
    std::error_code error;
    if (file_info(file, error) || error != std::errc::no_such_file_or_directory) throw;
  }
}

bool makes_needless(const Piece& piece, const Piece& other) {
  if (piece.node != other.node || piece.precision != other.precision) return false;
  if (piece.milestone != other.milestone) return piece.milestone > other.milestone;
  if (piece.milestone == Milestone::bbp && (piece.scalars != other.scalars || piece.sizes != other.sizes))
    return false;
  return piece.first <= other.first && other.last <= piece.last;
}

}  // namespace

CheckpointFolder::Lock::Lock(const fs::path& folder, const FolderListener& listener)
    : path_(folder / kLockName) {
  File::Locking locking = File::Locking::unsupported;
  try {
    locking = file_.emplace(path_, File::Mode::write_or_make).try_lock();
  } catch (const DiskFullError&) {
    file_.reset();  // a disk that is too full even for an empty file may still hold the pieces to resume from
  }
  if (locking == File::Locking::busy) {
    throw InputError(fmt::format("another run is using '{}'", folder.string()));
  }
  if (locking == File::Locking::unsupported) {
    listener.warn(
        fmt::format("'{}' cannot be locked, so take care that no other run uses it", folder.string()));
  }
}

// The system releases the lock itself, so a file that stays does no harm.
CheckpointFolder::Lock::~Lock() { remove_file(path_); }

CheckpointFolder::CheckpointFolder(const fs::path& path, const JobName& job, double seconds_between_saves,
                                   FolderListener listener)
    : path_(path), job_(job), listener_(std::move(listener)), interval_(seconds_between_saves) {
  make_folder(path_);
  lock_.emplace(path_, listener_);
  read_pieces();
  discard(path_ / kUnfinishedName);
  last_save_ = std::chrono::steady_clock::now();
}

CheckpointFolder::CheckpointFolder(fs::path path, const JobName& job, FolderListener listener)
    : path_(std::move(path)), job_(job), listener_(std::move(listener)) {
  read_pieces();
}

// All headers come first, so that a refusal is quick.
void CheckpointFolder::read_pieces() {
  std::map<fs::path, std::optional<PieceHeader>> headers;
  for (const fs::path& file : piece_files(path_)) {
    unless_removed(file, [&] { headers.emplace(file, read_piece_header(file)); });
  }
  for (const auto& [file, header] : headers) {
    if (header && header->job != job_) {
      throw InputError(fmt::format("'{}' holds checkpoints of {}, not of {}: use another folder",
                                   path_.string(), header->job.text(), job_.text()));
    }
  }
  if (!headers.empty()) listener_.found();
  for (const auto& entry : headers) {
    unless_removed(entry.first, [&] {
      const auto& [file, header] = entry;
      if (header && is_intact(file, *header)) {
        pieces_[file] = header->piece;
      } else {
        listener_.warn(fmt::format("'{}' is damaged, so its part is computed again", file.string()));
        damaged_.push_back(file);
      }
    });
  }
  inherited_ = !pieces_.empty();
}

std::vector<Piece> CheckpointFolder::pieces() const {
  std::vector<Piece> all;
  all.reserve(pieces_.size());
  for (const auto& [file, piece] : pieces_) all.push_back(piece);
  return all;
}

u64 CheckpointFolder::bytes() const {
  u64 limbs = 0;
  for (const auto& [file, piece] : pieces_)
    limbs = std::accumulate(piece.sizes.begin(), piece.sizes.end(), limbs);
  return limbs * sizeof(u64);
}

bool CheckpointFolder::due() const { return std::chrono::steady_clock::now() - last_save_ >= interval_; }

void CheckpointFolder::load(const Piece& piece, Backend& backend, const PieceNumbers& numbers) {
  const auto found = std::ranges::find(pieces_, piece, &decltype(pieces_)::value_type::second);
  if (found == pieces_.end()) throw std::logic_error("a piece that was never saved is loaded");
  if (!read_piece(found->first, {job_, piece}, backend, numbers)) {
    throw FileError(fmt::format("'{}' changed during the run: run the command again", found->first.string()));
  }
  resumed_ = inherited_;
}

bool CheckpointFolder::save(Piece piece, Backend& backend, const PieceNumbers& numbers) {
  if (!lock_) throw std::logic_error("a piece is saved in a folder that was opened for a plan");
  std::ranges::transform(numbers, piece.sizes.begin(), &Limbs::size);
  discard_damaged();
  try {
    const fs::path file = write(piece, backend, numbers);
    pieces_[file] = piece;
    sync_folder(path_);  // the new name reaches the disk before any old one leaves it
    std::erase_if(pieces_, [&](const auto& other) {
      const bool needless = other.first != file && makes_needless(piece, other.second);
      if (needless) discard(other.first);
      return needless;
    });
    last_save_failed_ = false;
    listener_.saved(*this);
  } catch (const SwapError&) {
    throw;
  } catch (const FileError& error) {
    // A full disk refuses every later piece too, and one warning says as much as many.
    if (!std::exchange(last_save_failed_, true)) {
      listener_.warn(fmt::format("a checkpoint was not saved, and the run goes on: {}", error.what()));
    }
  }
  last_save_ = std::chrono::steady_clock::now();
  return !last_save_failed_;
}

// Returns the piece's file, which gets its name only when it is whole.
fs::path CheckpointFolder::write(const Piece& piece, Backend& backend, const PieceNumbers& numbers) const {
  const fs::path unfinished = path_ / kUnfinishedName;
  fs::path file = path_ / piece_file_name({job_, piece});
  try {
    write_piece(unfinished, {job_, piece}, backend, numbers);
    require(rename_file(unfinished, file), "write", file);
  } catch (...) {
    remove_file(unfinished);
    throw;
  }
  return file;
}

void CheckpointFolder::clear() {
  discard_damaged();
  for (const auto& [file, piece] : std::exchange(pieces_, {})) discard(file);
}

// A file that stays only takes room, which is no reason to fail.
void CheckpointFolder::discard(const fs::path& file) const {
  if (const std::error_code error = remove_file(file))
    listener_.warn(fmt::format("cannot remove '{}': {}", file.string(), error.message()));
}

void CheckpointFolder::discard_damaged() {
  for (const fs::path& file : std::exchange(damaged_, {})) discard(file);
}

bool is_checkpoint_name(const fs::path& file) {
  return is_piece_name(file) || file.filename() == kLockName || file.filename() == kUnfinishedName;
}

// The peak comes while a piece is written beside those that it replaces.
u64 max_checkpoint_bytes(const JobName& job) {
  constexpr double kBytesPerBbpDigit = 0.6;
  constexpr double kNumbersAtOnce =
      8;  // of the full precision: two pieces of four, or a sum beside its halves
  constexpr double kHeaderBytes = 8192;
  const double bytes_per_digit = job.method == JobName::Method::bbp
                                     ? kBytesPerBbpDigit
                                     : kNumbersAtOnce * std::log2(static_cast<double>(job.base)) / 8;
  return static_cast<u64>(std::min(kHeaderBytes + bytes_per_digit * static_cast<double>(job.digits), 0x1p63));
}

}  // namespace pidigits
