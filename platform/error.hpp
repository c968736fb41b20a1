// What every layer throws: the public errors, and some that only the program tells apart. The command line
// exits with 1 for a CheckError, 2 for an InputError, 3 for a ResourceError and 4 for a FileError.
#pragma once

#include "pidigits/error.hpp"
#include "platform/portable.hpp"

namespace pidigits {

// A file could not be opened, read or written.
struct FileError : Error {
  using Error::Error;
};

// The disk is full, or the user's quota of it.
struct DiskFullError : FileError {
  using FileError::FileError;
};

// A FileError of a swap file, which a run cannot do without.
struct SwapError : FileError {
  using FileError::FileError;
};

// A value is so close to a number that ends within the wanted places that its last digit cannot be proven.
struct BoundaryError : InputError {
  using InputError::InputError;
};

// A value or a series is beyond a limit that no amount of memory lifts.
struct LimitError : ResourceError {
  using ResourceError::ResourceError;
};

// The device that was asked for does not exist, or cannot be used.
struct DeviceError : ResourceError {
  using ResourceError::ResourceError;
};

[[noreturn]] inline void throw_lost_by_fork() {
  throw DeviceError(
      "a GPU cannot be used after fork, once the parent has used one: spawn the process instead");
}

// The system refuses to pin so much of the host's memory. A plan that spills less may still work.
struct PinningError : ResourceError {
  PinningError(const std::string& message, u64 refused) : ResourceError(message), bytes(refused) {}
  u64 bytes;
};

}  // namespace pidigits
