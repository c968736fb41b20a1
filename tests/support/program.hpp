// Runs the built program as a person would: from a shell, in an empty folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace pidigits::test {

struct Outcome {
  int status;  // 128 + n after signal n
  std::string out;
  std::string err;
};

// A temporary folder that goes with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  // Runs a shell command here, with `pidigits` on the PATH and nothing on standard input.
  Outcome shell(const std::string& command) const;

  std::string path(const std::string& name) const { return root_ / "folder" / name; }
  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;
  std::vector<std::string> names() const;  // sorted, hidden ones included

 private:
  std::filesystem::path root_;
};

inline bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

// The same as Scratch::shell, where the files do not matter.
inline Outcome shell(const std::string& command) { return Scratch().shell(command); }

// What a command prints, for comparing another's output with. Throws unless it succeeds and prints something,
// so that two failures are never equal.
std::string output_of(const std::string& command);

}  // namespace pidigits::test
