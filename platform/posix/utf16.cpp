#include "platform/utf16.hpp"

#include <iconv.h>

#include <cstdint>

#include "platform/error.hpp"

namespace pidigits {

std::string take_utf16(std::string& bytes, std::endian order) {
  std::string text(bytes.size() / 2 * 3, '\0');
  iconv_t converter = iconv_open("UTF-8", order == std::endian::little ? "UTF-16LE" : "UTF-16BE");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError("this system cannot convert UTF-16: save the file as UTF-8");
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t unused = text.size();
  iconv(converter, &from, &unread, &to, &unused);  // a failure leaves bytes unread
  iconv_close(converter);
  bytes.erase(0, bytes.size() - unread);
  text.resize(text.size() - unused);
  return text;
}

}  // namespace pidigits
