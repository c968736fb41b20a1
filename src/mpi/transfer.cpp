#include "mpi/transfer.hpp"

#include <array>

#include "platform/error.hpp"

namespace pidigits::mpi {
namespace {

using Shape = std::array<u64, 6>;

Shape shape_of(const PartialSum& sum) {
  return {sum.first, sum.last, sum.dropped, sum.r.size, sum.q.size, sum.t.size};
}

}  // namespace

void send_sum(const World& world, int to, Backend& backend, const PartialSum& sum) {
  backend.synchronize();
  world.send(to, Tag::result, shape_of(sum));
  world.receive<bool>(to, Tag::ready);
  for (const Limbs& number : numbers_of(sum)) {
    backend.deliver(number, number.size * sizeof(u64), [&](std::string_view piece) {
      world.send_bytes(to, Tag::result, std::as_bytes(std::span(piece)));
    });
  }
  world.send(to, Tag::result, sum.residues);
}

SumResidues receive_sum(const World& world, int from, Backend& backend, const PartialSum& into) {
  if (world.receive<Shape>(from, Tag::result) != shape_of(into)) {
    throw CheckError(kOtherSizes);
  }
  world.send(from, Tag::ready, true);
  std::vector<u64> piece;
  for (const Limbs& number : numbers_of(into)) {
    for (u64 place = 0; place < number.size; place += piece.size()) {
      piece.resize(world.next_bytes(world.wait(from, Tag::result), Tag::result) / sizeof(u64));
      world.receive_bytes(from, Tag::result, std::as_writable_bytes(std::span(piece)));
      backend.upload(number.from(place).low(piece.size()), piece.data());
    }
  }
  return world.receive<SumResidues>(from, Tag::result);
}

}  // namespace pidigits::mpi
