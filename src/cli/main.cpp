#include "cli/program.hpp"

int main(int argc, char** argv) { return pidigits::cli::run_program(pidigits::cli::program(), argc, argv); }
