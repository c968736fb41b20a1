// The saved pieces of one job. Whenever the process dies, the folder holds all that was ever saved, or
// something that makes it needless.
#pragma once

#include <chrono>
#include <map>

#include "checkpoint/piece.hpp"
#include "platform/file.hpp"

namespace pidigits {

class CheckpointFolder;

inline constexpr double kUsualSecondsBetweenSaves = 60;

// Each of these may be left out.
struct FolderListener {
  // Hears of trouble that the run outlasts: a damaged piece, a failed save, a disk without locks.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
  // Pieces of this job are there, and are about to be read through, which may take a while.
  std::function<void()> found = [] {};
  std::function<void(const CheckpointFolder&)> saved = [](const CheckpointFolder&) {};
};

class CheckpointFolder {
 public:
  // Makes the folder if need be, takes it for this object's life, and reads every piece through, so that a
  // plan can rely on them. Throws InputError, and changes nothing, where the folder belongs to another run,
  // another job or a newer version.
  CheckpointFolder(const std::filesystem::path& path, const JobName& job, double seconds_between_saves,
                   FolderListener listener);
  // For a plan alone: this only reads, so the folder may be missing, or in use by a run.
  CheckpointFolder(std::filesystem::path path, const JobName& job, FolderListener listener);

  const std::filesystem::path& path() const { return path_; }
  std::vector<Piece> pieces() const;
  // Of the pieces' numbers, which is all but a few words of their files.
  u64 bytes() const;
  // Whether a piece of an earlier run has been loaded.
  bool resumed() const { return resumed_; }
  // Whether it is time to save.
  bool due() const;

  // `numbers` have the piece's sizes.
  void load(const Piece& piece, Backend& backend, const PieceNumbers& numbers);
  // Takes the sizes from `numbers`, and then removes what the piece makes needless. Where the disk refuses,
  // it warns, keeps the older pieces and returns false: the work in memory is still good.
  bool save(Piece piece, Backend& backend, const PieceNumbers& numbers);

  // For when the result is on the disk.
  void clear();

 private:
  class Lock {
   public:
    Lock(const std::filesystem::path& folder, const FolderListener& listener);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    std::filesystem::path path_;
    std::optional<File> file_;
  };

  void read_pieces();
  std::filesystem::path write(const Piece& piece, Backend& backend, const PieceNumbers& numbers) const;
  void discard(const std::filesystem::path& file) const;
  void discard_damaged();

  std::filesystem::path path_;
  JobName job_;
  FolderListener listener_;
  std::chrono::duration<double> interval_{};
  std::optional<Lock> lock_;  // none for a plan
  std::map<std::filesystem::path, Piece> pieces_;
  std::vector<std::filesystem::path> damaged_;
  std::chrono::steady_clock::time_point last_save_;
  bool last_save_failed_ = false;
  bool inherited_ = false;
  bool resumed_ = false;
};

// Whether a run would read, replace or remove a file of this name in its folder of checkpoints.
bool is_checkpoint_name(const std::filesystem::path& file);

// About the most that the job's pieces take on the disk at one time.
u64 max_checkpoint_bytes(const JobName& job);

}  // namespace pidigits
