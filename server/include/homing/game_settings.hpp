#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "homing/specs.hpp"
#include "homing/value.hpp"

namespace homing {

struct SpawnPoint {
  glm::vec3 position{0};
  std::optional<glm::vec3> heading;  ///< Toward the origin if absent.
  std::string team;                  ///< Empty serves every team.
};

struct DroneGroup {
  int count = 1;
  float speed = 4;
  float turn_rate = 90;
  float fire_rate = 0;
  std::string weapon;  ///< Empty is the first.
  std::string team;
  std::optional<glm::vec3> position;
  std::optional<glm::vec3> heading;
};

/// Everything that decides how a room plays.
struct GameSettings {
  RoomSpec room;
  std::uint64_t seed = 1;
  int missiles_per_room = 20000;
  float max_rewind_seconds = 0.25F;
  std::vector<SpawnPoint> spawn_points;
  std::vector<DroneGroup> drones;
  float respawn_seconds = 3;
  bool friendly_fire = false;
  float spawn_protection_seconds = 0;  ///< Missiles do not harm a ship this soon after it spawns.

  Value config = ValueTable{};     ///< The settings' `[game]`, which only rules read.
  std::string mode = "default";    ///< The name of these settings.
  std::vector<std::string> modes;  ///< Those that Game::change_mode may name, besides `mode`.
};

}  // namespace homing
