#include "bigint/far/far_backend.hpp"

#include <stdexcept>

#include "kernels/limbs/cpu.hpp"

namespace pidigits {
namespace {

// A shorter sum is done before the other ranks would have heard of it.
constexpr u64 kLeastSharedLimbs = 1 << 12;
// The host reads a number's end, or follows a carry, in chunks that grow to this size.
constexpr u64 kMostChunkLimbs = 1 << 16;

bool is_far_number(const Limbs& x) { return x.size != 0 && is_far(x.data); }
bool is_near_number(const Limbs& x) { return x.size != 0 && !is_far(x.data); }

template <class Entry>
Limbs move_table(const Entry*& entries, u64 count, u64* to) {
  const Limbs from{reinterpret_cast<u64*>(const_cast<std::remove_const_t<Entry>*>(entries)),
                   count * sizeof(Entry) / sizeof(u64)};
  entries = reinterpret_cast<const Entry*>(to);
  return from;
}

// Makes a step read its FarOrder::table at another address, and says where that was.
struct MoveTable {
  u64* to;

  Limbs operator()(remainders::Matrix& matrix) const {
    return move_table(matrix.bands, ceil_div(matrix.rows, remainders::Matrix::kBandRows) * matrix.columns,
                      to);
  }
  Limbs operator()(remainders::Evaluation& step) const { return (*this)(step.matrix); }
  Limbs operator()(remainders::Interpolation& step) const { return (*this)(step.matrix); }
  Limbs operator()(remainders::BlockProducts& step) const { return move_table(step.twists, step.blocks, to); }
  Limbs operator()(Combination& step) const {
    Limbs& x = is_near_number(step.a.x) ? step.a.x : step.b.x;
    return is_near_number(x) ? std::exchange(x, {to, x.size}) : Limbs{};
  }
  Limbs operator()(auto& /*step*/) const { return {}; }
};

}  // namespace

FarBackend::FarBackend(Backend& device, const BackendTraits& traits, const FarLimits& limits,
                       const FarStoreMaker& make_store)
    : device_(device),
      part_{limits.rank, limits.ranks},
      sizes_(traits, limits.stage_bytes),
      storage_(device.make_storage({sizes_.bytes()})),
      workspace_{storage_->map({}, sizes_.bytes() / sizeof(u64)), sizes_.bytes() / sizeof(u64)},
      stream_(device, limits.stage_bytes, make_store) {}

FarAnswer FarBackend::perform_part(const FarStep& step, FarPart part) {
  const FarPieces pieces{device_, stream_, workspace_.from(FarWorkspace::kTableLimbs).low(sizes_.carries),
                         workspace_.top(sizes_.blocks), part};
  if (const auto* products = std::get_if<remainders::BlockProducts>(&step)) {
    const u64 own = part.last(products->blocks) - part.first(products->blocks);
    work_for_others_ += products->work * (static_cast<double>(own) / static_cast<double>(products->blocks) -
                                          (part.rank == 0 ? 1 : 0));
  }
  return std::visit(
      [&](const auto& operation) -> FarAnswer {
        if constexpr (std::is_invocable_v<FarPieces, decltype(operation)>) return pieces(operation);
        throw std::logic_error("this step is not the back end's");
      },
      step);
}

FarAnswer FarBackend::obey(FarOrder order) {
  if (!order.table.empty()) device_.upload(workspace_.low(order.table.size()), order.table.data());
  std::visit(MoveTable{workspace_.data}, order.step);
  return perform_part(order.step, part_);
}

std::vector<FarAnswer> FarBackend::perform(FarStep step, bool is_shareable) {
  if (!is_shareable || part_.rank != 0 || part_.ranks == 1) return {perform_part(step, {})};
  FarOrder order{step};
  order.table = pidigits::download(device_, std::visit(MoveTable{nullptr}, order.step));
  return store().share(order, [&] { return perform_part(step, part_); });
}

// A carry nearly always ends within its first few limbs.
void FarBackend::settle(const Limbs& out, const std::vector<FarAnswer>& carries) {
  for (FarAnswer carry : carries) {
    for (u64 size = 8; carry.limbs != FarAnswer{}.limbs && carry.place < out.size;
         size = std::min(16 * size, kMostChunkLimbs)) {
      const Limbs chunk = out.from(carry.place).low(size);
      std::vector<u64> limbs = pidigits::download(*this, chunk);
      carry = {carry.place + size, {add_far_carry(limbs, carry)}, carry.negative};
      upload(chunk, limbs.data());
    }
  }
}

void FarBackend::combine(const Combination& sum, const Limbs& scratch) {
  const auto& [out, a, b, constant] = sum;
  if (!is_far_number(out) && !is_far_number(a.x) && !is_far_number(b.x)) return device_.combine(sum, scratch);
  if (out.count != 1) throw std::logic_error("a batch cannot be combined with a far number");
  const auto near_size = [](const Limbs& x) { return is_near_number(x) ? x.size : 0; };
  const bool fits_table = std::min(near_size(a.x), near_size(b.x)) == 0 &&
                          near_size(a.x) + near_size(b.x) <= FarWorkspace::kTableLimbs;
  settle(out, perform(sum, is_far(out.data) && out.size >= kLeastSharedLimbs && fits_table));
}

void FarBackend::copy(const Limbs& to, const Limbs& from) {
  if (!is_far_number(to) && !is_far_number(from)) return device_.copy(to, from);
  stream_.run(0, to.size, 2 * sizeof(u64), 0, [&](u64 first, u64 last, FarStage& stage) {
    return [this, out = stage.output(to.from(first).low(last - first)),
            in = stage.input(from.from(first).low(last - first))] { device_.copy(out, in); };
  });
}

void FarBackend::evaluate(const remainders::Evaluation& evaluation) {
  if (!is_far(evaluation.x.data) && !is_far(evaluation.out)) return device_.evaluate(evaluation);
  perform(evaluation, is_far(evaluation.x.data) && is_far(evaluation.out));
}

void FarBackend::multiply_blocks(const remainders::BlockProducts& products) {
  if (!is_far(products.slots[0])) return device_.multiply_blocks(products);
  perform(products, true);
}

void FarBackend::interpolate(const remainders::Interpolation& interpolation) {
  if (!is_far(interpolation.in) && !is_far(interpolation.out)) return device_.interpolate(interpolation);
  perform(interpolation, is_far(interpolation.in) && is_far(interpolation.out));
}

void FarBackend::add_columns(const remainders::ColumnSum& sum, const Limbs& scratch) {
  const auto far_primes =
      std::ranges::count_if(sum.primes, [](const auto& prime) { return is_far(prime.residues); });
  if (far_primes == 0 && !is_far(sum.out.data)) return device_.add_columns(sum, scratch);
  if (sum.prime_count != ntt::kPrimes) throw std::logic_error("far columns take all primes at once");
  settle(sum.out, perform(sum, far_primes == ntt::kPrimes && is_far(sum.out.data)));
}

void FarBackend::upload(const Limbs& to, const u64* from) {
  if (!is_far_number(to)) return device_.upload(to, from);
  const std::span limbs(const_cast<u64*>(from), to.size);
  store().start(FarStore::Transfer::write, {{far_offset(to.data), std::as_writable_bytes(limbs)}}).get();
}

void FarBackend::download(u64* to, const Limbs& from) {
  if (!is_far_number(from)) return device_.download(to, from);
  store()
      .start(FarStore::Transfer::read,
             {{far_offset(from.data), std::as_writable_bytes(std::span(to, from.size))}})
      .get();
}

u64 FarBackend::bit_length(const Limbs& x) {
  if (!is_far_number(x)) return device_.bit_length(x);
  Limbs rest = x;
  for (u64 size = 8; rest.size != 0; size = std::min(16 * size, kMostChunkLimbs)) {
    std::vector<u64> top = pidigits::download(*this, rest.top(size));
    rest.size -= top.size();
    if (const u64 bits = cpu::bit_length({top.data(), top.size()}); bits != 0)
      return bits_of(rest.size) + bits;
  }
  return 0;
}

Residue FarBackend::residue(const Limbs& x) {
  if (!is_far_number(x)) return device_.residue(x);
  Residue total(0);
  for (const FarAnswer& answer : perform(ResidueOf{x}, x.size >= kLeastSharedLimbs))
    total = total + Residue(answer.limbs[0]);
  return total;
}

void FarBackend::deliver(const Limbs& text, u64 length, const std::function<void(std::string_view)>& take) {
  if (!is_far_number(text)) return device_.deliver(text, length, take);
  stream_.run(0, ceil_div(length, sizeof(u64)), sizeof(u64), 0, [&](u64 first, u64 last, FarStage& stage) {
    const u64* limbs = stage.on_host(stage.input(text.from(first).low(last - first)).data);
    const u64 bytes = std::min(last * sizeof(u64), length) - first * sizeof(u64);
    return [&take, limbs, bytes] { take({reinterpret_cast<const char*>(limbs), bytes}); };
  });
}

}  // namespace pidigits
