#pragma once

#include "homing/specs.hpp"
#include "world/whole_ticks.hpp"

namespace homing {

/// One ship's shots of one weapon. The server counts with it, and the owner's client does the same
/// for the shots that the server has yet to judge. As made, it is full.
struct Magazine {
  int spent = 0;
  Tick last_shot{};

  /// The tick at which an empty one is full again, if the weapon reloads.
  [[nodiscard]] Tick reloaded(const WeaponSpec& weapon, int tick_rate) const {
    return last_shot + ticks_covering(weapon.reload_seconds, tick_rate);
  }

  /// For a weapon whose `magazine` is not 0.
  [[nodiscard]] int shots_left(const WeaponSpec& weapon, int tick_rate, Tick tick) const {
    if (spent < weapon.magazine) {
      return weapon.magazine - spent;
    }
    return weapon.reload_seconds > 0 && tick >= reloaded(weapon, tick_rate) ? weapon.magazine : 0;
  }

  [[nodiscard]] bool is_empty(const WeaponSpec& weapon, int tick_rate, Tick tick) const {
    return weapon.magazine > 0 && shots_left(weapon, tick_rate, tick) == 0;
  }

  void spend(const WeaponSpec& weapon, int tick_rate, Tick tick) {
    if (weapon.magazine > 0 && !is_empty(weapon, tick_rate, tick)) {
      *this = {weapon.magazine - shots_left(weapon, tick_rate, tick) + 1, tick};
    }
  }
};

}  // namespace homing
