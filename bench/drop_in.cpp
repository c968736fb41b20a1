// Times pidigits::multiply beside mpz_mul, and beside a product that is always sent to the GPU, to show where
// the choice between them should fall. Build it with `cmake --build build --target pidigits-drop-in`.
#include <cstdio>

#include "bigint/integer/mpz.hpp"
#include "commands/benchmark/measure.hpp"
#include "pidigits/gmp.hpp"

namespace {

using namespace pidigits;

double microseconds(const std::function<void()>& work) {
  return 1e6 * bench::measure([&] { return bench::seconds_of(work); }).seconds;
}

bool print_row(gmp_randstate_t random, u64 x_bits, u64 y_bits) {
  mpz_class x, y, by_gmp, by_device, by_drop_in;
  mpz_urandomb(x.get_mpz_t(), random, x_bits);
  mpz_urandomb(y.get_mpz_t(), random, y_bits);
  const double gmp = microseconds([&] { mpz_mul(by_gmp.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t()); });
  const double device = microseconds([&] {
    to_mpz(by_device.get_mpz_t(), from_mpz(x.get_mpz_t(), "auto") * from_mpz(y.get_mpz_t(), "auto"));
  });
  const double drop_in =
      microseconds([&] { multiply(by_drop_in.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t()); });
  std::printf("%10zu %10zu %12.1f %12.1f %12.1f\n", x_bits, y_bits, gmp, device, drop_in);
  return by_device == by_gmp && by_drop_in == by_gmp;
}

}  // namespace

int main() {
  std::printf("Median microseconds, with copies to and from %s\n", Integer(0, "auto").device().c_str());
  std::printf("%10s %10s %12s %12s %12s\n", "bits", "bits", "mpz_mul", "device", "multiply");
  gmp_randstate_t random;
  gmp_randinit_default(random);
  bool agrees = true;
  // The largest comes first: it persuades the drop-in product that the GPU's start-up is worth paying.
  for (const int power : {26, 22, 20, 19, 18, 17, 16, 15, 14}) {
    agrees &= print_row(random, u64{1} << power, u64{1} << power);
  }
  for (const int longer : {24, 20}) {
    for (const int shorter : {14, 12, 10, 8})
      agrees &= print_row(random, u64{1} << longer, u64{1} << shorter);
  }
  gmp_randclear(random);
  if (!agrees) std::puts("The products differ.");
  return agrees ? 0 : 1;
}
