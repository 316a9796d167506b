#pragma once

#include <optional>
#include <variant>

#include "bots/play/dice.hpp"
#include "homing/client.hpp"
#include "piloting/navigation.hpp"
#include "world/time.hpp"

namespace homing::bots {

struct Chasing {
  ShipId ship;
};

/// As a drone flies: a new random heading every 1 to 3 s, and back from the walls.
struct Wandering {
  glm::vec3 heading{0};
  Time until{};
};

/// What a bot keeps doing while its script waits. Plain Controls hold the stick still.
using Task = std::variant<Controls, Course, Chasing, Wandering>;

/// Whether a bot minds the level. Where it can neither crash nor meet terrain, it flies straight
/// and slides along what is in its way.
bool minds_obstacles(const RoomSpec& room, const ShipSpec& ship);

/// The stick for the next moment of `task`. Without `obstacles` it avoids none.
Controls follow(Task& task, const Craft& craft, const Obstacles* obstacles, Client& client,
                Dice& dice, Time now);

/// Empty if that ship is dead, gone or out of view.
std::optional<ShipView> find_ship(Client& client, ShipId ship);

/// Null if the room has no such ship.
const RosterEntry* find_entry(const Client& client, ShipId ship);

/// From the moment of newest_own_ship() until the server acts on what is sent now.
float lag_seconds(const Client& client);

}  // namespace homing::bots
