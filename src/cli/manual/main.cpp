// Writes the man page and the completions into the current folder.
#include <fstream>
#include <iostream>

#include "cli/manual/manual.hpp"
#include "cli/program.hpp"

int main() {
  using namespace pidigits::manual;
  const pidigits::cli::Command root = pidigits::cli::program();
  for (const auto& [name, write] : {std::pair{"pidigits.1", &write_man},
                                    {"pidigits.bash", &write_bash},
                                    {"_pidigits", &write_zsh},
                                    {"pidigits.fish", &write_fish}}) {
    std::ofstream file(name);
    write(file, pages_of(root));
    if (!file.flush()) {
      std::cerr << "cannot write " << name << '\n';
      return 1;
    }
  }
}
