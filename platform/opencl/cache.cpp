#include "platform/opencl/cache.hpp"

#include <fmt/format.h>
#define XXH_INLINE_ALL  // so that the program needs no further library to run
#include <xxhash.h>

#include <random>

#include "platform/error.hpp"
#include "platform/file.hpp"
#include "platform/paths.hpp"

namespace pidigits::opencl {
namespace {

constexpr u64 kMaxEntryBytes = 256 << 20;
constexpr std::size_t kHashLetters = 16;

std::string hash_text(std::string_view bytes, u64 seed = 0) {
  return fmt::format("{:016x}", XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed));
}

// A file begins with this. Drivers may crash on a damaged binary, and would run a misplaced one.
std::string seal_of(std::string_view key, std::string_view value) {
  return hash_text(value, XXH3_64bits(key.data(), key.size()));
}

}  // namespace

Cache::Cache(cl_device_id device) : folder_(cache_folder()) {
  if (folder_.empty()) return;
  std::string identity;
  for (const cl_device_info part : {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION})
    identity += device_text(device, part) + '\n';
  identity += std::to_string(device_property<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
  folder_ /= "opencl-" + hash_text(identity);
}

std::filesystem::path Cache::path_of(std::string_view key) const { return folder_ / hash_text(key); }

std::optional<std::string> Cache::load(std::string_view key) const {
  if (folder_.empty()) return std::nullopt;
  try {
    const File file(path_of(key), File::Mode::read);
    std::string bytes(std::min(file.info().size, kMaxEntryBytes), '\0');
    bytes.resize(file.read(std::as_writable_bytes(std::span(bytes))));
    std::string value = bytes.substr(std::min(kHashLetters, bytes.size()));
    if (bytes.starts_with(seal_of(key, value))) return value;
    return std::nullopt;
  } catch (const FileError&) {
    return std::nullopt;
  }
}

// Other processes may read or store the same entry meanwhile, so it gets its name only when whole.
void Cache::store(std::string_view key, std::string_view value) const {
  if (folder_.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder_, ignored);
  const std::filesystem::path draft = folder_ / fmt::format("{:08x}.part", std::random_device()());
  try {
    const std::string bytes = seal_of(key, value) + std::string(value);
    File file(draft, File::Mode::empty_or_make);
    file.write(std::as_bytes(std::span(bytes)));
    file.close();
    if (rename_file(draft, path_of(key))) std::filesystem::remove(draft, ignored);
  } catch (const FileError&) {
    std::filesystem::remove(draft, ignored);
  }
}

}  // namespace pidigits::opencl
