#pragma once

// The vector kernel that steers and moves missiles. The laws themselves are in laws-inl.hpp.

#include <array>
#include <vector>

#include "motion/missile_rows.hpp"
#include "motion/targets.hpp"

namespace homing {

/// The most that a spiral leans a nose off its axis, in radians.
constexpr float kSteepestSpiral = 0.6F;

/// A weapon's flight, worked out for one tick rate.
struct Guidance {
  Guidance(const WeaponSpec& weapon, int tick_rate);

  Law law;
  bool break_orbit;
  bool hovers;
  float dt;
  float speed;
  float speed_gain;  ///< In each tick.
  float top_speed;
  float delay_ticks;
  float half_turn;  ///< Half the angle that the nose may turn in a tick, in radians.
  float half_turn_sine;
  float navigation_gain;
  float longest_step;  ///< Unless it stores_speed.

  bool stores_speed;
  float fall;  ///< The speed that gravity adds along -Y in each tick.
  glm::vec3 aim_offset;
  bool has_seeker_cone;
  float seeker_cosine;
  float spiral_rate;   ///< Turns in each tick. 0 without a spiral.
  float spiral_speed;  ///< Around the spiral's axis, at its full radius.
};

/// One value for each row of a tile.
struct alignas(64) TileColumn : std::array<float, kTileRows> {};

struct TileVectors {
  TileColumn x;
  TileColumn y;
  TileColumn z;
};

/// Rows to fly. Every column is aligned to 64 bytes, and `size` is a multiple of kRowPadding.
struct MissileTile {
  std::size_t size;
  float* x;
  float* y;
  float* z;
  float* qx;
  float* qy;
  float* qz;
  float* qw;
  std::int32_t* targets;
  const std::uint32_t* launched;  ///< The low half of the tick.
  const MissileId* ids;
  float* speeds;        ///< Null unless the weapon stores_speed.
  const Chase* chases;  ///< Null if no row chases a missile.
};

/// Flies `tile` through `tick`, and leaves its earlier positions in `from`. Missiles whose targets
/// left their seekers' cones lose them, and are appended to `blinded`. A row's result depends
/// neither on the other rows nor on the instruction set. Returns a bound on how far any moved.
float fly_tile(const Guidance& guidance, Tick tick, const Targets& targets, const MissileTile& tile,
               TileVectors& from, std::vector<MissileId>& blinded);

}  // namespace homing
