// pidigits-mpi under Open MPI's mpirun, with every rank on this machine.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "mpi/cores.hpp"
#include "mpi/placement.hpp"
#include "support/program.hpp"
#include "support/test.hpp"

namespace pidigits::test {
namespace {

// Ranks talk through shared memory, and to mpirun on the loopback interface. Where they outnumber the
// cores, Open MPI would yield at each poll, and on a busy machine each message would wait for a time slice.
constexpr std::string_view kMpirun =
    "timeout --foreground 300 mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
    "--mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 0";

std::string on_ranks(int ranks, const std::string& arguments) {
  return fmt::format("{} -n {} pidigits-mpi {} --device {}", kMpirun, ranks, arguments,
                     kind_name(device().kind));
}

// Two ranks, of which the second starts through `prefix`.
std::string with_second_rank(const std::string& prefix, const std::string& arguments,
                             std::string_view kind = "cpu") {
  return fmt::format(
      "{0} -n 1 pidigits-mpi {2} --device {3} : -n 1 sh -c '{1} pidigits-mpi {2} --device {3}'", kMpirun,
      prefix, arguments, kind);
}

TEST_CASE("any number of ranks gives the digits of one process, once", "[mpi]") {
  const int ranks = GENERATE(1, 2, 3);
  for (const std::string job : {"1", "300000", "50000 --hex --algorithm ramanujan", "bbp --from 3e6",
                                "20000 --constant euler+catalan"}) {
    CAPTURE(ranks, job);
    const Outcome outcome = shell(on_ranks(ranks, job));
    CHECK(outcome.status == 0);
    CHECK((outcome.out == output_of("pidigits " + job)));
    CHECK(has(outcome.err, fmt::format("rank 0 of {}", ranks)));
    CHECK(outcome.err.find("rank 0 of") == outcome.err.rfind("rank 0 of"));
  }
}

TEST_CASE("ranks share a card only where its UUID is the same", "[mpi]") {
  const auto on_card = [](char last) {
    CardUuid uuid{};
    uuid.back() = last;
    return mpi::Placement{uuid, 4};
  };
  const std::vector<mpi::Placement> placements{on_card(1), on_card(2), on_card(1), {std::nullopt, 4}};
  CHECK(ranks_on_device(placements[0], placements) == 2);
  CHECK(ranks_on_device(placements[1], placements) == 1);
  CHECK(ranks_on_device(placements[3], placements) == 4);
}

TEST_CASE("a rank's threads are its share of the cores that it is bound to", "[mpi]") {
  using Cores = std::vector<int>;
  CHECK(mpi::fair_threads(Cores{2, 3, 4}, Cores{1, 1, 1, 1, 1, 1}) == 3);
  CHECK(mpi::fair_threads(Cores{0, 1, 2, 3, 4, 5}, Cores{3, 3, 3, 3, 3, 3}) == 2);
  CHECK(mpi::fair_threads(Cores{0, 1, 2}, Cores{1, 2, 2, 1}) == 2);
  CHECK(mpi::fair_threads(Cores{0}, Cores{8}) == 0);
}

TEST_CASE("ranks may outnumber the terms", "[mpi]") {
  const int ranks = device().kind == DeviceKind::cpu ? 24 : 4;
  CHECK(shell(on_ranks(ranks, "5 -q")).out == "3.14159\n");
  // A pool, where the second series has two terms.
  const std::string job = "4e5 --constant 'pi+atan(1/10^150000)' -q";
  CHECK((shell(on_ranks(ranks / 2, job)).out == output_of("pidigits " + job)));
  CHECK(shell(on_ranks(3, "bbp --from 1 --count 8 -q")).out == "243f6a88\n");
  CHECK(shell(on_ranks(2, "5 --algorithm brent-salamin -q")).out == "3.14159\n");
}

TEST_CASE("long sums arrive whole, under a memory budget", "[mpi]") {
  const Scratch folder;
  REQUIRE(folder.shell(on_ranks(2, "1.2e7 --device-memory 128MiB -o pi.txt --from 9999991")).status == 0);
  CHECK(folder.read("pi.txt").starts_with("5348955897"));
}

TEST_CASE("ranks pool their memory, and share the work of every phase", "[mpi]") {
  // Cards pool only what does not fit one of them, and share only longer numbers than cores do.
  const auto [on_cpu, on_card, options] = GENERATE(table<std::string, std::string, std::string>({
      {"4e6", "4e7", ""},
      {"3e6", "3e7", " --algorithm brent-salamin"},
      {"6e6", "6e7", " --hex --constant 'sqrt(2)'"},
      {"1e6", "2e7", " --constant catalan"},
  }));
  const bool is_cpu = device().kind == DeviceKind::cpu;
  const std::string job = (is_cpu ? on_cpu : on_card) + options;
  CAPTURE(job);
  const Scratch folder;
  const std::string budget =
      is_cpu ? " --threads 1 --host-memory 21MiB" : " --device-memory 24MiB --host-memory 192MiB";
  const Outcome outcome = folder.shell(on_ranks(4, job + budget + " --report report.json"));
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK((outcome.out == output_of("pidigits " + job)));
  const nlohmann::json ranks = nlohmann::json::parse(folder.read("report.json"))["ranks"];
  REQUIRE(ranks.size() == 4);
  for (const nlohmann::json& rank : ranks)
    CHECK(rank["work"].get<double>() > 0.3 * ranks[0]["work"].get<double>());
}

// Of its 17 MiB the program itself takes 9, and one number of this job has 8.3. A smaller job would need more
// ranks, and their polling costs more than the digits do.
TEST_CASE("no rank needs the room for a whole number", "[mpi][cpu]") {
  const std::string job = "2.1e7 --constant 'sqrt(2)'";
  const Outcome outcome = shell(on_ranks(12, job + " --threads 1 --host-memory 17MiB"));
  CAPTURE(outcome.err);
  CHECK(outcome.status == 0);
  CHECK((outcome.out == output_of("pidigits " + job)));
}

// A host has about 1 MiB for the pool, and a number of this job has 1.2.
TEST_CASE("a pool lies on the cards and in their hosts", "[.][mpi][mpi-card]") {
  const Scratch folder;
  const Outcome outcome =
      folder.shell(on_ranks(3, "3e6 --device-memory 8MiB --host-memory 131MiB --report report.json"));
  CAPTURE(outcome.err);
  REQUIRE(outcome.status == 0);
  CHECK((outcome.out == output_of("pidigits 3e6 --device cpu")));
  const nlohmann::json ranks = nlohmann::json::parse(folder.read("report.json"))["ranks"];
  for (const nlohmann::json& rank : ranks) {
    CHECK(rank["sent"].get<u64>() > 10'000'000);
    CHECK(rank["device_peak"].get<u64>() <= 8 << 20);
  }
}

TEST_CASE("a rank that dies in a pool loses no checkpoint", "[mpi]") {
  const Scratch folder;
  const std::string job = "6e6 --checkpoint saved --checkpoint-every 0s -o pi.txt --report report.json";
  const std::string killer =
      "(until ls saved/*.ckpt; do sleep 0.01; done; kill -9 $$) >/dev/null 2>&1 & exec";
  CHECK(folder.shell(with_second_rank(killer, job + " --host-memory 32MiB")).status == 137);
  CHECK(folder.names() == std::vector<std::string>{"saved"});
  REQUIRE(folder.shell(on_ranks(3, job)).status == 0);
  CHECK(has(folder.read("report.json"), R"("resumed": true)"));
  CHECK((folder.read("pi.txt") == output_of("pidigits 6e6")));
}

TEST_CASE("a checkpoint of three ranks resumes on two", "[mpi]") {
  const Scratch folder;
  const std::string saving = "3e6 --checkpoint saved --checkpoint-every 0s --report report.json";
  // The first run is stopped once it has saved a piece. It could not finish, and so remove it, in any case.
  folder.shell(on_ranks(3, saving + " -o /dev/full") +
               " & while ! ls saved/*.ckpt && kill -0 $!; do sleep 0.01; done; kill $!; wait");
  REQUIRE(folder.shell(on_ranks(2, saving + " -o pi.txt")).status == 0);
  CHECK(has(folder.read("report.json"), R"("resumed": true)"));
  CHECK((folder.read("pi.txt") == output_of("pidigits 3e6")));
}

TEST_CASE("a rank that finds no card ends the job with its message, and no file", "[.][mpi][mpi-card]") {
  const Scratch folder;
  const Outcome outcome =
      folder.shell(with_second_rank("CUDA_VISIBLE_DEVICES= OCL_ICD_VENDORS=/none OCL_ICD_FILENAMES= exec",
                                    "1e6 -o pi.txt", kind_name(device().kind)));
  CAPTURE(outcome.err);
  CHECK(outcome.status == 3);
  CHECK(has(outcome.err, "pidigits: rank 1: "));
  CHECK(folder.names().empty());
}

TEST_CASE("a failing rank ends the job, and leaves no file", "[mpi]") {
  const Scratch folder;
  SECTION("it is killed") {
    const Outcome outcome = folder.shell(with_second_rank("timeout -s KILL 1", "1e8 -o pi.txt"));
    CHECK(outcome.status == 137);
  }
  SECTION("the usage is bad") {
    const Outcome outcome = folder.shell(on_ranks(3, "1.5 -o pi.txt"));
    CHECK(outcome.status == 2);
    CHECK(outcome.err.find("'1.5'") == outcome.err.rfind("'1.5'"));
    CHECK(has(outcome.err, "'1.5'"));
  }
  CHECK(folder.names().empty());
}

}  // namespace
}  // namespace pidigits::test
