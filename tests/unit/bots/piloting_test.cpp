#include "bots/play/piloting.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <glm/geometric.hpp>

#include "motion/ship_flight.hpp"
#include "unit/motion/test_mesh.hpp"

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

constexpr ShipSpec kJet{.radius = 4,
                        .speed = 150,
                        .turn_rate = 75,
                        .acceleration = 200,
                        .boost_speed = 240,
                        .boost_seconds = 2,
                        .boost_cooldown = 4};
constexpr ShipSpec kGunship{.radius = 6, .speed = 70, .acceleration = 60, .strafe_speed = 50};
constexpr ShipSpec kMech{
    .radius = 5, .speed = 35, .acceleration = 80, .strafe_speed = 30, .gravity = 20};

/// A ship over steep hills, whose pilot hears of it a fifth of a second late.
class HillFlight {
 public:
  explicit HillFlight(const ShipSpec& ship) : ship_(ship) {}

  /// Returns the speed of the worst crash.
  float follow(const Course& course, int seconds, bool is_careful = true) {
    float worst = 0;
    for (int tick = 0; tick < 60 * seconds; ++tick) {
      if (const FlownShip& heard = path_.front(); tick % 6 == 0) {
        const Craft craft{heard.pose, heard.momentum.velocity,
                          ship_,      static_cast<float>(heard.momentum.boost) / 60,
                          stick_,     0.2F};
        stick_ = is_careful ? steer_safely_for(craft, course, hills_) : steer_for(craft, course);
      }
      path_.push_back(fly_ship(now().pose, now().momentum, to_stick(stick_), ship_, 60, hills_));
      path_.pop_front();
      worst = std::max(worst, now().impact_speed);
    }
    return worst;
  }

  [[nodiscard]] const FlownShip& now() const { return path_.back(); }

 private:
  static float height(float x, float z) { return 80 + 80 * std::sin(x / 110) * std::cos(z / 90); }

  ShipSpec ship_;
  Obstacles hills_{Level{.size = 3000, .mesh = terrain(3000, 60, height).pack()}};
  std::deque<FlownShip> path_{12, FlownShip{{.position = {0, 300, 0}}}};
  Controls stick_;
};

TEST(Piloting, KeepsOffTheHillsEvenWhenSentIntoThem) {
  for (const ShipSpec& ship : {kJet, kGunship}) {
    EXPECT_GT(HillFlight(ship).follow({.along = {0, -1, 1}}, 10, false), 20);

    HillFlight flight(ship);
    Dice dice(1);
    for (int leg = 0; leg < 20; ++leg) {
      const glm::vec3 point(dice.between(-900, 900), -100, dice.between(-900, 900));
      EXPECT_LT(flight.follow({.along = point - flight.now().pose.position, .boost = true}, 4), 5)
          << ship.speed << " m/s, leg " << leg;
    }
  }
}

TEST(Piloting, HoversAtAPointWhileFacingAnotherWay) {
  for (const ShipSpec& ship : {kGunship, kMech}) {
    HillFlight flight(ship);
    const glm::vec3 point(200, 250, 100);
    flight.follow({.to = point, .facing = glm::vec3(-1, 0, 0)}, 20);
    EXPECT_LT(glm::distance(flight.now().pose.position, point), 10) << ship.speed;
    EXPECT_LT(nose_of(flight.now().pose.rotation).x, -0.99) << ship.speed;
  }
}

TEST(Piloting, LeadsAStraightShotOntoItsTarget) {
  const WeaponSpec gun{.speed = 100, .inherit_velocity = 1, .gravity = 10};
  const glm::vec3 line(0, 0, 100);
  const glm::vec3 velocity(30, 0, 0);
  const glm::vec3 own_velocity(-10, 0, 0);
  const glm::vec3 shot = lead(line, velocity, own_velocity, gun) * gun.speed + own_velocity;
  const float seconds = line.z / shot.z;
  const glm::vec3 fall(0, -gun.gravity * seconds * seconds / 2, 0);
  EXPECT_LT(glm::distance(shot * seconds + fall, line + velocity * seconds), 0.2);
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
  EXPECT_EQ(away_from_walls({1, 1, 1}, {29, -29, 0}, {}, {}), glm::vec3(-1, 1, 1));
}

}  // namespace
}  // namespace homing::bots
