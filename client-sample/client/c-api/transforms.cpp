#include "client/c-api/transforms.hpp"

#include <cstring>
#include <glm/gtc/quaternion.hpp>

#include "homing/homing.h"

namespace homing {
namespace {

template <std::uint32_t Layout>
auto transform_of(const MissileView& missile) {
  glm::mat4 matrix(glm::mat3_cast(missile.pose.rotation) * (missile.opacity > 0 ? 1.0F : 0.0F));
  matrix[3] = glm::vec4(missile.pose.position, 1);
  if constexpr (Layout != HOMING_LAYOUT_UNITY) {
    // Mirroring the world alone would turn the model inside out, so one of its axes is mirrored
    // too.
    for (int column = 0; column < 4; ++column) {
      matrix[column].x = -matrix[column].x;
    }
    matrix[Layout == HOMING_LAYOUT_GODOT ? 2 : 0] *= -1;
  }
  if constexpr (Layout == HOMING_LAYOUT_GODOT) {
    return glm::mat3x4(glm::transpose(matrix));
  } else {
    return matrix;
  }
}

template <std::uint32_t Layout>
std::size_t write_in_layout(std::span<const MissileView> missiles, std::uint32_t weapon,
                            float* floats, std::size_t capacity) {
  std::size_t count = 0;
  for (const MissileView& missile : missiles) {
    if (weapon != HOMING_ALL_WEAPONS && missile.weapon != weapon) {
      continue;
    }
    if (count++ < capacity) {
      const auto transform = transform_of<Layout>(missile);
      std::memcpy(floats, &transform, sizeof transform);
      floats += sizeof transform / sizeof(float);
    }
  }
  return count;
}

}  // namespace

std::size_t write_transforms(std::span<const MissileView> missiles, std::uint32_t layout,
                             std::uint32_t weapon, float* floats, std::size_t capacity) {
  switch (layout) {
    case HOMING_LAYOUT_THREE:
      return write_in_layout<HOMING_LAYOUT_THREE>(missiles, weapon, floats, capacity);
    case HOMING_LAYOUT_GODOT:
      return write_in_layout<HOMING_LAYOUT_GODOT>(missiles, weapon, floats, capacity);
    default:
      return write_in_layout<HOMING_LAYOUT_UNITY>(missiles, weapon, floats, capacity);
  }
}

}  // namespace homing
