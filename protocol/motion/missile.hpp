#pragma once

#include <cstdint>
#include <optional>

#include "homing/ids.hpp"
#include "homing/specs.hpp"
#include "homing/world.hpp"
#include "world/track.hpp"
#include "world/versions.hpp"

namespace homing {

/// All that decides a missile's future.
struct Missile {
  MissileId id = MissileId::none;
  Tick launched{};
  ShipId owner = ShipId::none;
  Slot target = Slot::none;
  Pose pose;
  WeaponIndex weapon = 0;

  /// Its owner's when it was fired. Only the server knows it, so it is not in the checksum.
  std::optional<TeamIndex> team;

  bool operator==(const Missile&) const = default;
};

/// Where a launch along `aim` starts: at the owner's track point, without roll.
Pose launch_pose(TrackPoint from, Aim aim);

/// The direction of missile `index` of a salvo. They are spaced evenly on a cone around the aim.
Aim salvo_aim(const WeaponSpec& weapon, Aim aim, int index);

/// A missile launched at tick T flies in ticks T + 1 to T + lifetime_ticks, and then expires.
int lifetime_ticks(const WeaponSpec& weapon, int tick_rate);

/// A missile flies straight until it is more than this many ticks old.
int homing_delay_ticks(const WeaponSpec& weapon, int tick_rate);

/// The speed that acceleration stops at, which may be infinite.
float speed_limit(const WeaponSpec& weapon);

/// The speed in the tick that makes a missile `age` ticks old.
float missile_speed(const WeaponSpec& weapon, int tick_rate, std::int64_t age, bool has_target);

/// The farthest that a missile moves in one tick of its life, with room for rounding.
float max_step(const WeaponSpec& weapon, int tick_rate);

/// A missile at `tick`, as clients and replays show it.
MissileView view_of(const Missile& missile, ShipId target, const RoomSpec& room, Tick tick);

/// Checksums add up with wrapping, so a set's checksum does not depend on its order.
std::uint32_t checksum(const Missile& missile);

}  // namespace homing
