#pragma once

// The autopilot of homing-bots, and of the ships that rules fly. It only moves the stick, so it
// need not be deterministic.

#include "homing/course.hpp"
#include "motion/obstacles.hpp"

namespace homing {

/// Often enough for any course.
constexpr float kSecondsBetweenSteerings = 0.1F;

/// A ship, as its pilot last heard of it.
struct Craft {
  Pose pose;
  glm::vec3 velocity{0};
  ShipSpec spec;
  float boost_cooldown = 0;  ///< Seconds until its next boost can start.
  Controls held{};           ///< The stick that it goes on with...
  float lag_seconds = 0;     ///< ...for this long, until the next one reaches it.
};

/// Turns toward `direction` at full throttle.
Controls steer_along(const Pose& pose, glm::vec3 direction, const ShipSpec& ship);

/// Also slows down for a point that it would otherwise circle.
Controls steer_to(const Pose& pose, glm::vec3 point, const ShipSpec& ship);

/// Allows for inertia, strafing and gravity, but not for obstacles.
Controls steer_for(const Craft& craft, const Course& course);

/// The same, unless that would soon end in a crash: then the first way round that would not.
Controls steer_safely_for(const Craft& craft, const Course& course, const Obstacles& obstacles);

float turn_radius(const ShipSpec& ship);

/// Whether its vectors are finite, and short enough to square.
bool is_valid(const Course& course);

}  // namespace homing
