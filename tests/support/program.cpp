#include "support/program.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace pidigits::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string pattern = fs::temp_directory_path() / "pidigits-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  root_ = pattern;
  fs::create_directory(root_ / "folder");
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

Outcome Scratch::shell(const std::string& command) const {
  // The program is beside the tests or one folder up, so that both can be copied to a machine with a GPU.
  const fs::path tests = fs::read_symlink("/proc/self/exe").parent_path();
  std::ostringstream script;  // paths are written in quotes
  script << "cd " << root_ / "folder"
         << " && PATH=" << tests << ':' << tests.parent_path() << ":$PATH && (" << command
         << "\n) </dev/null >../out 2>../err";
  const int status = std::system(script.str().c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read("../out"), read("../err")};
}

void Scratch::write(const std::string& name, const std::string& content) const {
  std::ofstream file(path(name), std::ios::binary);
  if (!(file << content << std::flush)) throw std::runtime_error("cannot write " + path(name));
}

std::string Scratch::read(const std::string& name) const {
  const std::ifstream file(path(name), std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path(name));
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::vector<std::string> Scratch::names() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(root_ / "folder")) names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

std::string output_of(const std::string& command) {
  const Outcome outcome = shell(command);
  if (outcome.status != 0 || outcome.out.empty())
    throw std::runtime_error(command + " failed: " + outcome.err);
  return outcome.out;
}

}  // namespace pidigits::test
