#pragma once

#include <string_view>

#include "homing/rules.hpp"

namespace homing {

/// From 0 up to `count`, which is not 0.
std::size_t random_index(Game& game, std::size_t count);

/// Of unit length, with every direction as likely.
glm::vec3 random_direction(Game& game);

/// Away from the walls, and if the level allows, from obstacles and other ships, and neither
/// under its ground nor inside a closed mesh.
glm::vec3 random_free_place(Game& game, const ShipStatus& ship);

/// The position of `wanted` if no obstacle or other ship is there, or else a free place beside it.
/// One that is under the ground is raised first.
glm::vec3 free_place_near(Game& game, const ShipStatus& ship, const Pose& wanted);

/// 0 if the room has no such team.
TeamIndex team_named(const RoomSpec& room, std::string_view name);

inline bool is_same_team(TeamIndex one, TeamIndex other) {
  return one != 0 && one == other;
}

}  // namespace homing
