#pragma once

#include <cstdint>

namespace homing {

/// One step of a room's simulation. Ticks and missile ids have 64 bits, so they never wrap.
enum class Tick : std::int64_t {};

constexpr std::int64_t count(Tick tick) {
  return static_cast<std::int64_t>(tick);
}
constexpr Tick operator+(Tick tick, std::int64_t ticks) {
  return Tick{count(tick) + ticks};
}
constexpr Tick operator-(Tick tick, std::int64_t ticks) {
  return Tick{count(tick) - ticks};
}
constexpr std::int64_t operator-(Tick later, Tick earlier) {
  return count(later) - count(earlier);
}

/// A ship keeps its id through death and respawn.
enum class ShipId : std::uint32_t { none = 0 };

/// Rises by one with each launch in a room.
enum class MissileId : std::uint64_t { none = 0 };

/// The missiles of a salvo, and the children of a split, have consecutive ids.
constexpr MissileId operator+(MissileId first, int places) {
  return MissileId{static_cast<std::uint64_t>(first) + static_cast<std::uint64_t>(places)};
}

/// Numbers one client's fire commands, from 1.
enum class ShotId : std::uint64_t { none = 0 };

/// A position in the room's list of weapons.
using WeaponIndex = std::uint8_t;

/// Teams count from 1, in the order of the room's list. 0 is no team.
using TeamIndex = std::uint8_t;

/// Classes count from 1, in the order of the room's list. 0 is no class.
using ClassIndex = std::uint8_t;

}  // namespace homing
