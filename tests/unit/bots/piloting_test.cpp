#include "bots/play/piloting.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <glm/geometric.hpp>

#include "motion/ship_flight.hpp"

namespace homing::bots {
namespace {

/// The pilot steers ten times a second, by where the ship was a quarter of a second ago.
bool reaches(glm::vec3 point, const ShipSpec& ship) {
  const Obstacles open_space(Level{.size = 200});
  std::deque<Pose> path(15);
  Stick stick;
  for (int tick = 0; tick < 60 * 30; ++tick) {
    if (tick % 6 == 0) {
      stick = to_stick(steer_to(path.front(), point, ship));
    }
    path.push_back(fly_ship(path.back(), {}, stick, ship, 60, open_space).pose);
    path.pop_front();
    if (glm::distance(path.back().position, point) < 1) {
      return true;
    }
  }
  return false;
}

TEST(Piloting, ReachesAnyPointDespiteLag) {
  for (const glm::vec3 point : {glm::vec3(0, 0, -10), glm::vec3(0, 10, 0), glm::vec3(2, 0, 0)}) {
    EXPECT_TRUE(reaches(point, {}));
  }
  Dice dice(1);
  for (int trial = 0; trial < 100; ++trial) {
    const glm::vec3 point = random_direction(dice) * dice.between(1, 40);
    EXPECT_TRUE(reaches(point, {})) << trial;
    EXPECT_TRUE(reaches(point, {.speed = 12, .turn_rate = 45})) << trial;
  }
}

TEST(Piloting, LocksOnlyWithinRangeAndAngle) {
  EXPECT_TRUE(can_lock({}, {5, 0, 20}, {}));
  EXPECT_FALSE(can_lock({}, {0, 0, 41}, {}));
  EXPECT_FALSE(can_lock({}, {10, 0, 5}, {}));
  EXPECT_TRUE(can_lock({}, {0, 0, -5}, {.lock_angle = 180}));
}

TEST(Piloting, DodgesAcrossTheMissilesApproach) {
  for (const glm::vec3 missile : {glm::vec3(0, 0, 5), glm::vec3(0, 0, -5), glm::vec3(3, 1, 2)}) {
    const glm::vec3 direction = dodge_direction({}, missile);
    EXPECT_NEAR(glm::length(direction), 1, 1e-5);
    EXPECT_NEAR(glm::dot(direction, missile), 0, 1e-5);
  }
}

TEST(Piloting, TurnsBackOnlyFromANearWall) {
  EXPECT_EQ(away_from_walls({1, 1, 1}, {29, -29, 0}, {}), glm::vec3(-1, 1, 1));
}

}  // namespace
}  // namespace homing::bots
