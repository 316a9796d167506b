#pragma once

#include <cfenv>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace homing {

/// Both ends must round alike, and the kernels compute with infinities and with padding. But a
/// program that loads this code may have changed the rounding, flushed denormals or enabled traps.
/// So a library's entry point makes one of these first. While it lives, the thread has the default
/// floating-point mode, and then the caller gets its own mode and flags back.
class DefaultFloatMode {
 public:
  DefaultFloatMode() { enter(); }
  ~DefaultFloatMode() { leave(); }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

  /// Runs the caller's own code, such as a callback, in the caller's mode. It must not throw.
  template <typename Call>
  void call_back(Call call) {
    leave();
    call();
    enter();
  }

 private:
#ifdef __x86_64__
  // Floats are computed on the SSE unit, and MinGW's fesetenv sets only the x87 one. That call is
  // also slow, so it is left out for the usual caller, whose mode is the default already.
  void enter() {
    callers_sse_ = _mm_getcsr();
    is_unusual_ =
        (callers_sse_ & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK || std::fegetround() != FE_TONEAREST;
    if (is_unusual_) {
      std::fegetenv(&callers_);
      std::fesetenv(FE_DFL_ENV);
      _mm_setcsr(_MM_MASK_MASK);
    }
  }
  void leave() const {
    if (is_unusual_) {
      std::fesetenv(&callers_);
    }
    _mm_setcsr(callers_sse_);
  }

  unsigned callers_sse_ = 0;
  bool is_unusual_ = false;
#else
  void enter() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  void leave() const { std::fesetenv(&callers_); }
#endif

  std::fenv_t callers_{};
};

}  // namespace homing
