// An open file, folder, pipe or device. Failures throw FileError.
#pragma once

#include <compare>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "platform/portable.hpp"
#include "platform/terminal.hpp"

namespace pidigits {

// Why this thread's last call to the system failed.
std::error_code last_system_error();
// Whether that is a full disk, or the user's quota of it.
bool is_disk_full(std::error_code cause);
// Throws "cannot <action> <name>: <the last cause>".
[[noreturn]] void throw_file_error(std::string_view action, std::string_view name);

// The same for every name that leads to one file.
struct FileId {
  u64 disk = 0;
  u128 number = 0;

  auto operator<=>(const FileId&) const = default;
};

struct FileInfo {
  enum class Kind {
    regular,
    folder,
    pipe_or_disk,  // what is written to it is what is read from it
    device         // such as a terminal, a socket or /dev/null, where reading and writing are unrelated
  };

  Kind kind;
  FileId id;
  u64 size = 0;
  u64 modified = 0;  // in nanoseconds since 1970, modulo 2^64
  u64 links = 1;     // how many names it has
};

// These follow symbolic links. None, with the cause in `error`, where there is no such file to look at.
std::optional<FileInfo> file_info(const std::filesystem::path& path, std::error_code& error);
std::optional<FileInfo> file_info(StandardStream stream);
bool is_present(const std::filesystem::path& path);
bool is_regular(const std::filesystem::path& path);

class File {
 public:
  enum class Mode {
    read,
    write,          // it must exist, and is not emptied
    write_or_make,  // it is not emptied
    empty_or_make,
  };

  // Messages call it `name`, or by its quoted path.
  File(const std::filesystem::path& path, Mode mode, std::string name = {});
  // A second handle on a standard stream, which must be open for reading or writing as its name says.
  File(StandardStream stream, std::string name);
  // For platform/ alone. Takes over a descriptor or a handle, which is negative if opening failed, and
  // reports its failure as "cannot <action> <name>".
  File(int descriptor, std::string name, std::string_view action);
  File(File&& other) noexcept;
  File& operator=(File other) noexcept;
  ~File();

  // A file in this folder that has no name there, and so goes however the process ends.
  static File nameless(const std::filesystem::path& folder, std::string name);
  // A new file at `path`, which is to take the place of `original`. If that exists, it gets the same
  // permissions and, where the system allows, the same owner.
  static File replacement(const std::filesystem::path& path, const std::filesystem::path& original,
                          std::string name);

  // What messages call the file.
  const std::string& name() const { return name_; }
  FileInfo info() const;
  bool is_terminal() const;
  // Where the next read without an offset begins, in a regular file.
  u64 position() const;

  // A file is used either with offsets or without: on Windows they move the position.
  // Reads from `offset`, or on from the last read. Gives fewer bytes than asked only at the end of the file.
  std::size_t read(std::span<std::byte> bytes, std::optional<u64> offset = std::nullopt) const;
  void write(std::span<const std::byte> bytes, std::optional<u64> offset = std::nullopt) const;
  // Makes the file so long, and takes the disk's room for it where the file system can.
  void reserve(u64 bytes) const;

  // A hint that much will be written: a wide pipe switches between writer and reader less often.
  void widen_pipe() const;
  // A hint to start moving what has been written to the disk, so that `sync` has less to wait for.
  void start_write_back() const;
  // Waits for the disk, and so also finds every failure that closing could report.
  void sync() const;
  // A network file system may report a full disk only now.
  void close();

  // Takes the file for as long as it is open. It is `busy` where another has it, or it has lost its name
  // meanwhile. Some network file systems have no locks.
  enum class Locking { taken, busy, unsupported };
  Locking try_lock() const;

  // Of a file that is open for reading: whether any process has it open for writing. None where the system
  // does not tell.
  std::optional<bool> has_writer() const;

 private:
  int descriptor_;
  std::string name_;
};

// Waits until the names that were made, changed or removed in the folder are on the disk.
void sync_folder(const std::filesystem::path& folder);

// The absolute path itself if that exists, or else the closest folder above it that does.
std::filesystem::path nearest_existing(const std::filesystem::path& path);

// What a user may still write to the disk on which the path lies, or will lie once it is made. None where
// the file system states no size.
std::optional<u64> free_disk_bytes(const std::filesystem::path& path);

// Of paths that exist, or will once they are made.
bool are_on_one_disk(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace pidigits
