#include "client/c-api/transforms.hpp"

#include "homing/homing.h"

namespace homing {
namespace {

/// Writes each float once, to its place. A matrix that is built and then copied costs three times
/// as much, because a wide read must wait for the narrow writes before it.
template <std::uint32_t Layout>
float* write_transform(const MissileView& missile, float* floats) {
  // Mirroring the world alone would turn the model inside out, so one of its axes is mirrored too.
  constexpr float kWorldX = Layout == HOMING_LAYOUT_UNITY ? 1 : -1;
  constexpr float kModelX = Layout == HOMING_LAYOUT_THREE ? -1 : 1;
  constexpr float kModelZ = Layout == HOMING_LAYOUT_GODOT ? -1 : 1;
  constexpr bool kIsByRow = Layout == HOMING_LAYOUT_GODOT;
  const auto write_column = [floats](int column, float x, float y, float z) {
    if constexpr (kIsByRow) {
      floats[column] = x * kWorldX;
      floats[4 + column] = y;
      floats[8 + column] = z;
    } else {
      floats[4 * column] = x * kWorldX;
      floats[4 * column + 1] = y;
      floats[4 * column + 2] = z;
      floats[4 * column + 3] = column == 3 ? 1 : 0;
    }
  };

  const auto [position, q] = missile.pose;
  const float scale = missile.opacity > 0 ? 1 : 0;
  const float x = 2 * scale * q.x;
  const float y = 2 * scale * q.y;
  const float z = 2 * scale * q.z;
  write_column(0, kModelX * (scale - (y * q.y + z * q.z)), kModelX * (x * q.y + z * q.w),
               kModelX * (x * q.z - y * q.w));
  write_column(1, x * q.y - z * q.w, scale - (x * q.x + z * q.z), y * q.z + x * q.w);
  write_column(2, kModelZ * (x * q.z + y * q.w), kModelZ * (y * q.z - x * q.w),
               kModelZ * (scale - (x * q.x + y * q.y)));
  write_column(3, position.x, position.y, position.z);
  return floats + (kIsByRow ? 12 : 16);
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
      floats = write_transform<Layout>(missile, floats);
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
