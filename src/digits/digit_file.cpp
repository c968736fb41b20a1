#include "digits/digit_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "digits/input_file.hpp"
#include "digits/text_file.hpp"
#include "digits/ycd.hpp"
#include "platform/error.hpp"

namespace pidigits {
namespace {

// A process may open only about a thousand files at once, and a long run can have more blocks.
constexpr std::size_t kMaxOpenFiles = 32;

using Inputs = std::vector<std::shared_ptr<const InputFile>>;

class ChainReader : public DigitReader {
 public:
  explicit ChainReader(std::shared_ptr<const std::vector<DigitFile>> parts)
      : owner_(std::move(parts)), parts_(*owner_), reader_(parts_[0].read()) {}

  std::string_view next() override {
    std::string_view digits = reader_->next();
    while (digits.empty() && current_ + 1 < parts_.size()) {
      reader_ = parts_[++current_].read();
      digits = reader_->next();
    }
    position_ += digits.size();
    return digits;
  }

  u64 skip(u64 count) override {
    const u64 start = position_;
    const auto offset_of = [&](std::size_t part) { return parts_[part].first_place - parts_[0].first_place; };
    const std::size_t before = current_;
    while (current_ + 1 < parts_.size() && offset_of(current_ + 1) <= start + count) ++current_;
    if (current_ != before) {
      reader_ = parts_[current_].read();
      position_ = offset_of(current_);
    }
    position_ += reader_->skip(start + count - position_);
    return position_ - start;
  }

  std::string location() const override { return reader_->location(); }

 private:
  std::shared_ptr<const std::vector<DigitFile>> owner_;
  std::span<const DigitFile> parts_;
  std::size_t current_ = 0;
  u64 position_ = 0;  // digits so far
  std::unique_ptr<DigitReader> reader_;
};

void require_adjacent(const DigitFile& earlier, const DigitFile& later) {
  if (later.base != earlier.base) {
    throw InputError(fmt::format("{} is in base {}, but {} in base {}", earlier.name, earlier.base,
                                 later.name, later.base));
  }
  if (later.first_place <= earlier.last_place()) {
    throw InputError(
        fmt::format("{} and {} both hold place {}", earlier.name, later.name, later.first_place));
  }
  if (later.first_place > earlier.last_place() + 1) {
    throw InputError(fmt::format("there is a gap between {} and {}: places {} to {} are missing",
                                 earlier.name, later.name, earlier.last_place() + 1, later.first_place - 1));
  }
}

DigitFile join(std::vector<DigitFile> parts) {
  DigitFile whole = parts.front();
  for (std::size_t i = 1; i < parts.size(); ++i) {
    whole.name = fmt::format("{} to {}", parts.front().name, parts[i].name);
    whole.places += parts[i].places;
    std::ranges::move(std::exchange(parts[i].quoted_starts, {}), std::back_inserter(whole.quoted_starts));
    whole.skipped.insert(whole.skipped.end(), parts[i].skipped.begin(), parts[i].skipped.end());
  }
  whole.read = [shared = std::make_shared<const std::vector<DigitFile>>(std::move(parts))] {
    return std::make_unique<ChainReader>(shared);
  };
  return whole;
}

// Every block's header quotes the start of its number, and some quote more places than others.
void require_one_number(const std::vector<DigitFile>& blocks) {
  const QuotedStart* longest = &blocks.front().quoted_starts.front();
  for (const DigitFile& block : blocks) {
    const QuotedStart& start = block.quoted_starts.front();
    const bool longer = start.places.starts_with(longest->places);
    if (start.negative != longest->negative || start.integer_part != longest->integer_part ||
        !(longer || longest->places.starts_with(start.places))) {
      throw InputError(fmt::format("{} and {} are blocks of different numbers: their FirstDigits differ",
                                   longest->file, start.file));
    }
    if (longer) longest = &start;
  }
}

DigitFile open_blocks(const Inputs& inputs, ReadOptions options) {
  std::vector<DigitFile> blocks;
  blocks.reserve(inputs.size());
  for (const auto& input : inputs) blocks.push_back(open_ycd(input));
  std::stable_sort(blocks.begin(), blocks.end(),
                   [](const DigitFile& x, const DigitFile& y) { return x.first_place < y.first_place; });
  const DigitFile& first = blocks.front();
  if (options.base != 0 && options.base != first.base) {
    throw InputError(
        fmt::format("{} says that it is in base {}, not {}", first.name, first.base, options.base));
  }
  if (options.starts_at != 0 && options.starts_at != first.first_place) {
    throw InputError(fmt::format("{} says that it starts at place {}, not {}", first.name, first.first_place,
                                 options.starts_at));
  }
  for (std::size_t i = 1; i < blocks.size(); ++i) require_adjacent(blocks[i - 1], blocks[i]);
  require_one_number(blocks);
  return join(std::move(blocks));
}

DigitFile open_texts(const Inputs& inputs, ReadOptions options) {
  std::vector<DigitFile> parts;
  text::Layout layout;
  for (const auto& input : inputs) {
    parts.push_back(open_text(input, options, layout));
    options.base = parts.back().base;
    options.starts_at = parts.back().last_place() + 1;
  }
  return join(std::move(parts));
}

}  // namespace

DigitFile open_digit_files(const std::vector<std::string>& paths, ReadOptions options) {
  if (paths.empty()) throw InputError("no file is named");
  if (std::count(paths.begin(), paths.end(), "-") > 1) throw InputError("standard input is named twice");
  if (options.starts_at > kFarthestPlace) {
    throw InputError(fmt::format("no file can start as far out as place {}", options.starts_at));
  }
  Inputs blocks;
  Inputs texts;
  for (const std::string& path : paths) {
    const auto input = std::make_shared<InputFile>(path);
    if (paths.size() > kMaxOpenFiles) input->close_between_reads();
    (is_ycd(*input) ? blocks : texts).push_back(input);
  }
  if (!blocks.empty() && !texts.empty()) {
    throw InputError(fmt::format("{} is a .ycd block and {} is not: name files of one kind",
                                 blocks[0]->name(), texts[0]->name()));
  }
  return texts.empty() ? open_blocks(blocks, options) : open_texts(texts, options);
}

std::string_view PlaceReader::read(u64 place, u64 maximum) {
  while (place >= place_ + piece_.size()) {
    place_ += piece_.size();
    place_ += reader_->skip(place - place_);
    piece_ = reader_->next();
    if (piece_.empty()) throw FileError(fmt::format("{}: the file changed while it was read", location()));
  }
  return piece_.substr(place - place_, maximum);
}

}  // namespace pidigits
