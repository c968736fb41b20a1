#include "digits/ycd.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>
#include <vector>

#include "digits/text/characters.hpp"
#include "digits/words.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

static_assert(std::endian::native == std::endian::little, "words are copied as they lie in memory");

constexpr std::string_view kSignature = "#Compressed Digit File";
constexpr std::string_view kEnding = ".ycd";
constexpr u64 kSmallestBlock = 100;  // y-cruncher's viewer refuses a smaller Blocksize
constexpr std::size_t kLongestHeader = 1 << 16;
constexpr std::size_t kLongestInteger = 60'000;
constexpr u64 kQuotedDigits = 50;
constexpr u64 kWordsAtOnce = 1 << 13;
constexpr u64 kDecimalWordLimit = 10'000'000'000'000'000'000U;

class Header {
 public:
  explicit Header(const InputFile& input) : name_(input.name()), text_(input.first_bytes(kLongestHeader)) {
    const std::size_t nul = text_.find('\0');
    if (nul == std::string::npos || text_.find("\nEndHeader") > nul)
      fail("does not end in EndHeader and a NUL");
    text_.resize(nul);
  }

  u64 bytes() const { return text_.size() + 1; }

  std::string_view value(std::string_view key) const {
    const std::string start = fmt::format("\n{}:", key);
    const std::size_t at = text_.find(start);
    if (at == std::string::npos) fail(fmt::format("has no {}", key));
    if (text_.rfind(start) != at) fail(fmt::format("gives {} twice", key));
    std::string_view rest = std::string_view(text_).substr(at + start.size());
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    return rest.substr(0, rest.find_first_of("\r\n"));
  }

  u64 number(std::string_view key) const {
    const std::string_view text = value(key);
    u64 result = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), result);
    if (error != std::errc{} || stop != text.data() + text.size())
      fail(fmt::format("has no number as {}", key));
    return result;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: the .ycd header {}", name_, cause));
  }

 private:
  std::string name_;
  std::string text_;
};

QuotedStart quoted_start(const Header& header, const DigitFile& block) {
  const std::string quoted = text::lower_case(header.value("FirstDigits"));
  const bool negative = quoted.starts_with('-');
  const std::string_view number = std::string_view(quoted).substr(negative ? 1 : 0);
  const std::size_t point = text::span_digits(number, block.base);
  if (point == 0 || !number.substr(point).starts_with('.')) {
    header.fail("has FirstDigits that do not start with an integer and a point");
  }
  const std::string_view places = number.substr(point + 1);
  return {block.name, negative, std::string(number.substr(0, point)),
          std::string(places.substr(0, text::span_digits(places, 16)))};
}

// `start` is the number up to its 50th place, and `places` counts those of all blocks.
std::string header_text(int base, std::string_view start, u64 places, u64 block_size, u64 id) {
  const bool partly_filled = places - id * block_size < block_size;
  return fmt::format(
             "{}\r\n\r\nFileVersion:\t1.1.0\r\n\r\nBase:\t{}\r\n\r\nFirstDigits:\t{}\r\n\r\n"
             "TotalDigits:\t{}\r\n\r\nBlocksize:\t{}\r\nBlockID:\t{}\r\n\r\nEndHeader\r\n\r\n",
             kSignature, base, start, partly_filled ? places : 0, block_size, id) +
         '\0';
}

class BlockReader final : public DigitReader {
 public:
  BlockReader(std::shared_ptr<const InputFile> input, u64 offset, int base, PlaceRange places)
      : input_(std::move(input)), offset_(offset), base_(base), place_(places.first), left_(places.count()) {}

  std::string_view next() override {
    const u64 width = digits_per_word(base_);
    words_.resize(std::min(kWordsAtOnce, ceil_div(left_, width)));
    const std::span bytes(reinterpret_cast<char*>(words_.data()), words_.size() * sizeof(u64));
    if (input_->read(offset_, bytes) != bytes.size()) return {};
    digits_.resize(words_.size() * width);
    for (std::size_t i = 0; i < words_.size(); ++i) {
      if (base_ == 16) {
        unpack_word<16>(words_[i], &digits_[i * width]);
      } else if (words_[i] < kDecimalWordLimit) {
        unpack_word<10>(words_[i], &digits_[i * width]);
      } else {
        throw InputError(fmt::format("{} is damaged: the word at place {} has more than 19 digits",
                                     location(), place_ + i * width));
      }
    }
    const u64 count = std::min<u64>(left_, digits_.size());
    offset_ += bytes.size();
    place_ += count;
    left_ -= count;
    return {digits_.data(), count};
  }

  u64 skip(u64 count) override {
    const u64 width = digits_per_word(base_);
    const u64 words = std::min(count, left_) / width;
    offset_ += words * sizeof(u64);
    place_ += words * width;
    left_ -= words * width;
    return words * width;
  }

  std::string location() const override { return input_->name(); }

 private:
  std::shared_ptr<const InputFile> input_;
  u64 offset_;
  int base_;
  u64 place_;
  u64 left_;
  std::vector<u64> words_;
  std::string digits_;
};

class BlockWriter final : public DigitWriter {
 public:
  BlockWriter(const Excerpt& excerpt, u64 block_size, ByteSink sink, std::function<void()> next_file)
      : base_(excerpt.base),
        places_(excerpt.last),
        block_size_(block_size),
        start_(excerpt.integer_part + '.'),
        width_(digits_per_word(base_)),
        sink_(std::move(sink)),
        next_file_(std::move(next_file)) {}

