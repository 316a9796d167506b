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
  glm::vec3 nose{0};   ///< The way that it was going.
};

/// An event, and the other missile that took part: the interceptor or the flare.
struct Encounter {
  Event event;
  MissileId other = MissileId::none;
};

struct ReportedSplit {
  Event event;
  MissileId first_child = MissileId::none;
  int children = 0;
};

struct Crash {
  ShipId ship = ShipId::none;
  float speed = 0;
};

/// What one tick changed, in the order in which it happened.
struct TickReport {
  Tick tick{};

  /// Tracks whose last point was the previous tick's. Missiles that chased them have no target.
  std::vector<Slot> ended_tracks;

  /// New targets, taken before the missiles flew.
  std::vector<Retarget> retargets;

  /// Each missile that ended, with its owner in `by`. A hit's `offset` is a round_offset, and its
  /// `position` is the ship's track point plus that. The `position` of a missile that expired or
  /// split is its own. The others are at a track point.
  std::vector<Event> missile_ends;
  std::vector<HarmfulEnd> harmful_ends;  ///< Those of `missile_ends` that rules must hear of.

  std::vector<Encounter> interceptions;  ///< Their events are in `missile_ends` too, as are those
  std::vector<ReportedSplit> splits;     ///< of these.
  std::vector<Launch> children;          ///< Of the splits, with consecutive ids.

  std::vector<Launch> launches;          ///< From ships, with the consecutive ids after those.
  std::vector<ShotResult> shot_results;  ///< One for each command::AnswerShot: the players' shots.
  std::vector<ShotResult> rules_shots;   ///< One for each command::Fire: the rules' shots.
  std::vector<Event> ship_events;        ///< Spawned, destroyed, won and draw.
  std::vector<Crash> crashes;

  std::vector<MissileId> blinded;  ///< Those whose targets left their seekers' cones.

  /// New targets, taken at the end of the tick. At most one for each missile.
  std::vector<Retarget> relocks;
  std::vector<Encounter> decoyings;  ///< For those of `relocks` that went to a flare.

  /// Ships that were added or removed, or whose RosterEntry changed.
  std::vector<ShipId> roster_changes;

  /// The owner of each property that changed, with none for the room.
  std::vector<ShipId> property_changes;
};

}  // namespace homing
