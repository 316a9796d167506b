#pragma once

// The rows of homing/ship_fields.def, for code that treats every field of a ship alike.

#include <algorithm>
#include <array>
#include <string_view>

#include "homing/specs.hpp"

namespace homing {

constexpr std::size_t kMaxClasses = 64;

struct ShipField {
  float ShipSpec::* member = nullptr;
  std::string_view name;
  std::string_view help;
  double min = 0;  ///< What settings allow.
  double max = 0;
};

inline constexpr std::array kShipFields{
#define HOMING_SHIP_FIELD(member, initial, ...) ShipField{&ShipSpec::member, #member, __VA_ARGS__},
#include "homing/ship_fields.def"
#undef HOMING_SHIP_FIELD
};

/// Whether it needs no more than the four fields that protocol 1 has.
inline bool is_basic(const ShipSpec& ship) {
  return ship == ShipSpec{ship.radius, ship.speed, ship.turn_rate, ship.health};
}

/// Null for no class, or one that the room lacks.
inline const ShipClass* class_of(const RoomSpec& room, ClassIndex index) {
  return index >= 1 && index <= room.classes.size() ? &room.classes[index - 1] : nullptr;
}

/// 0 if the room has no such class.
inline ClassIndex class_named(const RoomSpec& room, std::string_view name) {
  const auto found = std::ranges::find(room.classes, name, &ShipClass::name);
  return found != room.classes.end() ? static_cast<ClassIndex>(found - room.classes.begin() + 1)
                                     : 0;
}

/// A ship of no class carries every weapon.
inline bool carries(const RoomSpec& room, ClassIndex index, WeaponIndex weapon) {
  const ShipClass* ship_class = class_of(room, index);
  return ship_class == nullptr ||
         std::ranges::find(ship_class->weapons, weapon) != ship_class->weapons.end();
}

}  // namespace homing
