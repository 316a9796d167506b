#pragma once

#include <cmath>
#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_geometric.hpp>

#include "homing/specs.hpp"

namespace homing {

/// Rotations whose dot product is this large are a few degrees apart, and a straight blend of them
/// differs from the slerp by under a thousandth of one.
constexpr float kSmallTurnLikeness = 0.999F;

/// Takes the shorter way round, so q and -q are the same rotation.
inline glm::quat blend(const glm::quat& from, const glm::quat& to, float share) {
  const float likeness = glm::dot(from, to);
  if (std::abs(likeness) < kSmallTurnLikeness) {
    return glm::slerp(from, to, share);
  }
  return glm::normalize(from * (1 - share) + to * std::copysign(share, likeness));
}

}  // namespace homing
