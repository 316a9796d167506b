#pragma once

// How a bot flies a ship with inertia, strafing or gravity, and keeps it off the ground.

#include <optional>

#include "motion/obstacles.hpp"

namespace homing::bots {

/// A bot's ship, as the server last told of it.
struct Craft {
  Pose pose;
  glm::vec3 velocity{0};
  ShipSpec spec;
  float boost_cooldown = 0;  ///< As in Cockpit.
};

struct Goal {
  glm::vec3 where{0};
  bool is_point = false;  ///< To stop at. Otherwise `where` is a direction, to fly at full speed.
  std::optional<glm::vec3> facing{};  ///< For the nose of a ship that can strafe.
};

Controls steer_for(const Craft& craft, const Goal& goal);

/// The same, unless that would soon end in a crash: then the first way round that would not.
/// `held` is the stick that the server goes on with for `lag_seconds`.
Controls steer_safely_for(const Craft& craft, const Goal& goal, const Controls& held,
                          float lag_seconds, const Obstacles& obstacles);

}  // namespace homing::bots
