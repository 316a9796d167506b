#pragma once

#include "homing/specs.hpp"

namespace homing {

/// One tick of the `slerp` law in plain glm, which the vector kernel is tested and timed against.
/// `turn_rate` is in degrees a second.
Pose slerp_reference(const Pose& pose, glm::vec3 target, float speed, float turn_rate, float dt);

}  // namespace homing
