// A library that is opened while the program runs, so that the program also starts where it is missing.
#pragma once

#include <string>

#include "platform/error.hpp"

namespace pidigits {

// The files of the drivers' libraries, as this system names them.
extern const char* const kOpenClLibrary;
extern const char* const kNvmlLibrary;

// It stays loaded until the process ends, since a driver's threads may still be running its code.
class SharedLibrary {
 public:
  SharedLibrary() = default;
  // Searches where the system keeps its libraries, unless `file` is a path.
  explicit SharedLibrary(const std::string& file);

  bool is_open() const { return handle_ != nullptr; }
  // The system's reason, where it could not be opened.
  const std::string& failure() const { return failure_; }

  // Null where the library or the function is missing.
  template <class FunctionPointer>
  FunctionPointer find(const char* name) const {
    return reinterpret_cast<FunctionPointer>(is_open() ? address_of(name) : nullptr);
  }

  // Throws ResourceError instead.
  template <class FunctionPointer>
  FunctionPointer require(const char* name) const {
    const auto function = find<FunctionPointer>(name);
    if (function == nullptr) throw ResourceError(file_ + " lacks " + name);
    return function;
  }

 private:
  void* address_of(const char* name) const;

  std::string file_;
  void* handle_ = nullptr;
  std::string failure_;
};

}  // namespace pidigits
