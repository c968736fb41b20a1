#include "cli/program.hpp"
#include "platform/process.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments = pidigits::program_arguments(argc, argv);
  std::vector<const char*> words;
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  return pidigits::cli::run_program(pidigits::cli::program(), static_cast<int>(words.size()), words.data());
}
