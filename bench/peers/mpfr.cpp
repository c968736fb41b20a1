// Prints "3." and N digits of pi from MPFR's constant.
#include <mpfr.h>

#include <cmath>
#include <cstdio>
#include <string>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const long long digits = std::stoll(argv[1]);
  mpfr_t pi;
  mpfr_init2(pi, std::llround(digits * std::log2(10.0)) + 128);
  mpfr_const_pi(pi, MPFR_RNDZ);
  mpfr_exp_t exponent = 0;
  const char* text = mpfr_get_str(nullptr, &exponent, 10, digits + 1, pi, MPFR_RNDZ);
  return std::printf("%c.%s\n", text[0], text + 1) < 0;
}
