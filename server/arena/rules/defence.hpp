#pragma once

#include <vector>

#include "homing/rules.hpp"

namespace homing {

/// Whether a drone keeps the weapon for missiles that threaten it: an interceptor or a flare.
inline bool is_defensive(const WeaponSpec& weapon) {
  return weapon.intercepts || weapon.decoy_range > 0;
}

/// Fires a drone's defensive weapon.
class Defence {
 public:
  /// One shot, if an enemy missile in the weapon's range chases the ship or is about to strike it.
  bool fire(Game& game, const ShipStatus& self, WeaponIndex weapon);

 private:
  void look_out(const Game& game, const ShipStatus& self, const WeaponSpec& weapon);

  Tick next_lookout_{};
  std::vector<std::pair<float, MissileId>> threats_;  ///< By distance, at the last lookout.
  std::size_t turn_ = 0;                              ///< Shots go round them, nearest first.
};

}  // namespace homing
