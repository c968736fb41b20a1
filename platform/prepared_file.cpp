#include "platform/prepared_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <csignal>
#include <cstring>
#include <tuple>

#include "platform/host.hpp"
#include "platform/pages.hpp"
#include "platform/parallel.hpp"

namespace pidigits {
namespace {

// What one thread writes at a time. A huge page of the page cache has this size and alignment.
constexpr u64 kSliceBytes = 2 << 20;

// Prepared pages are dirty, and Linux starts to write such pages out once they take a tenth of the free
// memory. It also does so after half a minute, so a long run writes its prepared part twice.
constexpr u64 kFreeMemoryDivisor = 16;
constexpr u64 kMostPreparedBytes = u64{4} << 30;

// Fewer threads do not make up for the page faults of a mapping, and more would find no slice.
constexpr int kFewestMappingThreads = 4;
constexpr int kMostMappingThreads = 16;

// A store into a mapped file raises SIGBUS where write(2) would return an error. Even a page that exists may
// fail so: once it has been written out, a copy-on-write file system needs new room for it.
class BusErrorGuard {
 public:
  BusErrorGuard() {
    struct sigaction action {};
    action.sa_handler = leave_copy;
    sigaction(SIGBUS, &action, &previous_);
  }
  BusErrorGuard(const BusErrorGuard&) = delete;
  BusErrorGuard& operator=(const BusErrorGuard&) = delete;
  ~BusErrorGuard() { sigaction(SIGBUS, &previous_, nullptr); }

  // On any thread. False where a bus error cut the copy short.
  bool copy(std::byte* to, std::span<const std::byte> from) const {
    sigjmp_buf here;
    if (sigsetjmp(here, 1) != 0) return false;
    way_out_ = &here;
    std::atomic_signal_fence(std::memory_order_seq_cst);
    std::memcpy(to, from.data(), from.size());
    std::atomic_signal_fence(std::memory_order_seq_cst);
    way_out_ = nullptr;
    return true;
  }

 private:
  static void leave_copy(int signal) {
    if (sigjmp_buf* const way_out = way_out_.exchange(nullptr)) siglongjmp(*way_out, 1);
    std::signal(signal, SIG_DFL);  // it has another cause
    std::raise(signal);
  }

  static inline thread_local std::atomic<sigjmp_buf*> way_out_ = nullptr;
  struct sigaction previous_ {};
};

}  // namespace

std::unique_ptr<PreparedFile> PreparedFile::start(const std::filesystem::path& folder,
                                                  const std::string& name, u64 bytes, int threads) {
  // Under ulimit -v, a further thread would take address space that the run has planned to use.
  if (bytes < kSliceBytes || free_address_space() != UINT64_MAX) return nullptr;
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) return nullptr;
  bytes = std::min({bytes, kMostPreparedBytes, read_host_limits().free_memory / kFreeMemoryDivisor});
  try {
    return std::unique_ptr<PreparedFile>(new PreparedFile(File(descriptor, name, "write"), bytes, threads));
  } catch (const std::system_error&) {  // there is a limit on threads
    return nullptr;
  }
}

PreparedFile::PreparedFile(File file, u64 bytes, int threads)
    : file_(std::move(file)),
      threads_(std::min(threads, kMostMappingThreads)),
      preparer_([this, bytes](const std::stop_token& stop) { prepare(stop, bytes); }) {}

// A failure only ends the preparation. If its cause lasts, the real write reports it.
void PreparedFile::prepare(const std::stop_token& stop, u64 bytes) {
  const std::optional<Pages> zeros = Pages::try_map(kSliceBytes);
  while (zeros && prepared_ < bytes && !stop.stop_requested()) {
    const auto offset = static_cast<off_t>(prepared_);
    const auto size = static_cast<off_t>(std::min(kSliceBytes, bytes - prepared_));
    // Where a file replaces another and has no blocks yet, ext4 writes it out during the renaming.
    std::ignore = fallocate(file_.descriptor(), 0, offset, size);
    if (pwrite(file_.descriptor(), zeros->data(), size, offset) != size) {
      prepared_ = 0;
      std::ignore = ftruncate(file_.descriptor(), 0);  // a full disk gets its room back
      return;
    }
    prepared_ += size;
  }
}

void PreparedFile::stop_preparing() {
  preparer_.request_stop();
  if (preparer_.joinable()) preparer_.join();
}

bool PreparedFile::link(const char* path) const {
  return linkat(AT_FDCWD, path_of_descriptor(file_.descriptor()).c_str(), AT_FDCWD, path,
                AT_SYMLINK_FOLLOW) == 0;
}

void PreparedFile::write(std::span<const std::byte> bytes) {
  stop_preparing();
  if (!write_through_mapping(bytes)) {
    file_.write(bytes);
  } else if (lseek(file_.descriptor(), static_cast<off_t>(bytes.size()), SEEK_CUR) < 0) {
    throw_file_error("write", file_.name());
  }
  written_ += bytes.size();
}

// False where that would not pay, or has failed. Only the piece is mapped, since mapped pages count as the
// process's memory.
bool PreparedFile::write_through_mapping(std::span<const std::byte> bytes) const {
  if (std::min<u64>(threads_, bytes.size() / kSliceBytes) < kFewestMappingThreads) return false;
  if (written_ + bytes.size() > prepared_) return false;
  const u64 skipped = written_ % kSliceBytes;
  const u64 length = skipped + bytes.size();
  void* const mapping = mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_SHARED, file_.descriptor(),
                             static_cast<off_t>(written_ - skipped));
  if (mapping == MAP_FAILED) return false;

  const BusErrorGuard guard;
  std::atomic<bool> whole = true;
  parallel_for(threads_, ceil_div(length, kSliceBytes), [&](u64 index, int /*worker*/) {
    const u64 start = index * kSliceBytes;
    const u64 first = std::max(start, skipped);
    const u64 last = std::min(start + kSliceBytes, length);
    std::byte* const base = static_cast<std::byte*>(mapping);
    if (!guard.copy(base + first, bytes.subspan(first - skipped, last - first))) whole = false;
    // This is only advice, and shares the work of munmap among the threads.
    std::ignore = madvise(base + start, last - start, MADV_DONTNEED);
  });
  munmap(mapping, length);
  return whole;
}

void PreparedFile::finish() {
  stop_preparing();
  if (ftruncate(file_.descriptor(), static_cast<off_t>(written_)) != 0)
    throw_file_error("write", file_.name());
}

}  // namespace pidigits
