// What every layer throws: the public errors, and one that only the program meets. The command line exits
// with 1 for a CheckError, 2 for an InputError, 3 for a ResourceError and 4 for a FileError.
#pragma once

#include "pidigits/error.hpp"

namespace pidigits {

// A file could not be opened, read or written.
struct FileError : Error {
  using Error::Error;
};

}  // namespace pidigits
