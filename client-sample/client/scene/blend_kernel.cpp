#include "client/scene/blend_kernel.hpp"

#include "client/scene/blend.hpp"
#include "motion/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "client/scene/blend_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "motion/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace homing::HWY_NAMESPACE {

/// Marks in `sharp` the rows that turn too far for a straight blend, and returns how many they are.
std::size_t blend_tile_kernel(const TileToBlend& tile, BlendedTile& blended, std::size_t* sharp) {
  const MissileRows from = tile.from;
  const PoseTile& to = tile.to;
  const Floats share = all(tile.share);
  const bool moves = tile.share > 0;
  std::size_t sharp_rows = 0;

  for (std::size_t i = 0; i < tile.size; i += kLanes) {
    const std::size_t row = tile.first + i;
    Vectors position{hn::Load(kFloats, from.x + row), hn::Load(kFloats, from.y + row),
                     hn::Load(kFloats, from.z + row)};
    Rotations q{hn::Load(kFloats, from.qx + row), hn::Load(kFloats, from.qy + row),
                hn::Load(kFloats, from.qz + row), hn::Load(kFloats, from.qw + row)};
    if (moves) {
      position = position + (load(to.position, i) - position) * share;
      const Rotations end{load(to.qx, i), load(to.qy, i), load(to.qz, i), load(to.qw, i)};
      const Floats likeness = dot(q, end);
      // So small a turn leaves the length near enough to 1 for one Newton step.
      q = renormalised(q * (all(1) - share) + end * hn::CopySignToAbs(share, likeness));
      const Mask is_sharp = hn::Abs(likeness) < all(kSmallTurnLikeness);
      if (!hn::AllFalse(kFloats, is_sharp)) {
        for_each_lane(is_sharp, [&](std::size_t lane) { sharp[sharp_rows++] = i + lane; });
      }
    }
    hn::StoreInterleaved4(position.x, position.y, position.z, q.x, kFloats,
                          blended.heads[i].data());
    hn::StoreInterleaved4(q.y, q.z, q.w, load(tile.speeds, i), kFloats, blended.tails[i].data());
  }
  return sharp_rows;
}

}  // namespace homing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace homing {

void blend_tile(const TileToBlend& tile, BlendedTile& blended) {
  std::array<std::size_t, kTileRows> sharp;
  const std::size_t sharp_rows = HOMING_DISPATCH(blend_tile_kernel)(tile, blended, sharp.data());
  for (const std::size_t i : std::span(sharp).first(sharp_rows)) {
    if (i < tile.size && !tile.from.removed(tile.first + i)) {
      const glm::quat end(tile.to.qw[i], tile.to.qx[i], tile.to.qy[i], tile.to.qz[i]);
      const glm::quat q = blend(tile.from.at(tile.first + i).pose.rotation, end, tile.share);
      blended.heads[i][3] = q.x;
      blended.tails[i] = {q.y, q.z, q.w, tile.speeds[i]};
    }
  }
}

}  // namespace homing
#endif
