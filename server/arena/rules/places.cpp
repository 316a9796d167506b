#include "arena/rules/places.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <tuple>

#include "motion/mesh_index.hpp"
#include "motion/missile.hpp"
#include "motion/trig.hpp"

namespace homing {
namespace {

/// A place is safe if no missile would reach it this soon.
constexpr float kSafeSeconds = 2;

// Judging a place's safety may read every missile, so one spawn judges only this many.
constexpr int kMostPointsJudged = 32;
constexpr int kMostRandomPlacesJudged = 4;

/// Inside the cube from -1 to 1.
glm::vec3 random_in_cube(Game& game) {
  // Separate statements, since the order in which arguments are evaluated is up to the compiler.
  const float x = game.random();
  const float y = game.random();
  const float z = game.random();
  return glm::vec3(x, y, z) * 2.0F - 1.0F;
}

/// Enough to fly off, and to fire any weapon without setting it off on the neighbour.
float wanted_gap(const Game& game, const ShipStatus& ship) {
  float gap = 2 * ship.spec.radius;
  for (const WeaponSpec& weapon : game.settings().room.weapons) {
    gap = std::max(gap, 1.1F * weapon.radius);
  }
  return gap;
}

/// Whether `ship` would be outside every obstacle there, and `gap` clear of every other ship.
bool fits(const Game& game, const ShipStatus& ship, glm::vec3 position, float gap = 0) {
  // A little smaller, so that it may rest on an obstacle.
  return game.is_clear(position, position, ship.spec.radius * 0.9999F - 1e-4F) &&
         game.is_vacant(position, ship.spec.radius + gap, ship.id);
}

/// The room holds this index, so it is only looked up. Null if the level has no triangles.
std::shared_ptr<const MeshIndex> mesh_of(const Game& game) {
  return MeshIndex::of(game.settings().room.level.mesh);
}

/// Triangles have no inside, so a place under the ground or within a closed mesh is clear of them.
bool is_under_mesh(const Game& game, glm::vec3 position) {
  const auto mesh = mesh_of(game);
  return mesh && mesh->is_buried(position);
}

/// A place from the settings, raised if the ground is higher than its author thought.
glm::vec3 above_ground(const Game& game, const ShipStatus& ship, glm::vec3 position) {
  if (const auto mesh = mesh_of(game)) {
    if (const std::optional<double> depth = mesh->depth_under_ground(position)) {
      position.y += static_cast<float>(*depth) + 2 * ship.spec.radius;
    }
  }
  return position;
}

enum class Space : std::uint8_t { taken, tight, ample };

Space space_at(const Game& game, const ShipStatus& ship, glm::vec3 position) {
  if (fits(game, ship, position, wanted_gap(game, ship))) {
    return Space::ample;
  }
  return fits(game, ship, position) ? Space::tight : Space::taken;
}

/// How near a missile must pass to be a danger, with a margin since it may curve.
float danger_radius(const WeaponSpec& weapon, const ShipStatus& ship) {
  return 2 * ship.spec.radius + weapon.radius + weapon.blast_radius;
}

/// How long until a missile that flies straight on would harm `ship` there, up to kSafeSeconds.
float seconds_of_safety(const Game& game, const ShipStatus& ship, glm::vec3 position) {
  const GameSettings& settings = game.settings();
  const int tick_rate = settings.room.tick_rate;
  float range = 0;
  for (const WeaponSpec& weapon : settings.room.weapons) {
    if (weapon.damage > 0) {
      const float speed = max_step(weapon, tick_rate) * static_cast<float>(tick_rate) +
                          weapon.inherit_velocity * settings.room.ship.speed;
      range = std::max(range, speed * kSafeSeconds + danger_radius(weapon, ship));
    }
  }

  float safety = kSafeSeconds;
  const auto judge = [&](const MissileStatus& missile) {
    const WeaponSpec& weapon = settings.room.weapons[missile.weapon];
    const bool is_spared = is_same_team(missile.team, ship.team) && !settings.friendly_fire;
    if (weapon.damage <= 0 || missile.owner == ship.id || is_spared) {
      return;
    }

    const float squared_speed = std::max(glm::dot(missile.velocity, missile.velocity), 1e-12F);
    const float seconds =
        std::clamp(glm::dot(position - missile.pose.position, missile.velocity) / squared_speed,
                   0.0F, kSafeSeconds);
    const glm::vec3 nearest = missile.pose.position + missile.velocity * seconds;
    if (seconds < safety && glm::distance(nearest, position) <= danger_radius(weapon, ship) &&
        game.is_clear(missile.pose.position, nearest, 0)) {
      safety = seconds;
    }
  };
  if (range > 0) {
    game.visit_missiles(position, range, std::cref(judge));
  }
  return safety;
}

/// The first safe one of a few places that `draw` gives, or else the safest.
template <typename Draw>
glm::vec3 safest_place(const Game& game, const ShipStatus& ship, Draw draw) {
  glm::vec3 safest{0};
  float most_safety = -1;
  for (int tries = 0; tries < kMostRandomPlacesJudged && most_safety < kSafeSeconds; ++tries) {
    const glm::vec3 place = draw();
    if (const float safety = seconds_of_safety(game, ship, place); safety > most_safety) {
      safest = place;
      most_safety = safety;
    }
  }
  return safest;
}

bool serves(const SpawnPoint& point, const Game& game, const ShipStatus& ship) {
  return point.team.empty() || team_named(game.settings().room, point.team) == ship.team;
}

/// One of those with the most space, at random. Null if none serves the ship's team.
const SpawnPoint* roomiest_spawn_point(Game& game, const ShipStatus& ship) {
  const SpawnPoint* chosen = nullptr;
  Space most_space = Space::taken;
  std::size_t equals = 0;

  for (const SpawnPoint& point : game.settings().spawn_points) {
    if (!serves(point, game, ship)) {
      continue;
    }

    const Space space = space_at(game, ship, point.position);
    if (space > most_space) {
      most_space = space;
      equals = 0;
    }
    if (space == most_space && random_index(game, ++equals) == 0) {
      chosen = &point;
    }
  }
  return chosen;
}

/// `first` if it is safe, or else the safest of those that follow it. Safety goes before space,
/// since a ship can start beside a point that is taken.
const SpawnPoint& safest_spawn_point(const Game& game, const ShipStatus& ship,
                                     const SpawnPoint& first) {
  const auto merit_of = [&](const SpawnPoint& point) {
    return std::tuple(seconds_of_safety(game, ship, point.position),
                      space_at(game, ship, point.position));
  };
  const SpawnPoint* best = &first;
  auto best_merit = merit_of(first);
  const std::tuple enough(kSafeSeconds, std::get<Space>(best_merit));

  const std::vector<SpawnPoint>& points = game.settings().spawn_points;
  const auto start = static_cast<std::size_t>(&first - points.data());
  int judged = 1;
  for (std::size_t passed = 1;
       passed < points.size() && judged < kMostPointsJudged && best_merit < enough; ++passed) {
    const SpawnPoint& point = points[(start + passed) % points.size()];
    if (!serves(point, game, ship)) {
      continue;
    }
    ++judged;
    if (const auto merit = merit_of(point); merit > best_merit) {
      best = &point;
      best_merit = merit;
    }
  }
  return *best;
}

/// A free place around `centre`, tried ever further out. `flatten` is a unit vector along which the
/// place may not differ from `centre`, or zero.
std::optional<glm::vec3> place_around(Game& game, const ShipStatus& ship, glm::vec3 centre,
                                      glm::vec3 flatten, float gap) {
  constexpr int kTries = 64;
  constexpr float kGrowth = 1.05F;
  const float limit = game.settings().room.level.size / 2 - ship.spec.radius;
  const bool is_buried = !game.is_clear(centre, centre, 0);

  float distance = std::max(2 * ship.spec.radius + gap, 0.1F);
  for (int tries = 0; tries < kTries; ++tries) {
    distance *= kGrowth;
    const glm::vec3 direction = random_direction(game);
    const glm::vec3 way = direction - flatten * glm::dot(direction, flatten);
    const glm::vec3 place = centre + way * (distance / std::max(glm::length(way), 1e-3F));
    // Not behind a wall, which may be the enemy's side of it or a closed room.
    if (glm::clamp(place, -limit, limit) == place && fits(game, ship, place, gap) &&
        (is_buried ? !is_under_mesh(game, place) : game.is_clear(centre, place, 0))) {
      return place;
    }
  }
  return std::nullopt;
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
  constexpr int kMostCrowdedTries = 128;  // Each of these may read every ship.
  const float extent = std::max(0.45F * game.settings().room.level.size - ship.spec.radius, 0.0F);
  const float wanted = wanted_gap(game, ship);

  // The ships that open a room only keep out of each other. So a seed still gives the match that it
  // gave in release 1, unless two of them overlapped there.
  const bool opens_room = game.ships().empty();

  int redraws_left = kTries;
  glm::vec3 least_bad{0};
  for (int tries = 0, crowded = 0; tries < kTries && crowded < kMostCrowdedTries; ++tries) {
    glm::vec3 place = random_in_cube(game) * extent;
    // When these run out, the whole level is taken to be indoors.
    for (; redraws_left > 0 && is_under_mesh(game, place); --redraws_left) {
      place = random_in_cube(game) * extent;
    }
    const float radius = ship.spec.radius + (tries < kTriesForGap ? wanted : 0);
    if (!game.is_clear(place, place, radius)) {
      continue;
    }
    if (game.is_vacant(place, opens_room ? ship.spec.radius : radius, ship.id)) {
      return place;
    }
    least_bad = place;
    ++crowded;
  }
  return least_bad;
}

glm::vec3 free_place_near(Game& game, const ShipStatus& ship, const Pose& wanted) {
  const float half = game.settings().room.level.size / 2;
  const glm::vec3 centre = above_ground(game, ship, glm::clamp(wanted.position, -half, half));
  if (centre.y > half) {
    return random_free_place(game, ship);
  }
  if (fits(game, ship, centre)) {
    return centre;
  }

  // Abreast if it can be, so that ships which share a point are out of each other's line of fire.
  std::optional<glm::vec3> place =
      place_around(game, ship, centre, nose_of(wanted.rotation), wanted_gap(game, ship));
  if (!place) {
    place = place_around(game, ship, centre, glm::vec3(0), 0);
  }
  return place ? *place : random_free_place(game, ship);
}

TeamIndex team_named(const RoomSpec& room, std::string_view name) {
  const auto team = std::ranges::find(room.teams, name);
  return team == room.teams.end() ? 0 : static_cast<TeamIndex>(team - room.teams.begin() + 1);
}

Pose choose_spawn(Game& game, const ShipStatus& ship) {
  const SpawnPoint* roomiest = roomiest_spawn_point(game, ship);
  if (roomiest == nullptr) {
    const glm::vec3 place = safest_place(game, ship, [&] { return random_free_place(game, ship); });
    return pose_facing(place, -place);
  }

  const SpawnPoint& point = safest_spawn_point(game, ship, *roomiest);
  Pose pose = pose_facing(point.position, point.heading.value_or(-point.position));
  if (!fits(game, ship, pose.position) ||
      above_ground(game, ship, pose.position) != pose.position) {
    pose.position = safest_place(game, ship, [&] { return free_place_near(game, ship, pose); });
  }
  return pose;
}

Pose pose_facing(glm::vec3 position, glm::vec3 direction) {
  if (!std::isnormal(glm::dot(direction, direction))) {
    return {.position = position};
  }
  return {position, look_rotation(glm::normalize(direction))};
}

}  // namespace homing
