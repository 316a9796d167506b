#pragma once

// The vector kernel that finds a tile of missiles between two ticks.

#include "motion/guidance.hpp"

namespace homing {

struct PoseTile {
  TileVectors position;
  TileColumn qx, qy, qz, qw;
};

/// In the order of a MissileView's members, so that two moves put a missile there.
struct alignas(64) BlendedTile {
  std::array<std::array<float, 4>, kTileRows> heads;  ///< x, y, z and qx.
  std::array<std::array<float, 4>, kTileRows> tails;  ///< qy, qz, qw and the speed.
};

/// Rows to blend. `from` is aligned to 64 bytes at `first`, and the rest start there.
struct TileToBlend {
  const MissileRows& from;
  std::size_t first;
  std::size_t size;
  const PoseTile& to;  ///< Not read if `share` is 0, which keeps the bits of `from`.
  const TileColumn& speeds;
  float share;
};

/// Moves each in a straight line, and turns it as blend() does.
void blend_tile(const TileToBlend& tile, BlendedTile& blended);

}  // namespace homing
