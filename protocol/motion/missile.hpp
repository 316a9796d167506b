#pragma once

#include <cstdint>
#include <optional>

#include "homing/ids.hpp"
#include "homing/specs.hpp"
#include "homing/world.hpp"
#include "world/track.hpp"
#include "world/versions.hpp"

namespace homing {

/// A stored speed stops here, so that every position stays one that clients accept.
constexpr float kFastestMissile = 20000;

/// All that decides a missile's future. It always moves along its nose: what it inherits at launch
/// and what gravity adds change its speed and turn its nose, as they do an arrow's.
struct Missile {
  MissileId id = MissileId::none;
  Tick launched{};
  ShipId owner = ShipId::none;
  Slot target = Slot::none;
  Pose pose;
  WeaponIndex weapon = 0;

  /// Its owner's when it was fired. Only the server knows it, so it is not in the checksum.
  std::optional<TeamIndex> team;

  float speed = 0;                             ///< 0 unless its weapon stores_speed.
  MissileId target_missile = MissileId::none;  ///< What it chases while `target` is none.
  MissileId ancestor = MissileId::none;        ///< For a child of `next`: the one that was fired.

  [[nodiscard]] bool has_target() const {
    return target != Slot::none || target_missile != MissileId::none;
  }

  bool operator==(const Missile&) const = default;
};

/// Where a launch along `aim` starts: at the owner's track point, without roll.
Pose launch_pose(TrackPoint from, Aim aim);

/// Direction `index` of `count`, spaced evenly on a cone `spread` degrees around `aim`.
Aim cone_aim(Aim aim, float spread, int index, int count);

/// One missile of a shot.
struct SalvoPlace {
  Aim aim{};  ///< The shot's.
  int index = 0;

  bool operator==(const SalvoPlace&) const = default;
};

inline Aim salvo_aim(const WeaponSpec& weapon, Aim aim, int index) {
  return cone_aim(aim, weapon.spread, index, weapon.salvo);
}

/// From a ship's centre to the muzzle whose turn it is. `turn` counts the weapon's missiles.
TrackPoint muzzle_offset(const WeaponSpec& weapon, std::size_t turn, glm::quat ship_rotation);

int nearest_ticks(float seconds, int tick_rate);

/// A missile launched at tick T flies in ticks T + 1 to T + lifetime_ticks, and then expires.
int lifetime_ticks(const WeaponSpec& weapon, int tick_rate);

/// A missile flies straight until it is more than this many ticks old.
int homing_delay_ticks(const WeaponSpec& weapon, int tick_rate);

/// It passes through ships until it is more than this many ticks old.
int arming_ticks(const WeaponSpec& weapon, int tick_rate);

inline bool slows_down(const WeaponSpec& weapon) {
  return weapon.top_speed < weapon.speed && weapon.top_speed > 0 && weapon.acceleration > 0;
}

/// Whether each missile has a speed of its own. Otherwise its speed follows from its age.
inline bool stores_speed(const WeaponSpec& weapon) {
  return weapon.inherit_velocity != 0 || weapon.gravity != 0 || slows_down(weapon);
}

/// The speed that acceleration stops at, which may be infinite.
float speed_limit(const WeaponSpec& weapon);

/// The speed in the tick that makes a missile `age` ticks old, unless the weapon stores_speed.
float missile_speed(const WeaponSpec& weapon, int tick_rate, std::int64_t age, bool has_target);

/// How fast a missile of any weapon moves at `tick`.
float speed_of(const Missile& missile, const WeaponSpec& weapon, int tick_rate, Tick tick);

/// The farthest that a missile moves in one tick under its own power, with room for rounding.
float max_step(const WeaponSpec& weapon, int tick_rate);

/// A missile at `tick`, as clients and replays show it.
MissileView view_of(const Missile& missile, ShipId target, const RoomSpec& room, Tick tick);

constexpr std::uint64_t kChecksumMultiplier = 0x9E3779B97F4A7C15U;

/// Checksums add up with wrapping, so a set's checksum does not depend on its order.
std::uint32_t checksum(const Missile& missile);

}  // namespace homing
