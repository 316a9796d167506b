#pragma once

#include "client/replica/world_source.hpp"
#include "client/scene/tick_time.hpp"

namespace homing {

/// Takes the shorter way round, so q and -q are the same rotation.
glm::quat blend(glm::quat from, glm::quat to, float share);

/// Sets the tick, the ships and the missiles of `world` to those at `time`: Hermite curves between
/// the bracket's ends, and straight lines past a missing one.
void interpolate(const Bracket& bracket, const WorldSource& source, TickTime time, int tick_rate,
                 World& world);

}  // namespace homing
