#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "homing/world.hpp"

namespace homing {

/// The work of homing_missile_transforms. `layout` must be one of the HOMING_LAYOUT_ values.
std::size_t write_transforms(std::span<const MissileView> missiles, std::uint32_t layout,
                             std::uint32_t weapon, float* floats, std::size_t capacity);

}  // namespace homing
