// Prints N places of a constant below 10 from Arb, on T threads: arb N T CONSTANT. Without arguments, it
// describes its FLINT.
#if __has_include(<flint/arb.h>)
#include <flint/arb.h>
#else
#include <arb.h>
#endif

#include <flint/fmpq.h>

#include <cmath>
#include <cstdio>
#include <map>
#include <string>

namespace {

void square_root_of_2(arb_t x, slong bits) { arb_sqrt_ui(x, 2, bits); }

void gamma_of_inverse(arb_t x, ulong n, slong bits) {
  fmpq_t argument;
  fmpq_init(argument);
  fmpq_set_ui(argument, 1, n);
  arb_gamma_fmpq(x, argument, bits);
  fmpq_clear(argument);
}

void gamma_of_a_third(arb_t x, slong bits) { gamma_of_inverse(x, 3, bits); }
void gamma_of_a_quarter(arb_t x, slong bits) { gamma_of_inverse(x, 4, bits); }

}  // namespace

int main(int argc, char** argv) {
#ifdef FLINT_HAVE_FFT_SMALL
  const char* multiplier = "with";
#else
  const char* multiplier = "without";
#endif
  if (argc == 1) return std::printf("FLINT %s, %s its fast multiplier\n", flint_version, multiplier) < 0;
  const std::map<std::string, void (*)(arb_t, slong)> constants{{"pi", arb_const_pi},
                                                                {"e", arb_const_e},
                                                                {"sqrt(2)", square_root_of_2},
                                                                {"log(2)", arb_const_log2},
                                                                {"log(10)", arb_const_log10},
                                                                {"zeta(3)", arb_const_apery},
                                                                {"catalan", arb_const_catalan},
                                                                {"euler", arb_const_euler},
                                                                {"gamma(1/3)", gamma_of_a_third},
                                                                {"gamma(1/4)", gamma_of_a_quarter}};
  if (argc != 4 || constants.count(argv[3]) == 0) return 2;
  const long long digits = std::stoll(argv[1]);
  const long long rounded_digits = digits + 30;  // Arb rounds, so the last ones are dropped
  flint_set_num_threads(std::stoi(argv[2]));
  arb_t value;
  arb_init(value);
  constants.at(argv[3])(value, std::llround(rounded_digits * std::log2(10.0)) + 64);
  char* text = arb_get_str(value, rounded_digits, ARB_STR_NO_RADIUS);
  text[2 + digits] = '\0';
  return std::puts(text) < 0;
}
