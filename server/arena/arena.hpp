#pragma once

#include <span>

#include "arena/game_settings.hpp"
#include "arena/tick_report.hpp"
#include "motion/swarm.hpp"

namespace homing {

/// Where a room's counters start. Tests start them near the limits of narrower types.
struct FirstCounts {
  Tick tick{0};
  ShipId ship{1};
  MissileId missile{1};
};

struct Ship {
  RosterEntry entry;
  ShipSpec spec;
  std::uint32_t life = 0;
  Slot slot = Slot::none;  ///< none while dead.
  Pose pose;               ///< Unrounded: what fly_ship continues from.
  TrackPoint point{0};     ///< This tick's point of the track.
  TrackPoint step{0};      ///< `point` less the previous one; zero at the first tick of a life.
};

/// A living ship as clients and replays show it: on its track, with its rounded attitude.
ShipView view_of(const Ship& ship, int tick_rate);

/// One room's world. It applies commands and reports what happened, and knows no rules.
class Arena {
 public:
  /// The last tick that was stepped.
  [[nodiscard]] Tick tick() const;

  /// Dead ones too, by rising id.
  [[nodiscard]] std::span<const Ship> ships() const;
  [[nodiscard]] const Ship* find(ShipId id) const;
  [[nodiscard]] const Ship* in_slot(Slot slot) const;
  [[nodiscard]] const Swarm& missiles() const;

  /// A missile as clients and replays show it.
  [[nodiscard]] MissileView view_of(const Missile& missile) const;
};

}  // namespace homing
