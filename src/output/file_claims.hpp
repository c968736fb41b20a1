// Every file that one run reads or writes, so that it never writes over its own input or its other output.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "output/destination.hpp"
#include "platform/file.hpp"

namespace pidigits {

// Files are told apart as the system does, so links and different spellings make no difference. A claim
// throws InputError if it clashes with an earlier one. `role` is what that message calls it: "--report".
class FileClaims {
 public:
  // For a run that keeps checkpoints in this folder, if it is not empty.
  explicit FileClaims(const std::filesystem::path& checkpoint_folder = {});

  // "-" is standard input. An empty path claims nothing.
  void read(const std::string& role, const std::string& path);
  void write(const std::string& role, const Destination& destination);
  // For text that is written in one go, such as a report. It may share a standard stream with other outputs
  // that are named as that stream.
  void write_text(const std::string& role, const Destination& destination);
  // For a command that prints its result.
  void print();

  // Removes the temporary files that killed runs have left of these outputs, unless they are claimed too.
  void remove_leftovers() const;

 private:
  // The nearest file or folder that exists on a path, and what is still to be made below it.
  using Identity = std::pair<FileId, std::filesystem::path>;
  enum class Use { input, output, text };
  struct Claim {
    std::string role;
    std::string name;
    Use use;
    bool is_stream = false;  // an output that was named as a standard stream
    bool is_device = false;
  };

  static std::optional<Identity> identity_of(const std::filesystem::path& path);
  static bool clash(const Claim& one, const Claim& other);

  void add_output(const std::string& role, const Destination& destination, Use use);
  void add_path(Claim claim, const std::filesystem::path& path);
  void add_stream(Claim claim, StandardStream stream);
  void add(const Identity& identity, const Claim& claim);

  std::optional<Identity> checkpoint_folder_;
  std::multimap<Identity, Claim> claims_;
  std::vector<std::filesystem::path> replaced_;
};

// For a command that only reads and prints: throws InputError where standard output leads to this input.
void refuse_printing_into(const std::string& role, const std::string& input);

}  // namespace pidigits
