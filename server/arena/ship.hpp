#pragma once

#include "arena/commands.hpp"
#include "motion/ship_flight.hpp"

namespace homing {

struct Ship {
  RosterEntry entry;
  ShipSpec spec;
  std::uint32_t life = 0;
  Slot slot = Slot::none;  ///< none while dead.
  Pose pose;               ///< Unrounded: what fly_ship continues from.
  TrackPoint point{0};     ///< This tick's point of the track.
  TrackPoint step{0};      ///< `point` less the previous one; zero at the first tick of a life.
  Stick stick;
  Tick born{};  ///< The first tick of this life.
  Momentum momentum{};

  bool operator==(const Ship&) const = default;
};

/// A living ship as clients and replays show it: on its track, with its rounded attitude.
ShipView view_of(const Ship& ship, int tick_rate);

/// Nothing if the room could not hold such a ship.
std::optional<Ship> make_ship(const command::AddShip& command, const RoomSpec& room);

/// What a command does to the ship that it names, apart from its track. The arena calls it, and so
/// does the copy of the ships that rules read. False if the command has no effect.
bool apply_command(const Command& command, Ship& ship, const RoomSpec& room);

/// Turns and moves `pose` to `next`, and keeps the sign of its rotation. q and -q are one rotation,
/// but a change of sign would cost bytes on the wire.
void continue_to(Pose& pose, Pose next);

}  // namespace homing
