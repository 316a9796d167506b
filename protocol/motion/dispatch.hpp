#pragma once

// Highway compiles each kernel once for every instruction set, and this picks one at run time.
// Highway's own choice is made in a shared library, which a game would have to ship, and is shared
// with any other use of Highway in the process. Include this before Highway's headers.

#include <array>
#include <cstddef>

// Left out: what is newer than AVX-512, which the kernels have no use for, and vectors of a size
// unknown when compiling, which structs cannot hold.
#define HWY_DISABLED_TARGETS \
  ((HWY_AVX3 - 1) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Its assertions would need that library too.
#define HWY_IS_DEBUG_BUILD 0

#ifdef __wasm__
#define HOMING_DISPATCH(kernel) HWY_STATIC_DISPATCH(kernel)
#else

/// Best first, and null where the build has none. The last is what the compiler's flags assume.
#define HOMING_VARIANTS(kernel)                                                  \
  (std::array<decltype(&HWY_STATIC_DISPATCH(kernel)), 5>{                        \
      HWY_CHOOSE_AVX3(kernel), HWY_CHOOSE_AVX2(kernel), HWY_CHOOSE_SSE4(kernel), \
      HWY_CHOOSE_SSSE3(kernel), &HWY_STATIC_DISPATCH(kernel)})

#define HOMING_DISPATCH(kernel) HOMING_VARIANTS(kernel)[homing::chosen_variant()]

namespace homing {

/// An index into HOMING_VARIANTS.
std::size_t chosen_variant();

}  // namespace homing

#endif
