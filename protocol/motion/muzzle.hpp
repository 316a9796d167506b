#pragma once

#include "motion/obstacles.hpp"
#include "world/track.hpp"

namespace homing {

/// From a ship's centre to where its missile starts. A muzzle may be outside the ship's ball, and
/// so through a wall or under the ground. Then the missile starts at the centre.
inline TrackPoint unblocked_muzzle(TrackPoint centre, TrackPoint muzzle,
                                   const Obstacles& obstacles) {
  const glm::vec3 from = to_metres(centre);
  const bool is_blocked =
      muzzle != TrackPoint(0) && obstacles.sweep(from, from + to_metres(muzzle), 0);
  return is_blocked ? TrackPoint(0) : muzzle;
}

}  // namespace homing
