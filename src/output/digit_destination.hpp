// The file that digits are to go to, or the files of their blocks, and their format. As with a Destination,
// nothing is opened.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "digits/writer.hpp"
#include "output/destination.hpp"
#include "output/file_claims.hpp"

namespace pidigits {

struct DigitFormat {
  WriterMaker writer = plain_writer;
  u64 block_size = 0;  // places in each .ycd file; 0 is one file for all

  // Where none is asked for: packed if the name ends in .ycd, and otherwise plain.
  static DigitFormat for_name(std::string_view path);
  static std::vector<std::pair<std::string, WriterMaker>> names();

  std::string name() const;
};

class DigitDestination {
 public:
  // Looks at every file, and throws as Destination does, or InputError where the format does not suit.
  DigitDestination(std::string path, DigitFormat format, Excerpt excerpt,
                   const std::filesystem::path& coming_folder = {});

  const DigitFormat& format() const { return format_; }
  const Excerpt& excerpt() const { return excerpt_; }
  // Whether the user named it, if only as "-".
  bool is_named() const { return !path_.empty(); }

  const std::vector<Destination>& files() const { return files_; }
  const Destination& first_file() const { return files_.front(); }
  // As the user would type it.
  std::string path_of(u64 file) const;
  void claim(FileClaims& claims, const std::string& role) const;

  std::unique_ptr<DigitWriter> writer(const Excerpt& excerpt, ByteSink sink,
                                      std::function<void()> next_file) const;
  // Of all the files together.
  u64 max_bytes() const { return max_bytes_; }

 private:
  void look_at_blocks(const std::filesystem::path& coming_folder);

  std::string path_;
  DigitFormat format_;
  Excerpt excerpt_;
  std::vector<Destination> files_;
  u64 max_bytes_;
};

}  // namespace pidigits
