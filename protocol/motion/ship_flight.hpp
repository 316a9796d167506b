#pragma once

#include "homing/specs.hpp"
#include "motion/obstacles.hpp"
#include "world/track.hpp"

namespace homing {

/// What a ship carries from one tick to the next, besides its pose.
struct Momentum {
  glm::vec3 velocity{0};   ///< Stays zero for a ship with neither `acceleration` nor `gravity`.
  std::int32_t boost = 0;  ///< Ticks until its boost has ended and cooled down.

  bool operator==(const Momentum&) const = default;
};

struct FlownShip {
  Pose pose;
  Momentum momentum;
  float impact_speed = 0;  ///< How fast it ran into an obstacle.
};

/// One tick of a ship's flight: it turns, changes its velocity toward what the stick asks for, and
/// slides along obstacles and the arena's walls. The server flies every ship with it, and a client
/// predicts its own.
FlownShip fly_ship(const Pose& pose, Momentum momentum, Stick stick, const ShipSpec& ship,
                   int tick_rate, const Obstacles& obstacles);

}  // namespace homing
