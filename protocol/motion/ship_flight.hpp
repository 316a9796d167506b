#pragma once

#include "homing/specs.hpp"
#include "motion/obstacles.hpp"
#include "world/track.hpp"

namespace homing {

/// One tick of a ship's flight: it turns, then moves along its nose, and is stopped by obstacles
/// and by the arena's walls. The server flies every ship with it, and a client predicts its own.
Pose fly_ship(const Pose& pose, Stick stick, const ShipSpec& ship, int tick_rate,
              const Obstacles& obstacles);

}  // namespace homing
