#pragma once

#include <vector>

#include "motion/missile_rows.hpp"

namespace homing {

/// Appends the missiles of a tile whose time has come at `tick` to become their weapon's `next`, or
/// which came near enough to their targets in it.
void find_splitting(const WeaponSpec& weapon, int tick_rate, Tick tick, const Targets& targets,
                    const FlownRows& rows, std::vector<MissileId>& splitting);

}  // namespace homing
