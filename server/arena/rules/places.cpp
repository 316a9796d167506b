#include "arena/rules/places.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <limits>

#include "motion/trig.hpp"

namespace homing {
namespace {

/// Inside the cube from -1 to 1.
glm::vec3 random_in_cube(Game& game) {
  // Separate statements, since the order in which arguments are evaluated is up to the compiler.
  const float x = game.random();
  const float y = game.random();
  const float z = game.random();
  return glm::vec3(x, y, z) * 2.0F - 1.0F;
}

/// The gap between `ship`, if it were at `position`, and the nearest other living ship.
float gap_to_ships(const Game& game, const ShipStatus& ship, glm::vec3 position) {
  float gap = std::numeric_limits<float>::max();
  for (const ShipStatus& other : game.ships()) {
    if (other.alive && other.id != ship.id) {
      gap = std::min(gap, glm::distance(other.pose.position, position) - other.spec.radius);
    }
  }
  return gap - ship.spec.radius;
}

float wanted_gap(const ShipStatus& ship) {
  return 2 * ship.spec.radius;
}

/// A free one at random, or else the least crowded. Null if none serves the ship's team.
const SpawnPoint* choose_spawn_point(Game& game, const ShipStatus& ship) {
  const GameSettings& settings = game.settings();
  const SpawnPoint* chosen = nullptr;
  float chosen_gap = std::numeric_limits<float>::lowest();
  std::size_t equals = 0;

  for (const SpawnPoint& point : settings.spawn_points) {
    if (!point.team.empty() && team_named(settings.room, point.team) != ship.team) {
      continue;
    }

    const float gap = std::min(gap_to_ships(game, ship, point.position), wanted_gap(ship));
    if (gap > chosen_gap) {
      chosen_gap = gap;
      equals = 0;
    }
    if (gap == chosen_gap && random_index(game, ++equals) == 0) {
      chosen = &point;
    }
  }
  return chosen;
}

}  // namespace

std::size_t random_index(Game& game, std::size_t count) {
  return static_cast<std::size_t>(double{game.random()} * static_cast<double>(count));
}

glm::vec3 random_direction(Game& game) {
  while (true) {
    const glm::vec3 point = random_in_cube(game);
    const float squared = glm::dot(point, point);
    if (squared <= 1 && squared > 0.01F) {
      return point / std::sqrt(squared);
    }
  }
}

glm::vec3 random_free_place(Game& game, const ShipStatus& ship) {
  constexpr int kTriesForGap = 16;
  constexpr int kTries = 1024;
  const float extent = std::max(0.45F * game.settings().room.level.size - ship.spec.radius, 0.0F);

  glm::vec3 place{0};
  for (int tries = 0; tries < kTries; ++tries) {
    place = random_in_cube(game) * extent;
    const bool wants_gap = tries < kTriesForGap;
    if (game.is_clear(place, place, ship.spec.radius + (wants_gap ? wanted_gap(ship) : 0)) &&
        (!wants_gap || gap_to_ships(game, ship, place) >= wanted_gap(ship))) {
      break;
    }
  }
  return place;
}

TeamIndex team_named(const RoomSpec& room, std::string_view name) {
  const auto team = std::ranges::find(room.teams, name);
  return team == room.teams.end() ? 0 : static_cast<TeamIndex>(team - room.teams.begin() + 1);
}

Pose choose_spawn(Game& game, const ShipStatus& ship) {
  if (const SpawnPoint* point = choose_spawn_point(game, ship)) {
    return pose_facing(point->position, point->heading.value_or(-point->position));
  }
  const glm::vec3 place = random_free_place(game, ship);
  return pose_facing(place, -place);
}

Pose pose_facing(glm::vec3 position, glm::vec3 direction) {
  if (!std::isnormal(glm::dot(direction, direction))) {
    return {.position = position};
  }
  return {position, look_rotation(glm::normalize(direction))};
}

}  // namespace homing
