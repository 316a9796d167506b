#pragma once

// Read-only views of missiles as they are stored: one array for each field.

#include <array>
#include <bit>
#include <cstddef>

#include "motion/missile.hpp"
#include "motion/targets.hpp"

namespace homing {

/// In `targets`, marks a row whose missile is gone. Its other fields mean nothing.
constexpr std::int32_t kRemovedRow = -2;

/// In `targets`, marks a missile that chases another. Its Chase says which.
constexpr std::int32_t kChasesMissile = kMaxSlots;

struct Chase {
  Targets::Entry seen;  ///< Where the chased missile will be after this tick, if it flies straight.
  MissileId missile = MissileId::none;

  // Where that was stored when it was last looked for, which usually spares a search.
  std::uint32_t row = 0;
  WeaponIndex weapon = 0;
};

/// Every column may be read up to `size` rounded up to a multiple of this.
constexpr std::size_t kRowPadding = 16;

/// Missiles fly in tiles of at most this many, which fit the first-level cache.
constexpr std::size_t kTileRows = 256;

/// Calls `visit(row)` for each row below `size` that `is_wanted`, which is also asked about the
/// padding. For finding a few among many: the compiler makes vector code of the test.
template <typename IsWanted, typename Visit>
void for_each_row_if(std::size_t size, IsWanted is_wanted, Visit visit) {
  static constexpr auto kBits = [] {
    std::array<std::uint32_t, kRowPadding> bits{};
    for (std::size_t lane = 0; lane < kRowPadding; ++lane) {
      bits[lane] = 1U << lane;
    }
    return bits;
  }();

  for (std::size_t first = 0; first < size; first += kRowPadding) {
    std::uint32_t wanted = 0;
#pragma GCC unroll 4
    for (std::size_t lane = 0; lane < kRowPadding; ++lane) {
      wanted |= kBits[lane] & (0U - static_cast<std::uint32_t>(is_wanted(first + lane)));
    }
    for (; wanted != 0 && first + std::countr_zero(wanted) < size; wanted &= wanted - 1) {
      visit(first + std::countr_zero(wanted));
    }
  }
}

/// Calls `visit(row)` for each row whose missile chases another.
template <typename Visit>
void for_each_chaser(const std::int32_t* targets, std::size_t size, Visit visit) {
  for_each_row_if(
      size, [targets](std::size_t row) { return targets[row] == kChasesMissile; }, visit);
}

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
  const std::int32_t* targets = nullptr;  ///< A Slot, kChasesMissile or kRemovedRow.
  const MissileId* ids = nullptr;
  const ShipId* owners = nullptr;
  const Tick* launched = nullptr;
  const std::optional<TeamIndex>* teams = nullptr;

  // Each is null until some missile of the weapon needs it.
  const float* speeds = nullptr;
  const Chase* chases = nullptr;
  const MissileId* ancestors = nullptr;

  [[nodiscard]] bool removed(std::size_t row) const { return targets[row] == kRemovedRow; }
  [[nodiscard]] glm::vec3 position(std::size_t row) const { return {x[row], y[row], z[row]}; }

  [[nodiscard]] Missile at(std::size_t row) const {
    const bool chases_missile = targets[row] == kChasesMissile;
    return {.id = ids[row],
            .launched = launched[row],
            .owner = owners[row],
            .target = chases_missile ? Slot::none : Slot{targets[row]},
            .pose = {position(row), glm::quat(qw[row], qx[row], qy[row], qz[row])},
            .weapon = weapon,
            .team = teams[row],
            .speed = speeds != nullptr ? speeds[row] : 0,
            .target_missile = chases_missile ? chases[row].missile : MissileId::none,
            .ancestor = ancestors != nullptr ? ancestors[row] : MissileId::none};
  }
};

/// The sum of the living missiles' checksums. The padding after `rows` must be marked removed.
std::uint32_t checksum(const MissileRows& rows);

/// A tile that has just flown through a tick, with its positions from before it.
struct FlownRows : MissileRows {
  const float* from_x = nullptr;
  const float* from_y = nullptr;
  const float* from_z = nullptr;
  float longest_step = 0;  ///< None of its missiles moved further.

  [[nodiscard]] glm::vec3 from(std::size_t row) const {
    return {from_x[row], from_y[row], from_z[row]};
  }
};

}  // namespace homing
