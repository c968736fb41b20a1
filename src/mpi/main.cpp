// pidigits-mpi: the main command and bbp, with their work and memory shared among the ranks of mpirun.
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "mpi/ranks.hpp"
#include "platform/host.hpp"
#include "platform/threads.hpp"

namespace {

using namespace pidigits;

cli::Command program(Team& team) {
  cli::Command root = cli::compute_command(&team);
  root.name = "pidigits-mpi";
  root.summary = "Checked digits of pi, on several GPUs or machines.";
  root.examples = {"mpirun -n 8 pidigits-mpi 1e10 -o pi.txt", "mpirun -n 8 pidigits-mpi bbp --from 1e13"};
  root.subcommands.push_back(cli::bbp_command(&team));
  root.subcommands.back().examples = {root.examples.back()};
  root.subcommands.push_back(cli::help_command([&team] { return program(team); }));
  return root;
}

}  // namespace

int main(int argc, char** argv) {
  mpi::World world;
  limit_default_threads(world.cores());
  mpi::Ranks ranks(world);
  if (world.rank() != 0) {
    return_freed_memory();
    ranks.serve();
    return 0;
  }
  const int exit_code = cli::run_program(program(ranks), argc, argv);
  if (exit_code != 0 && ranks.started()) world.abort(exit_code);
  ranks.dismiss();
  return exit_code;
}
