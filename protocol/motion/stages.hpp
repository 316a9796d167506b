#pragma once

// A weapon's `next` makes a chain of stages. A fired missile and all that it becomes are a family.

#include <optional>
#include <span>
#include <string>

#include "homing/ids.hpp"
#include "homing/specs.hpp"

namespace homing {

// These bound what one shot can cost a server, and how much of the stream a client must keep.
constexpr int kMaxMissilesPerShot = 4096;
constexpr int kMaxFamilySeconds = 240;

/// The weapon of `weapon`'s children, if it has any.
std::optional<WeaponIndex> next_weapon(std::span<const WeaponSpec> weapons,
                                       const WeaponSpec& weapon);

/// The age in ticks at which a missile splits however far off its target is, if there is one.
std::optional<int> split_age(const WeaponSpec& weapon, int tick_rate);

/// The most ticks from any launch to the end of its last descendant.
std::int64_t longest_family_ticks(const RoomSpec& room);

/// What is wrong with `weapon`'s chain, as words that follow the key's name. Empty if nothing is.
std::string fault_in_stages(const RoomSpec& room, const WeaponSpec& weapon);

}  // namespace homing
