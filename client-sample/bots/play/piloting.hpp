#pragma once

// The geometry of a bot's locking, aiming and dodging. It knows its ship only as the server last
// told it.

#include "bots/play/dice.hpp"
#include "homing/specs.hpp"
#include "motion/trig.hpp"
#include "piloting/navigation.hpp"

namespace homing::bots {

/// With a margin, since both ships will have moved when the server judges the shot.
bool can_lock(const Pose& pose, glm::vec3 target, const WeaponSpec& weapon);

/// Across a missile's line of approach, on the side that needs the least turning.
glm::vec3 dodge_direction(const Pose& pose, glm::vec3 missile);

/// The aim at which a missile that does not steer meets a target that holds its course. `line`
/// leads from the shooter to the target.
glm::vec3 lead(glm::vec3 line, glm::vec3 velocity, glm::vec3 own_velocity,
               const WeaponSpec& weapon);

// In these two, `line` leads from a missile to a ship, and `closing` is its velocity less the
// ship's.

/// Infinite if they are drawing apart.
float seconds_to_meet(glm::vec3 line, glm::vec3 closing);
bool passes_within(glm::vec3 line, glm::vec3 closing, float distance);

glm::vec3 random_direction(Dice& dice);

/// `heading`, mirrored at every wall that it would soon run into.
glm::vec3 away_from_walls(glm::vec3 heading, glm::vec3 position, const Level& level,
                          const ShipSpec& ship);

}  // namespace homing::bots
