// checksum(const Missile&), with a missile in each SIMD lane. One by one, the checksums of a room's
// missiles would cost more than their flight.

#include "motion/dispatch.hpp"
#include "motion/missile_rows.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motion/checksum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace homing::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::uint64_t, kRowPadding> kWords;
constexpr hn::Rebind<std::uint32_t, decltype(kWords)> kHalfWords;
using Words = hn::Vec<decltype(kWords)>;

/// The bits of a column's next values, each in the low end of a lane.
template <typename T>
HWY_INLINE Words load_bits(const T* values) {
  if constexpr (sizeof(T) == sizeof(std::uint64_t)) {
    return hn::LoadU(kWords, reinterpret_cast<const std::uint64_t*>(values));
  } else {
    static_assert(sizeof(T) == sizeof(std::uint32_t));
    return hn::PromoteTo(kWords,
                         hn::LoadU(kHalfWords, reinterpret_cast<const std::uint32_t*>(values)));
  }
}

HWY_INLINE Words join(Words high, Words low) {
  return hn::Or(hn::ShiftLeft<32>(high), low);
}

HWY_INLINE Words mix(Words hash, Words word) {
  hash = hn::Mul(hn::Xor(hash, word), hn::Set(kWords, kChecksumMultiplier));
  return hn::Xor(hash, hn::ShiftRight<32>(hash));
}

/// Of missiles that chase no other.
HWY_INLINE Words hashes_at(const MissileRows& rows, std::size_t row) {
  const Words zero = hn::Zero(kWords);
  const Words speed = rows.speeds != nullptr ? load_bits(rows.speeds + row) : zero;

  Words hash = mix(zero, load_bits(rows.ids + row));
  hash = mix(
      hash, hn::Or(hn::ShiftLeft<8>(load_bits(rows.launched + row)), hn::Set(kWords, rows.weapon)));
  hash = mix(hash, join(load_bits(rows.owners + row), load_bits(rows.targets + row)));
  hash = mix(hash, join(load_bits(rows.x + row), load_bits(rows.y + row)));
  hash = mix(hash, join(load_bits(rows.z + row), load_bits(rows.qw + row)));
  hash = mix(hash, join(load_bits(rows.qx + row), load_bits(rows.qy + row)));
  hash = mix(hash, join(load_bits(rows.qz + row), speed));
  if (rows.ancestors != nullptr) {
    const Words ancestor = load_bits(rows.ancestors + row);
    hash = hn::IfThenElse(hn::Eq(ancestor, zero), hash, mix(mix(hash, zero), ancestor));
  }
  return hash;
}

}  // namespace

/// Leaves out the missiles that chase others.
std::uint32_t checksum_kernel(const MissileRows& rows) {
  const Words removed = hn::Set(kWords, static_cast<std::uint32_t>(kRemovedRow));
  const Words chases = hn::Set(kWords, kChasesMissile);

  Words sum = hn::Zero(kWords);
  for (std::size_t row = 0; row < rows.size; row += hn::Lanes(kWords)) {
    const Words target = load_bits(rows.targets + row);
    const auto left_out = hn::Or(hn::Eq(target, removed), hn::Eq(target, chases));
    if (!hn::AllTrue(kWords, left_out)) {
      sum = hn::Add(sum, hn::IfThenZeroElse(left_out, hashes_at(rows, row)));
    }
  }
  return static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(kWords, sum)));
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace homing {

std::uint32_t checksum(const MissileRows& rows) {
  std::uint32_t sum = HOMING_DISPATCH(checksum_kernel)(rows);
  if (rows.chases != nullptr) {
    for_each_chaser(rows.targets, rows.size,
                    [&](std::size_t row) { sum += checksum(rows.at(row)); });
  }
  return sum;
}

}  // namespace homing
#endif
