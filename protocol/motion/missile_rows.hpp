#pragma once

// Read-only views of missiles as they are stored: one array for each field.

#include <cstddef>

#include "motion/missile.hpp"

namespace homing {

/// In `targets`, marks a row whose missile is gone. Its other fields mean nothing.
constexpr std::int32_t kRemovedRow = -2;

/// Every column may be read up to `size` rounded up to a multiple of this.
constexpr std::size_t kRowPadding = 16;

/// Missiles fly in tiles of at most this many, which fit the first-level cache.
constexpr std::size_t kTileRows = 256;

/// Missiles of one weapon, by rising id. Valid until their swarm changes.
struct MissileRows {
  WeaponIndex weapon = 0;
  std::size_t size = 0;
  const float* x = nullptr;
  const float* y = nullptr;
  const float* z = nullptr;
  const float* qx = nullptr;
  const float* qy = nullptr;
  const float* qz = nullptr;
  const float* qw = nullptr;
  const std::int32_t* targets = nullptr;  ///< A Slot, or kRemovedRow.
  const MissileId* ids = nullptr;
  const ShipId* owners = nullptr;
  const Tick* launched = nullptr;
  const std::optional<TeamIndex>* teams = nullptr;

  [[nodiscard]] bool removed(std::size_t row) const { return targets[row] == kRemovedRow; }
  [[nodiscard]] glm::vec3 position(std::size_t row) const { return {x[row], y[row], z[row]}; }

  [[nodiscard]] Missile at(std::size_t row) const {
    return {.id = ids[row],
            .launched = launched[row],
            .owner = owners[row],
            .target = Slot{targets[row]},
            .pose = {position(row), glm::quat(qw[row], qx[row], qy[row], qz[row])},
            .weapon = weapon,
            .team = teams[row]};
  }
};

/// A tile that has just flown through a tick, with its positions from before it.
struct FlownRows : MissileRows {
  const float* from_x = nullptr;
  const float* from_y = nullptr;
  const float* from_z = nullptr;

  [[nodiscard]] glm::vec3 from(std::size_t row) const {
    return {from_x[row], from_y[row], from_z[row]};
  }
};

}  // namespace homing
