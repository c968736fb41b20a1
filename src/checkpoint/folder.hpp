// The saved pieces of one job. Whenever the process dies, the folder holds all that was ever saved, or
// something that makes it needless.
#pragma once

#include <chrono>
#include <map>

#include "checkpoint/piece.hpp"
#include "platform/file.hpp"

namespace pidigits {

class CheckpointFolder {
 public:
  // Makes the folder if need be, takes it for this object's life, and reads every piece through, so that a
  // plan can rely on them. `warn` hears of each file that cannot be used. Throws InputError, and changes
  // nothing, where the folder belongs to another run, another job or a newer version.
  CheckpointFolder(const std::filesystem::path& path, const JobName& job, double seconds_between_saves,
                   const std::function<void(const std::string&)>& warn);

  const std::filesystem::path& path() const { return path_; }
  std::vector<Piece> pieces() const;
  // Whether a piece of an earlier run has been loaded.
  bool resumed() const { return resumed_; }
  // Whether it is time to save.
  bool due() const;

  // `numbers` have the piece's sizes.
  void load(const Piece& piece, Backend& backend, const PieceNumbers& numbers);
  // Takes the sizes from `numbers`, and then removes what the piece makes needless.
  void save(Piece piece, Backend& backend, const PieceNumbers& numbers);

  // For when the result is safe.
  void clear();

 private:
  class Lock {
   public:
    explicit Lock(const std::filesystem::path& folder);
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();

   private:
    std::filesystem::path path_;
    File file_;
  };

  void read_pieces(const std::function<void(const std::string&)>& warn);
  void remove_damaged();

  std::filesystem::path path_;
  JobName job_;
  std::chrono::duration<double> interval_;
  Lock lock_;
  std::map<std::filesystem::path, Piece> pieces_;
  std::vector<std::filesystem::path> damaged_;
  std::chrono::steady_clock::time_point last_save_;
  bool inherited_ = false;
  bool resumed_ = false;
};

}  // namespace pidigits
