// Prints "3." and N digits of pi from Arb's constant, on T threads. Without arguments, it describes its
// FLINT.
#if __has_include(<flint/arb.h>)
#include <flint/arb.h>
#else
#include <arb.h>
#endif

#include <cmath>
#include <cstdio>
#include <string>

int main(int argc, char** argv) {
#ifdef FLINT_HAVE_FFT_SMALL
  const char* multiplier = "with";
#else
  const char* multiplier = "without";
#endif
  if (argc == 1) return std::printf("FLINT %s, %s its fast multiplier\n", flint_version, multiplier) < 0;
  if (argc != 3) return 2;
  const long digits = std::stol(argv[1]);
  const long rounded_digits = digits + 30;  // Arb rounds, so the last ones are dropped
  flint_set_num_threads(std::stoi(argv[2]));
  arb_t pi;
  arb_init(pi);
  arb_const_pi(pi, std::lround(rounded_digits * std::log2(10.0)) + 64);
  char* text = arb_get_str(pi, rounded_digits, ARB_STR_NO_RADIUS);
  text[2 + digits] = '\0';
  return std::puts(text) < 0;
}
