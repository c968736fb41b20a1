#include "output/digit_destination.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "digits/ycd.hpp"
#include "platform/error.hpp"
#include "report/units.hpp"

namespace pidigits {

DigitFormat DigitFormat::for_name(std::string_view path) {
  return {has_ycd_ending(path) ? ycd_writer : plain_writer};
}

std::vector<std::pair<std::string, WriterMaker>> DigitFormat::names() {
  return {{"plain", plain_writer}, {"grouped", grouped_writer}, {"ycd", ycd_writer}};
}

std::string DigitFormat::name() const {
  const auto all = names();
  return std::ranges::find(all, writer, &std::pair<std::string, WriterMaker>::second)->first;
}

DigitDestination::DigitDestination(std::string path, DigitFormat format, Excerpt excerpt,
                                   const std::filesystem::path& coming_folder)
    : path_(std::move(path)),
      format_(format),
      excerpt_(std::move(excerpt)),
      files_{Destination(path_, coming_folder)},
      max_bytes_(writer(excerpt_, {}, {})->max_bytes()) {
  if (format_.block_size != 0) look_at_blocks(coming_folder);
}

void DigitDestination::look_at_blocks(const std::filesystem::path& coming_folder) {
  // With many more, their names would not fit on the command line that reads them back.
  constexpr u64 kMaxBlocks = 25'000;
  if (!first_file().is_replaced())
    throw InputError("--block-size makes several files: name them, as in -o pi.ycd");
  const u64 blocks = ceil_div(excerpt_.count(), format_.block_size);
  if (blocks > kMaxBlocks) {
    throw InputError(fmt::format("--block-size {} would make {} files, and the most is {}: take {} or more",
                                 format_.block_size, count_text(blocks), count_text(kMaxBlocks),
                                 ceil_div(excerpt_.count(), kMaxBlocks)));
  }
  files_.clear();
  for (u64 block = 0; block < std::max<u64>(blocks, 1); ++block)
    files_.emplace_back(path_of(block), coming_folder);
}

std::string DigitDestination::path_of(u64 file) const {
  if (format_.block_size != 0) return block_path(path_, file);
  return is_named() ? path_ : "-";
}

void DigitDestination::claim(FileClaims& claims, const std::string& role) const {
  for (const Destination& file : files_) claims.write(is_named() ? role : "the output", file);
}

std::unique_ptr<DigitWriter> DigitDestination::writer(const Excerpt& excerpt, ByteSink sink,
                                                      std::function<void()> next_file) const {
  if (format_.block_size == 0) return format_.writer(excerpt, std::move(sink));
  return ycd_blocks_writer(excerpt, format_.block_size, std::move(sink), std::move(next_file));
}

}  // namespace pidigits
