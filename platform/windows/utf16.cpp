#include "platform/utf16.hpp"

#include "platform/windows/win32.hpp"

namespace pidigits {

std::string take_utf16(std::string& bytes, std::endian order) {
  const std::size_t count = bytes.size() / 2;
  const auto unit = [&](std::size_t index) {
    const auto byte = [&](bool second) {
      return static_cast<unsigned char>(bytes[2 * index + (second ? 1 : 0)]);
    };
    return static_cast<wchar_t>(byte(order == std::endian::little) << 8 | byte(order == std::endian::big));
  };
  std::wstring whole;
  for (std::size_t i = 0; i < count && !IS_LOW_SURROGATE(unit(i)); i = whole.size()) {
    const bool is_pair = IS_HIGH_SURROGATE(unit(i));
    if (is_pair && (i + 1 == count || !IS_LOW_SURROGATE(unit(i + 1)))) break;
    whole += unit(i);
    if (is_pair) whole += unit(i + 1);
  }
  bytes.erase(0, 2 * whole.size());
  return win32::to_utf8(whole);
}

}  // namespace pidigits