  u64 max_bytes() const override {
    const u64 full_blocks = places_ / block_size_;
    const u64 words = full_blocks * ceil_div(block_size_, width_) + ceil_div(places_ % block_size_, width_);
    const u64 blocks = ceil_div(places_, block_size_);
    const u64 last_header = header_text(base_, start_, places_, block_size_, blocks - 1).size();
    return blocks * (last_header + kQuotedDigits) + words * sizeof(u64);
  }

  void write(std::string_view digits) override {
    while (!digits.empty()) {
      if (in_block_ == block_size_) start_next_block();
      const std::string_view piece =
          digits.substr(0, std::min(kWordsAtOnce * width_, block_size_ - in_block_));
      waiting_ += piece;
      in_block_ += piece.size();
      digits.remove_prefix(piece.size());
      if (waiting_.size() >= kWordsAtOnce * width_) flush(waiting_.size() / width_);
    }
  }

  void finish() override { flush(ceil_div(waiting_.size(), width_)); }

 private:
  void start_next_block() {
    finish();
    next_file_();
    ++id_;
    in_block_ = 0;
    started_ = false;
  }

  void flush(u64 count) {
    if (!std::exchange(started_, true)) {
      if (id_ == 0) start_ += waiting_.substr(0, kQuotedDigits);
      sink_(header_text(base_, start_, places_, block_size_, id_));
    }
    if (waiting_.size() < count * width_) waiting_.resize(count * width_, '0');
    words_.resize(count);
    for (u64 i = 0; i < count; ++i) {
      words_[i] = base_ == 10 ? pack_word<10>(&waiting_[i * width_]) : pack_word<16>(&waiting_[i * width_]);
    }
    waiting_.erase(0, count * width_);
    sink_({reinterpret_cast<const char*>(words_.data()), count * sizeof(u64)});
  }

  int base_;
  u64 places_;
  u64 block_size_;
  std::string start_;  // what every header quotes
  u64 width_;
  ByteSink sink_;
  std::function<void()> next_file_;
  u64 id_ = 0;
  u64 in_block_ = 0;  // digits so far
  bool started_ = false;
  std::string waiting_;
  std::vector<u64> words_;
};

}  // namespace

bool is_ycd(const InputFile& input) { return input.first_bytes(kSignature.size()) == kSignature; }

DigitFile open_ycd(const std::shared_ptr<const InputFile>& input) {
  const Header header(*input);
  if (!header.value("FileVersion").starts_with("1.")) header.fail("has a FileVersion other than 1.x");
  const u64 base = header.number("Base");
  const u64 size = header.number("Blocksize");
  const u64 id = header.number("BlockID");
  const u64 total = header.number("TotalDigits");
  if (base != 10 && base != 16) header.fail(fmt::format("has Base {}, not 10 or 16", base));
  if (size == 0) header.fail("has Blocksize 0");
  if (size > kFarthestPlace) header.fail("has a Blocksize beyond any real place");
  if (id > kFarthestPlace / size) header.fail("has a BlockID beyond any real place");
  if (total != 0 && total <= id * size) header.fail("has TotalDigits that end before this block");

  DigitFile block;
  block.name = input->name();
  block.base = static_cast<int>(base);
  block.first_place = id * size + 1;
  block.places = total == 0 ? size : std::min(size, total - id * size);
  const QuotedStart& start = block.quoted_starts.emplace_back(quoted_start(header, block));
  if (id == 0) {
    block.negative = start.negative;
    block.integer_part = start.integer_part;
  }
  const u64 width = digits_per_word(block.base);
  const u64 bytes = input->size_up_to(header.bytes() + ceil_div(block.places, width) * sizeof(u64));
  const u64 held = (bytes - header.bytes()) / sizeof(u64) * width;
  if (held < block.places) {
    throw InputError(fmt::format("{} is cut short: its header promises {} digits, and it holds {}",
                                 block.name, block.places, held));
  }
  block.read = [input, offset = header.bytes(), radix = block.base, places = block.range()] {
    return std::make_unique<BlockReader>(input, offset, radix, places);
  };
  return block;
}

std::unique_ptr<DigitWriter> ycd_writer(const Excerpt& excerpt, ByteSink sink) {
  return ycd_blocks_writer(excerpt, std::max(excerpt.last, kSmallestBlock), std::move(sink), {});
}

std::unique_ptr<DigitWriter> ycd_blocks_writer(const Excerpt& excerpt, u64 block_size, ByteSink sink,
                                               std::function<void()> next_file) {
  if (block_size < kSmallestBlock) {
    throw InputError(fmt::format("a block size of {} is too small: y-cruncher needs at least {} places",
                                 block_size, kSmallestBlock));
  }
  if (excerpt.first != 1)
    throw InputError("a .ycd file starts at place 1, so it cannot be written with --from");
  if (excerpt.integer_part.size() > kLongestInteger)
    throw InputError(
        fmt::format("a .ycd header holds an integer part of at most {} digits", kLongestInteger));
  return std::make_unique<BlockWriter>(excerpt, block_size, std::move(sink), std::move(next_file));
}

bool has_ycd_ending(std::string_view path) { return text::lower_case(path).ends_with(kEnding); }

std::string block_path(std::string_view path, u64 id) {
  if (has_ycd_ending(path)) path.remove_suffix(kEnding.size());
  return fmt::format("{} - {}{}", path, id, kEnding);
}

}  // namespace pidigits
