/* The drop-in product and the digits, for C and for other languages' bindings. Any thread may call these. */
#ifndef PIDIGITS_C_H
#define PIDIGITS_C_H

#include <stddef.h>
#include <stdint.h>

#include "pidigits/export.hpp"

#ifdef __cplusplus
extern "C" {
#endif

/* The first four are the program's exit codes. */
typedef enum pidigits_status {
  PIDIGITS_OK = 0,
  PIDIGITS_CHECK_FAILED = 1, /* or the device faulted */
  PIDIGITS_BAD_INPUT = 2,
  PIDIGITS_NO_RESOURCE = 3, /* no such device, or not enough memory */
  PIDIGITS_STOPPED = 5      /* by the sink */
} pidigits_status;

/* Takes the next piece of the text, which has no closing NUL. Returns 0 to go on. */
typedef int (*pidigits_sink)(const char* text, size_t length, void* context);

/* Hands the sink the value of an expression such as "pi" or "sqrt(2)": its sign, its integer part, a point,
 * and so many checked, truncated places in base 10 or 16. `device` is "auto" or NULL, "cpu", "gpu", "cuda",
 * "cuda:I", "opencl" or "opencl:I". */
PIDIGITS_API pidigits_status pidigits_digits(const char* expression, uint64_t places, int base,
                                             const char* device, pidigits_sink sink, void* context);

/* Stands in for mpz_mul, on a GPU where that is faster. After a failure `out` is unchanged. It is declared
 * where <gmp.h> has been included before this header. */
#ifdef __GNU_MP_VERSION
PIDIGITS_API pidigits_status pidigits_mpz_mul(mpz_ptr out, mpz_srcptr x, mpz_srcptr y);
#endif

/* Why this thread's last failed call failed. The text lasts until the next one. */
PIDIGITS_API const char* pidigits_error_message(void);

#ifdef __cplusplus
}
#endif

#endif
