#include "pidigits/pi.hpp"

#include "bbp/digits.hpp"
#include "engine/run.hpp"

namespace pidigits {

void pi_digits(u64 places, int base, const DigitSink& sink, const PiOptions& options) {
  if (!sink) throw InputError("the digits need a sink");
  const Job job{
      .digits = places, .base = base, .device = parse_device(options.device), .threads = options.threads};
  ProgressListener listener;
  if (options.progress) listener = [&](std::string_view /*phase*/, double done) { options.progress(done); };
  run(job, sink, listener);
}

std::string bbp_digits(u64 from, u64 count, const PiOptions& options) {
  require_bbp_range(from, count);
  const DeviceInfo device = open_fastest_device(parse_device(options.device), bbp_core_seconds(from, count),
                                                options.threads, OpenCl::allowed);
  return bbp_digits(device.device, options.threads, from, count, options.progress);
}

}  // namespace pidigits
