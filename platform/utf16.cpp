#include "platform/utf16.hpp"

#include "platform/error.hpp"

namespace pidigits {

std::optional<std::endian> utf16_order(std::string_view start) {
  if (start.size() < 2 || start[0] == start[1]) return std::nullopt;
  if (start.starts_with("\xff\xfe") || start[1] == 0) return std::endian::little;
  if (start.starts_with("\xfe\xff") || start[0] == 0) return std::endian::big;
  return std::nullopt;
}

std::string as_utf8(std::string bytes) {
  const std::optional<std::endian> order = utf16_order(bytes);
  if (!order) return bytes;
  std::string text = take_utf16(bytes, *order);
  if (!bytes.empty()) throw InputError("the text begins as UTF-16, and does not go on so: save it as UTF-8");
  return text;
}

}  // namespace pidigits
