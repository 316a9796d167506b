#pragma once

#include "arena/rules/defence.hpp"
#include "homing/rules.hpp"

namespace homing {

/// Flies one of the ships that the settings' `drones` ask for.
class Drone {
 public:
  /// `group` must outlive it.
  Drone(Game& game, ShipId ship, const DroneGroup& group);

  [[nodiscard]] ShipId ship() const { return ship_; }

  void spawn(Game& game, const ShipStatus& self);

  /// Call it once a tick while the drone is alive.
  void act(Game& game, const ShipStatus& self);

 private:
  void fly(Game& game, const ShipStatus& self);
  void choose_heading(Game& game, const ShipStatus& self);
  void turn_to(Game& game, const ShipStatus& self, glm::vec3 heading);
  void fire(Game& game, const ShipStatus& self);

  ShipId ship_;
  const DroneGroup* group_;
  WeaponIndex weapon_ = 0;
  double shots_due_;  ///< The fraction carries over, so any fire rate is met exactly.
  glm::vec3 heading_{0, 0, 1};
  Tick turn_ends_{};
  Tick next_heading_{};
  Tick next_lookout_{};
  Defence defence_;
};

}  // namespace homing
