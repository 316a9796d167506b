#pragma once

#include <cstdint>
#include <vector>

#include "arena/fleet.hpp"
#include "motion/swarm.hpp"

namespace homing {

/// All that decides an arena's future, besides its settings and the commands to come.
struct ArenaState {
  Tick tick{};
  MissileId next_missile = MissileId::none;
  std::vector<Ship> ships;            ///< By rising id.
  std::vector<Tick> slots_free_from;  ///< By slot: the first tick at which it may be used again.
  std::vector<Missile> missiles;      ///< By rising id.
  std::vector<command::SetProperty> properties{};

  bool operator==(const ArenaState&) const = default;
};

}  // namespace homing
