#include "bots/play/autopilot.hpp"

#include <algorithm>

#include "bots/play/piloting.hpp"

namespace homing::bots {
namespace {

struct StickFor {
  Client& client;
  const Pose& pose;
  Dice& dice;
  Time now;

  Controls operator()(const Controls& held) const { return held; }

  Controls operator()(const ToPoint& course) const {
    return steer_to(pose, course.point, client.room().ship);
  }

  Controls operator()(const Along& course) const {
    return steer_along(pose, course.direction, client.room().ship);
  }

  Controls operator()(const Chasing& course) const {
    const auto quarry = find_ship(client, course.ship);
    return (*this)(ToPoint{quarry ? quarry->pose.position : glm::vec3(0)});
  }

  Controls operator()(Wandering& course) const {
    if (now >= course.until) {
      course = {random_direction(dice), now + from_seconds(dice.between(1, 3))};
    }
    course.heading = away_from_walls(course.heading, pose.position, client.room());
    return (*this)(Along{course.heading});
  }
};

}  // namespace

void follow(Course& course, Client& client, Dice& dice, Time now) {
  if (const auto ship = client.newest_own_ship()) {
    client.steer(std::visit(StickFor{client, ship->pose, dice, now}, course));
  }
}

std::optional<ShipView> find_ship(Client& client, ShipId ship) {
  if (ship == client.status().ship) {
    return client.newest_own_ship();
  }
  const auto ships = client.newest_ships();
  const auto found = std::ranges::find(ships, ship, &ShipView::id);
  return found == ships.end() ? std::nullopt : std::optional(*found);
}

}  // namespace homing::bots
