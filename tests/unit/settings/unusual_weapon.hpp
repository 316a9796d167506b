#pragma once

#include <type_traits>

#include "world/weapon_fields.hpp"

namespace homing {

/// Every field is in range, and differs from its default and from the other numbers. So a test of
/// this weapon also covers the fields that are added later. Its `next` is the default weapon.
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
    } else if constexpr (std::is_same_v<T, glm::vec3>) {
      value = glm::dvec3(share, -share / 2, share / 3) * field.max;
    } else if constexpr (std::is_same_v<T, std::vector<glm::vec3>>) {
      value = {{1, -2, 3.5F}, {-4, 5, 0.1F}};
    } else if constexpr (std::is_same_v<T, NextStage>) {
      value = {WeaponSpec{}.name, 3, 12.5F, 1.5F, 20};
    } else {
      value = static_cast<T>(field.min + (field.max - field.min) * share);
    }
  });
  return weapon;
}

}  // namespace homing
