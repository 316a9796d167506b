#pragma once

#include <vector>

#include "homing/world.hpp"
#include "motion/missile_stepper.hpp"

namespace homing {

/// The answer to a player's fire command. A salvo's missiles have consecutive ids.
struct Verdict {
  ShipId ship = ShipId::none;
  ShotId shot = ShotId::none;
  Refusal refusal = Refusal::none;
  MissileId first_missile = MissileId::none;
  int missiles = 0;
};

/// What one tick changed, in the order in which it happened.
struct TickReport {
  Tick tick{};

  /// Tracks whose last point was the previous tick's. Missiles that chased them have no target.
  std::vector<Slot> ended_tracks;

  /// New targets, taken before the missiles flew.
  std::vector<Retarget> retargets;

  /// Each hit, expired, blocked or detonated missile, with its owner in `by`. A hit's `offset` is
  /// a round_offset, and its `position` is the ship's track point plus that. An expired missile's
  /// `position` is its own. The other two are at a track point.
  std::vector<Event> missile_ends;

  std::vector<Launch> launches;  ///< With consecutive ids.
  std::vector<Verdict> verdicts;
  std::vector<Event> ship_events;  ///< Spawned, destroyed and won.

  /// Ships that were added or removed, or whose RosterEntry changed.
  std::vector<ShipId> roster_changes;
};

}  // namespace homing
