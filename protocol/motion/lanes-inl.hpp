// Vectors and quaternions that hold a missile in each SIMD lane. Only exactly rounded operations
// appear, so every instruction set gives the same bits: no MulAdd, no approximate reciprocal.

// Highway includes this once for each instruction set, and flips the toggle in between.
#if defined(HOMING_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HOMING_LANES_INL
#undef HOMING_LANES_INL
#else
#define HOMING_LANES_INL
#endif

#include <hwy/highway.h>

#include "motion/guidance.hpp"

HWY_BEFORE_NAMESPACE();
namespace homing::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kRowPadding> kFloats;
constexpr hn::RebindToSigned<decltype(kFloats)> kInts;
constexpr std::size_t kLanes = hn::MaxLanes(kFloats);

using Floats = hn::Vec<decltype(kFloats)>;
using Ints = hn::Vec<decltype(kInts)>;
using Mask = hn::Mask<decltype(kFloats)>;

struct Vectors {
  Floats x, y, z;
};

struct Rotations {
  Floats x, y, z, w;
};

HWY_INLINE Floats all(float value) {
  return hn::Set(kFloats, value);
}

HWY_INLINE Floats load(const TileColumn& column, std::size_t row) {
  return hn::Load(kFloats, column.data() + row);
}

HWY_INLINE Vectors load(const TileVectors& columns, std::size_t row) {
  return {load(columns.x, row), load(columns.y, row), load(columns.z, row)};
}

HWY_INLINE void store(Floats values, TileColumn& column, std::size_t row) {
  hn::Store(values, kFloats, column.data() + row);
}

HWY_INLINE void store(const Vectors& v, TileVectors& columns, std::size_t row) {
  store(v.x, columns.x, row);
  store(v.y, columns.y, row);
  store(v.z, columns.z, row);
}

/// Calls `visit(lane)` for each lane that is true, in rising order.
template <typename Visit>
HWY_INLINE void for_each_lane(Mask mask, Visit visit) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(kFloats, mask, bytes.data());
  for (unsigned bits = bytes[0] | bytes[1] << 8U; bits != 0; bits &= bits - 1) {
    visit(static_cast<std::size_t>(std::countr_zero(bits)));
  }
}

/// The polynomial with these coefficients, lowest power first.
template <typename... Higher>
HWY_INLINE Floats polynomial(Floats x, float lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return all(lowest);
  } else {
    return all(lowest) + x * polynomial(x, higher...);
  }
}

HWY_INLINE Vectors operator+(const Vectors& a, const Vectors& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

HWY_INLINE Vectors operator-(const Vectors& a, const Vectors& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

HWY_INLINE Vectors operator*(const Vectors& v, Floats scale) {
  return {v.x * scale, v.y * scale, v.z * scale};
}

HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

HWY_INLINE Vectors cross(const Vectors& a, const Vectors& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Vectors choose(Mask mask, const Vectors& yes, const Vectors& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

HWY_INLINE Rotations operator+(const Rotations& a, const Rotations& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

HWY_INLINE Rotations operator*(const Rotations& q, Floats scale) {
  return {q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

/// `b`, then `a`.
HWY_INLINE Rotations operator*(const Rotations& a, const Rotations& b) {
  return {(a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
          (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
          (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
          (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

HWY_INLINE Floats dot(const Rotations& a, const Rotations& b) {
  return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

HWY_INLINE Rotations choose(Mask mask, const Rotations& yes, const Rotations& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z), hn::IfThenElse(mask, yes.w, no.w)};
}

/// One Newton step toward length 1, which removes the rounding of one tick.
HWY_INLINE Rotations renormalised(const Rotations& q) {
  return q * (all(1.5F) - all(0.5F) * dot(q, q));
}

HWY_INLINE Vectors nose_of(const Rotations& q) {
  const Floats x2 = q.x + q.x;
  const Floats y2 = q.y + q.y;
  return {x2 * q.z + y2 * q.w, y2 * q.z - x2 * q.w, all(1) - (x2 * q.x + y2 * q.y)};
}

HWY_INLINE Vectors up_of(const Rotations& q) {
  const Floats x2 = q.x + q.x;
  const Floats z2 = q.z + q.z;
  return {x2 * q.y - z2 * q.w, all(1) - (x2 * q.x + z2 * q.z), z2 * q.y + x2 * q.w};
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
