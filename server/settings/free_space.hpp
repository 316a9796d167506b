#pragma once

#include "homing/specs.hpp"

namespace homing {

/// Whether the level's spheres and boxes are proven to leave no place for a ship of that radius
/// inside its walls. Where a proof would take too long, the level has the benefit of the doubt.
bool has_no_free_space(const Level& level, float ship_radius);

}  // namespace homing
