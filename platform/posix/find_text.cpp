#include "platform/find_text.hpp"

#include <cstring>

namespace pidigits {

std::size_t find_text(std::string_view text, std::string_view wanted) {
  const void* match = memmem(text.data(), text.size(), wanted.data(), wanted.size());
  return match == nullptr ? text.npos : static_cast<const char*>(match) - text.data();
}

}  // namespace pidigits
