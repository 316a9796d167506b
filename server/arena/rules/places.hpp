#pragma once

#include <string_view>

#include "homing/rules.hpp"

namespace homing {

/// From 0 up to `count`, which is not 0.
std::size_t random_index(Game& game, std::size_t count);

/// Of unit length, with every direction as likely.
glm::vec3 random_direction(Game& game);

/// Away from the walls, and if the level allows, from obstacles and other ships.
glm::vec3 random_free_place(Game& game, const ShipStatus& ship);

/// 0 if the room has no such team.
TeamIndex team_named(const RoomSpec& room, std::string_view name);

inline bool are_teammates(const ShipStatus& one, const ShipStatus& other) {
  return one.team != 0 && one.team == other.team;
}

}  // namespace homing
