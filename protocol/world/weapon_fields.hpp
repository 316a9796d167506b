#pragma once

// The rows of homing/weapon_fields.def, for code that treats every field of a weapon alike.

#include <cstdint>
#include <string_view>

#include "homing/specs.hpp"

namespace homing {

constexpr std::size_t kMaxMuzzles = 64;
constexpr int kMaxChildren = 256;
constexpr std::size_t kMaxLocks = 16;

struct WeaponField {
  std::string_view name;
  std::string_view help;
  double min = 0;  ///< What settings allow of a number.
  double max = 0;
  std::uint32_t motion = 0;  ///< What a value other than the default needs of a client.
};

/// Calls `visit(WeaponField, &WeaponSpec::member)` for each field, in order.
template <typename Visitor>
constexpr void for_each_weapon_field(Visitor visit) {
#define HOMING_WEAPON_FIELD(type, member, initial, meaning, ...) \
  visit(WeaponField{.name = #member, .help = (meaning), __VA_ARGS__}, &WeaponSpec::member);
#include "homing/weapon_fields.def"
#undef HOMING_WEAPON_FIELD
}

}  // namespace homing
