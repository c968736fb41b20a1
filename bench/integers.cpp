// Times ordinary programs on pidigits::Integer beside mpz_class: many small numbers, and a short divisor.
// Build it with `cmake --build build --target pidigits-integers`; OMP_NUM_THREADS=1 keeps it to one core.
#include <gmpxx.h>

#include <cstdio>

#include "commands/benchmark/measure.hpp"
#include "pidigits/gmp.hpp"

namespace {

using namespace pidigits;

template <class Number>
Number product_of_range(unsigned first, unsigned last) {
  if (last - first == 1) return Number(first);
  const unsigned middle = (first + last) / 2;
  return product_of_range<Number>(first, middle) * product_of_range<Number>(middle, last);
}

bool print_row(const char* name, const std::function<mpz_class()>& by_gmp,
               const std::function<Integer()>& by_us) {
  mpz_class expected;
  Integer found;
  const double gmp = bench::measure([&] { return bench::seconds_of([&] { expected = by_gmp(); }); }).seconds;
  const double ours = bench::measure([&] { return bench::seconds_of([&] { found = by_us(); }); }).seconds;
  std::printf("%-26s %12.2f %12.2f %8.2f\n", name, 1e3 * gmp, 1e3 * ours, ours / gmp);
  return found == from_mpz(expected.get_mpz_t());
}

}  // namespace

int main() {
  std::printf("%-26s %12s %12s %8s\n", "median milliseconds", "mpz_class", "Integer", "ratio");
  bool agrees = print_row(
      "1e6! by a product tree", [] { return product_of_range<mpz_class>(1, 1'000'001); },
      [] { return product_of_range<Integer>(1, 1'000'001); });
  gmp_randclass random(gmp_randinit_default);
  const mpz_class x = random.get_z_bits(1 << 26);
  const Integer y = from_mpz(x.get_mpz_t());
  agrees &= print_row(
      "x / 10 at 2^26 bits", [&] { return mpz_class(x / 10); }, [&] { return y / 10; });
  if (!agrees) std::puts("The results differ.");
  return agrees ? 0 : 1;
}
