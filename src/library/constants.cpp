// Digits of pi and of other constants, by the engine's checked runs.
#include "pidigits/constants.hpp"

#include "bbp/digits.hpp"
#include "engine/significant.hpp"
#include "library/job.hpp"
#include "library/operands.hpp"
#include "pidigits/gmp.hpp"

namespace pidigits {
namespace {

Report run_with(const PiOptions& options, const Constant* constant, u64 places, int base,
                const DigitSink& integer_part, const DigitSink& sink) {
  const Job job = library::job_for(constant, places, base, options);
  ProgressListener listener;
  if (options.progress) listener = [&](std::string_view /*phase*/, double done) { options.progress(done); };
  return run(job, sink, listener, {}, integer_part);
}

void require_sink(const DigitSink& sink) {
  if (!sink) throw InputError("the digits need a sink");
}

Integer scaled_rational(const mpq_class& x, u64 bits, std::string_view device) {
  library::SharedDevice& home = library::SharedDevice::named(device);
  const auto [quotient, remainder] = divmod(library::Number::from_mpz(home, x.get_num()) << bits,
                                            library::Number::from_mpz(home, x.get_den()));
  return remainder.sign() < 0 ? quotient - 1 : quotient;
}

// floor(value 16^places). Hex digits are bits, and come with all the checks. They are truncated towards zero
// and proven not to end there, so below zero the floor is one further down.
Integer scaled_by_hex_places(const Constant& constant, u64 places, const PiOptions& options) {
  if (const mpq_class* rational = rational_value_of(&constant))
    return scaled_rational(*rational, 4 * places, options.device == "auto" ? "cpu" : options.device);
  std::string text;
  const auto append = [&](std::string_view piece) { text += piece; };
  const Report report = run_with(options, &constant, places, 16, append, append);
  const Integer truncated = Integer::from_string(text, 16, device_id(report.device.device));
  return text.starts_with('-') ? truncated - 1 : truncated;
}

}  // namespace

void pi_digits(u64 places, int base, const DigitSink& sink, const PiOptions& options) {
  require_sink(sink);
  run_with(options, nullptr, places, base, {}, sink);
}

std::string bbp_digits(u64 from, u64 count, const PiOptions& options) {
  require_bbp_range(from, count);
  const DeviceInfo device =
      open_fastest_device(parse_device(options.device), bbp_core_seconds(from, count), options.threads);
  return bbp_digits(device.device, options.threads, from, count, options.progress);
}

bool constant_digits(std::string_view expression, u64 places, int base, const DigitSink& sink,
                     const PiOptions& options) {
  require_sink(sink);
  const Constant constant = Constant::of_expression(expression);
  const auto open = [&](std::string_view integer_part) { sink(std::string(integer_part) + '.'); };
  run_with(options, &constant, places, base, open, sink);
  return true;
}

Integer scaled_constant(std::string_view expression, u64 bits, const PiOptions& options) {
  if (bits >> 62 != 0) throw ResourceError("no memory holds so many bits");
  const u64 places = std::max<u64>(ceil_div(bits, 4), 1);
  const u64 spare_bits = 4 * places - bits;
  const Constant constant = Constant::of_expression(expression);
  try {
    return scaled_by_hex_places(constant, places, options) >> spare_bits;
  } catch (const BoundaryError&) {  // it may concern the spare bits alone
    if (spare_bits == 0) throw;
    return scaled_by_hex_places(linear_map(constant, mpq_class(1, 1 << spare_bits), 0), places, options);
  }
}

// The middle between two neighbours with a few more bits rounds as all between them do. A value that cannot
// be told from such a neighbour rounds as that does, unless it is a tie.
library::ScaledFraction library::stand_in_for_rounding(const Constant& constant, u64 bits,
                                                       const PiOptions& options) {
  if (bits >> 62 != 0) throw ResourceError("no memory holds so many bits");
  if (const mpq_class* x = rational_value_of(&constant))
    return {from_mpz(x->get_num().get_mpz_t()), from_mpz(x->get_den().get_mpz_t()), 0};
  const auto [significand, exponent] = scientific_form(constant, 2);
  const u64 places = bits / 4 + 2;
  const auto point = static_cast<i64>(4 * places);
  if (const mpq_class* x = rational_value_of(&significand))
    return {from_mpz(x->get_num().get_mpz_t()), from_mpz(x->get_den().get_mpz_t()), exponent};
  try {
    return {2 * scaled_by_hex_places(significand, places, options) + 1, 2, exponent - point};
  } catch (const BoundaryError&) {
    const Constant raised = linear_map(significand, 1, mpq_class(1, mpz_class(2) << gmp_count(point)));
    const Integer nearest = scaled_by_hex_places(raised, places, options);
    const Integer half_unit = Integer(1) << (nearest.bit_length() - bits - 1);
    if (abs(nearest) % (2 * half_unit) == half_unit) throw;
    return {nearest, 1, exponent - point};
  }
}

}  // namespace pidigits
