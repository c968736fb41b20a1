#include "checkpoint/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <utility>

#include "platform/error.hpp"

namespace pidigits {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLockName = "pidigits.lock";
constexpr std::string_view kUnfinishedName = "pidigits.part";

void require(const std::error_code& error, std::string_view action, const fs::path& path) {
  if (error) throw FileError(fmt::format("cannot {} '{}': {}", action, path.string(), error.message()));
}

const fs::path& made(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  require(error, "make the folder", folder);
  return folder;
}

void remove_file(const fs::path& path) {
  std::error_code error;
  fs::remove(path, error);
  require(error, "remove", path);
}

bool makes_needless(const Piece& piece, const Piece& other) {
  if (piece.precision != other.precision) return false;
  if (piece.stage != other.stage) return piece.stage > other.stage;
  if (piece.stage == Stage::bbp && (piece.facts != other.facts || piece.sizes != other.sizes)) return false;
  return piece.first <= other.first && other.last <= piece.last;
}

}  // namespace

CheckpointFolder::Lock::Lock(const fs::path& folder)
    : path_(folder / kLockName), file_(path_, O_WRONLY | O_CREAT) {
  if (!file_.try_lock()) throw InputError(fmt::format("another run is using '{}'", folder.string()));
}

// The system releases the lock itself, so a file that stays does no harm.
CheckpointFolder::Lock::~Lock() {
  std::error_code ignored;
  fs::remove(path_, ignored);
}

CheckpointFolder::CheckpointFolder(const fs::path& path, const JobName& job, double seconds_between_saves,
                                   const std::function<void(const std::string&)>& warn)
    : path_(made(path)), job_(job), interval_(seconds_between_saves), lock_(path_) {
  read_pieces(warn);
  remove_file(path_ / kUnfinishedName);
  inherited_ = !pieces_.empty();
  last_save_ = std::chrono::steady_clock::now();
}

// All headers come first, so that a refusal is quick.
void CheckpointFolder::read_pieces(const std::function<void(const std::string&)>& warn) {
  std::map<fs::path, std::optional<PieceHeader>> headers;
  std::error_code error;
  for (fs::directory_iterator entry(path_, error), end; entry != end; entry.increment(error)) {
    const fs::path& file = entry->path();
    // Other programs name their files *.ckpt too.
    if (file.extension() != kPieceSuffix || !file.filename().string().starts_with(kPiecePrefix)) continue;
    const auto& header = headers[file] = read_piece_header(file);
    if (header && header->job != job_) {
      throw InputError(fmt::format("'{}' holds checkpoints of {}, not of {}: use another folder",
                                   path_.string(), header->job.text(), job_.text()));
    }
  }
  require(error, "read", path_);
  for (const auto& [file, header] : headers) {
    if (header && is_intact(file, *header)) {
      pieces_[file] = header->piece;
    } else {
      warn(fmt::format("'{}' is damaged, so its part is computed again", file.string()));
      damaged_.push_back(file);
    }
  }
}

std::vector<Piece> CheckpointFolder::pieces() const {
  std::vector<Piece> all;
  all.reserve(pieces_.size());
  for (const auto& [file, piece] : pieces_) all.push_back(piece);
  return all;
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

void CheckpointFolder::save(Piece piece, Backend& backend, const PieceNumbers& numbers) {
  std::ranges::transform(numbers, piece.sizes.begin(), &Limbs::size);
  remove_damaged();
  const fs::path unfinished = path_ / kUnfinishedName;
  const fs::path file = path_ / piece_file_name({job_, piece});
  std::error_code error;
  try {
    write_piece(unfinished, {job_, piece}, backend, numbers);
  } catch (...) {
    fs::remove(unfinished, error);
    throw;
  }
  fs::rename(unfinished, file, error);
  require(error, "write", file);
  File(path_, O_RDONLY).sync();  // the new name reaches the disk before any old one leaves it

  pieces_[file] = piece;
  std::erase_if(pieces_, [&](const auto& other) {
    const bool needless = other.first != file && makes_needless(piece, other.second);
    if (needless) remove_file(other.first);
    return needless;
  });
  last_save_ = std::chrono::steady_clock::now();
}

void CheckpointFolder::clear() {
  remove_damaged();
  for (const auto& [file, piece] : std::exchange(pieces_, {})) remove_file(file);
}

void CheckpointFolder::remove_damaged() {
  for (const fs::path& file : std::exchange(damaged_, {})) remove_file(file);
}

}  // namespace pidigits
