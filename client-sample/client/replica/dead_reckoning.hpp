#pragma once

#include "homing/world.hpp"
#include "motion/trig.hpp"

namespace homing {

inline glm::vec3 velocity_of(const ShipView& ship) {
  return ship.velocity;
}

inline glm::vec3 velocity_of(const MissileView& missile) {
  return nose_of(missile.pose.rotation) * missile.speed;
}

/// A ship or missile that flies straight on for `seconds`, which may be negative.
template <typename View>
View reckoned(View view, double seconds) {
  view.pose.position += velocity_of(view) * static_cast<float>(seconds);
  return view;
}

}  // namespace homing
