// A checked run gives n bits after the point, so the value's fraction lies between b / 2^n and (b + 1) / 2^n.
// Euclid's steps on 2^n and b are those of every number in between, for as long as the remainders and their
// difference keep more than half of the bits: see bigint/integer/half_gcd.cpp.
#include "commands/fraction/continued_fraction.hpp"

#include <fmt/format.h>

#include "bigint/integer/checker.hpp"
#include "bigint/integer/half_gcd.hpp"
#include "formula/constant.hpp"
#include "platform/host.hpp"

namespace pidigits {
namespace {

// Twice Levy's constant: what a term of almost any number takes.
constexpr double kUsualBitsPerTerm = 3.4238;
constexpr double kHostBytesPerTerm = 10;

Residue residue_of(const mpz_class& x) { return Residue(mod_limb(x.get_mpz_t(), Residue::kPrime)); }

// Euclid's steps on a pair of numbers, which add to the terms. Modulo a prime they are taken a second time,
// from the quotients alone.
class CheckedSteps {
 public:
  CheckedSteps(Calculator& calculator, FractionTerms& terms, mpz_class a, mpz_class b)
      : terms_(terms),
        euclid_(calculator, [&terms](std::span<const u64> quotient) { terms.add(quotient); }),
        a_(std::move(a)),
        b_(std::move(b)) {}

  // Of a rational: until there are so many terms, or it ends.
  void run_exactly(u64 count) {
    while (b_ != 0 && terms_.size() < count) {
      euclid_.reduce(a_, b_, bit_length(a_) - std::min(bit_length(a_) / 2, 2 * count + 64));
      euclid_.step(a_, b_, std::nullopt);
    }
    confirm(b_ >= 0 && a_ > b_);
  }

  void run_to_half() {
    const u64 bits = bit_length(a_) / 2 + 2;
    euclid_.reduce(a_, b_, bits);
    confirm(terms_.size() == 1 ||
            (b_ > 0 && a_ > b_ && std::min(bit_length(b_), bit_length(mpz_class(a_ - b_))) > bits));
  }

 private:
  void confirm(bool remainders_are_in_order) const {
    Residue a = first_a_, b = first_b_;
    bool is_floor = true;
    terms_.for_each([&]<class Term>(const Term& term) {
      if (std::exchange(is_floor, false)) return;
      if constexpr (std::integral<Term>) {
        a = std::exchange(b, a - Residue(term) * b);
      } else {
        a = std::exchange(b, a - residue_of(term) * b);
      }
    });
    if (!remainders_are_in_order || a != residue_of(a_) || b != residue_of(b_))
      throw CheckError("the continued fraction's check failed: its terms do not give its remainders");
  }

  FractionTerms& terms_;
  HalfGcd euclid_;
  mpz_class a_, b_;
  Residue first_a_ = residue_of(a_), first_b_ = residue_of(b_);
};

Calculator calculator_for(const Job& job, const DeviceInfo& device) {
  const u64 budget = device.device.kind == DeviceKind::cpu ? job.host_memory : job.device_memory;
  return Calculator(
      CalculatorSettings::of(device, job.multiplier, job.threads, budget != 0 ? budget : device.free_memory));
}

ContinuedFraction of_rational(u64 count, const Job& job, const mpq_class& x) {
  ContinuedFraction result{{}, open_fastest_device(job.device, 0, job.threads)};
  const mpz_class floor = floor_of(x);
  result.terms.add(floor);
  Calculator calculator = calculator_for(job, result.device);
  CheckedSteps(calculator, result.terms, x.get_den(), x.get_num() - floor * x.get_den()).run_exactly(count);
  return result;
}

// As many terms as so many hex places prove.
ContinuedFraction of_places(u64 places, Job job, const ProgressListener& progress) {
  job.base = 16;
  job.digits = places;
  require_room_for_gmp(half_gcd_room(places / 16) + places / 2);
  std::string text;
  const DigitSink take = [&](std::string_view digits) { text += digits; };
  const Report report = run(job, take, progress, {}, take);
  mpz_class scaled(std::exchange(text, {}), 16);
  if (residue_of(scaled).value() != report.digit_hash)
    throw CheckError("the conversion check failed: the digits changed");
  if (report.integer_part.starts_with('-')) --scaled;

  ContinuedFraction result{{}, report.device};
  const mp_bitcnt_t bits = gmp_count(4 * places);
  result.terms.add(scaled >> bits);
  Calculator calculator = calculator_for(job, result.device);
  if (progress) calculator.on_work([&] { progress("terms", 1); });
  CheckedSteps steps(calculator, result.terms, mpz_class(1) << bits,
                     gmp_result(mpz_fdiv_r_2exp, scaled, bits));
  scaled = mpz_class();
  steps.run_to_half();
  return result;
}

// Terms may be far longer than usual, as e's are. A number that is rational, but not known to be, gives no
// more however many places it gets.
ContinuedFraction of_real(u64 count, const Job& job, const ProgressListener& progress) {
  const auto wanted = static_cast<double>(count);
  const u64 patience = 4 * constant_of(job).primary.max_guard_digits();
  u64 found = 0, places_at_last_gain = 0;
  for (double places = (kUsualBitsPerTerm * wanted + 12 * std::sqrt(wanted) + 200) / 4;;) {
    ContinuedFraction result = of_places(static_cast<u64>(places), job, progress);
    if (result.terms.size() >= count) return result;
    if (std::exchange(found, result.terms.size()) < result.terms.size()) {
      places_at_last_gain = static_cast<u64>(places);
    } else if (static_cast<u64>(places) > places_at_last_gain + patience) {
      throw BoundaryError(fmt::format(
          "only the first {} terms can be proven: the value cannot be told from a fraction", found));
    }
    places *= std::clamp(1.25 * wanted / static_cast<double>(found), 1.25, 8.0);
  }
}

}  // namespace

void FractionTerms::add(const mpz_class& term) {
  const bool is_small = term > 0 && term <= UINT32_MAX;
  if (!is_small) others_[size()] = term;
  small_.push_back(is_small ? static_cast<u32>(low_limb(term)) : 0);
}

void FractionTerms::add(std::span<const u64> limbs) {
  if (limbs.size() == 1 && limbs[0] <= UINT32_MAX) return small_.push_back(static_cast<u32>(limbs[0]));
  mpz_t view;
  add(mpz_class(mpz_roinit_n(view, limbs.data(), gmp_size(limbs.size()))));
}

ContinuedFraction continued_fraction(u64 count, const Job& job, const ProgressListener& progress) {
  const mpq_class* rational = rational_value_of(job.constant);
  const double bytes = kHostBytesPerTerm * static_cast<double>(count);
  if (rational == nullptr && bytes > static_cast<double>(describe_host().free_memory))
    throw ResourceError(
        fmt::format("{} terms need about {:.1f} GiB of the host's memory", count, bytes / (1 << 30)));
  ContinuedFraction result =
      rational != nullptr ? of_rational(count, job, *rational) : of_real(count, job, progress);
  result.terms.keep_first(count);
  return result;
}

}  // namespace pidigits
