#pragma once

#include <type_traits>

#include "world/weapon_fields.hpp"

namespace homing {

/// Every field is in range, and differs from its default and from the other numbers. So a test of
/// this weapon also covers the fields that are added later.
inline WeaponSpec weapon_with_no_defaults() {
  WeaponSpec weapon;
  double share = 0.6;
  for_each_weapon_field([&]<typename T>(const WeaponField& field, T WeaponSpec::* member) {
    T& value = weapon.*member;
    share += 0.003;
    if constexpr (std::is_same_v<T, std::string>) {
      value += "2";
    } else if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
      value = static_cast<T>(value == T{});
    } else {
      value = static_cast<T>(field.min + (field.max - field.min) * share);
    }
  });
  return weapon;
}

}  // namespace homing
