#pragma once

#include <vector>

#include "homing/world.hpp"
#include "motion/missile_stepper.hpp"

namespace homing {

/// What came of a shot. A salvo's missiles have consecutive ids.
struct ShotResult {
  ShipId ship = ShipId::none;
  ShotId shot = ShotId::none;
  Refusal refusal = Refusal::none;
  MissileId first_missile = MissileId::none;
  int missiles = 0;
  std::string_view reason{};  ///< Points into the step's commands.
};

/// A missile's end that can harm ships: a hit, or one with a blast.
struct HarmfulEnd {
  Event event;
  TeamIndex team = 0;  ///< That the missile was fired for.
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
  std::vector<HarmfulEnd> harmful_ends;  ///< Those of `missile_ends` that rules must hear of.

  std::vector<Launch> launches;          ///< With consecutive ids.
  std::vector<ShotResult> shot_results;  ///< One for each command::AnswerShot: the players' shots.
  std::vector<ShotResult> rules_shots;   ///< One for each command::Fire: the rules' shots.
  std::vector<Event> ship_events;        ///< Spawned, destroyed, won and draw.

  /// Ships that were added or removed, or whose RosterEntry changed.
  std::vector<ShipId> roster_changes;

  /// The owner of each property that changed, with none for the room.
  std::vector<ShipId> property_changes;
};

}  // namespace homing
