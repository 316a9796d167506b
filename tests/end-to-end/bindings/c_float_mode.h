/* A floating-point mode that a host might have: it rounds upward, and on x86-64 it also traps
 * errors and flushes denormals. Few ARM processors can trap. */

#ifndef HOMING_C_FLOAT_MODE_H
#define HOMING_C_FLOAT_MODE_H

#include <fenv.h>

#ifdef __x86_64__
#include <xmmintrin.h>

enum {
  kTraps = _MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW,
  kFlushDenormals = 0x8040
};
#endif

static void set_hosts_mode(void) {
  fesetround(FE_UPWARD);
#ifdef __x86_64__
  _mm_setcsr((_mm_getcsr() & ~(unsigned)kTraps) | kFlushDenormals);
#endif
}

static int has_hosts_mode(void) {
#ifdef __x86_64__
  if ((_mm_getcsr() & (kTraps | kFlushDenormals | _MM_ROUND_MASK)) !=
      (kFlushDenormals | _MM_ROUND_UP)) {
    return 0;
  }
#endif
  return fegetround() == FE_UPWARD;
}

#endif
