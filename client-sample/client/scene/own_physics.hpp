#pragma once

// What a game that moves the ships itself tells the client, in place of a stick.

#include <optional>

#include "client/scene/tick_time.hpp"
#include "homing/specs.hpp"
#include "homing/sweep.hpp"

namespace homing {

struct OwnPhysics {
  SweepFunction scenery;  ///< May be empty.
};

/// The local ship, as the game draws it now.
struct PlacedShip {
  Pose pose;
  glm::vec3 velocity{0};
  std::optional<TickTime> time;  ///< The game's predicted clock, in place of ours.
};

}  // namespace homing
