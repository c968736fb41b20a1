// Digits on their way out: laid out in their format, cut into blocks, or abridged for a terminal.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "output/digit_destination.hpp"
#include "output/finished_files.hpp"
#include "output/output.hpp"
#include "report/report.hpp"

namespace pidigits {

// A terminal is shown more digits than this only in part.
inline constexpr u64 kMaxOnTerminal = 10'000;

// The destination and the FinishedFiles must outlive it.
class DigitOutput {
 public:
  // Finds out at once whether the first file can be written. `before_terminal` is called before digits go to
  // a terminal. Without it, a terminal is treated as a pipe is.
  DigitOutput(const DigitDestination& destination, FinishedFiles& finished,
              std::function<void()> before_terminal = {});

  // With an exponent of ten, the digits are a significand, which rounding may have made 10.
  void begin(std::string_view integer_part, std::optional<i64> exponent = std::nullopt);
  // Takes the excerpt's digits in consecutive pieces.
  void write(std::string_view digits) { writer_->write(digits); }
  // Every file has then gone to the FinishedFiles.
  void finish();

  // Whether only the first and the last digits will be shown.
  bool is_abridged() const { return abridged_; }
  std::vector<WrittenFile> files() const;
  // An older block that follows the last new one, and so could be taken for a part of the result.
  std::optional<std::string> stray_block() const;

 private:
  void write_bytes(std::string_view bytes);
  void next_file();

  const DigitDestination& destination_;
  FinishedFiles& finished_;
  std::function<void()> before_terminal_;
  Output output_;
  bool on_terminal_;
  bool abridged_;
  std::unique_ptr<DigitWriter> writer_;
  std::vector<u64> file_bytes_{0};  // so far, in each file
};

}  // namespace pidigits
