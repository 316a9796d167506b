#pragma once

#include <optional>
#include <variant>

#include "bots/play/dice.hpp"
#include "homing/client.hpp"
#include "world/time.hpp"

namespace homing::bots {

struct ToPoint {
  glm::vec3 point;
};

struct Along {
  glm::vec3 direction;
};

struct Chasing {
  ShipId ship;
};

/// As a drone flies: a new random heading every 1 to 3 s, and back from the walls.
struct Wandering {
  glm::vec3 heading{0};
  Time until{};
};

/// What a bot keeps doing while its script waits. Plain Controls hold the stick still.
using Course = std::variant<Controls, ToPoint, Along, Chasing, Wandering>;

/// Sets the client's stick for the next moment of `course`.
void follow(Course& course, Client& client, Dice& dice, Time now);

/// Empty if that ship is dead, gone or out of view.
std::optional<ShipView> find_ship(Client& client, ShipId ship);

}  // namespace homing::bots
