#pragma once

#include "viewer/scene/frame.hpp"

namespace homing::viewer {

/// A hand-made world. The player is ship 1, at the origin, facing +Z.
struct Stage {
  static constexpr ShipId kPlayer{1};

  World world;
  RoomSpec room;
  std::vector<RosterEntry> roster;
  double seconds = 0;
  std::vector<Property> properties;
  std::vector<GameMessage> messages;
  Cockpit cockpit;
  std::optional<Obstacles> obstacles;

  Stage() { add_ship({0, 0, 0}); }

  ShipId add_ship(glm::vec3 position, TeamIndex team = 0) {
    const ShipId id{static_cast<std::uint32_t>(roster.size() + 1)};
    roster.push_back({id, "ship", team, true, 0.5F, 100, 100, 0, true});
    world.ships.push_back({id, 1, {position}});
    return id;
  }

  void set_level(const Level& level) {
    room.level = level;
    obstacles.emplace(level);
  }

  [[nodiscard]] Frame frame() const {
    return {world,    room,    roster,
            kPlayer,  seconds, properties,
            messages, cockpit, obstacles ? &*obstacles : nullptr};
  }
};

/// A level whose only obstacle is a wide wall of triangles across the Z axis.
inline Level mesh_wall_at(float z) {
  return {.mesh = std::make_shared<const LevelMesh>(
              LevelMesh{.vertices = {{-20, -20, z}, {20, -20, z}, {20, 20, z}, {-20, 20, z}},
                        .triangles = {{0, 1, 2}, {0, 2, 3}},
                        .hash = std::hash<float>{}(z)})};
}

}  // namespace homing::viewer
