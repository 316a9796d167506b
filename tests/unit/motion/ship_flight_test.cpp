#include "motion/ship_flight.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "unit/motion/test_level.hpp"

namespace homing {
namespace {

Pose hold_stick(Pose pose, const Controls& controls, int ticks, const Level& level = {}) {
  const Obstacles obstacles(level);
  for (int tick = 0; tick < ticks; ++tick) {
    pose = fly_ship(pose, {}, to_stick(controls), {}, 60, obstacles).pose;
  }
  return pose;
}

TEST(ShipFlight, ControlsTurnAsTheyAreDocumented) {
  EXPECT_LT(degrees_between(nose_of(hold_stick({}, {.pitch = 1}, 60).rotation), glm::vec3(0, 1, 0)),
            0.001);
  EXPECT_LT(degrees_between(nose_of(hold_stick({}, {.yaw = 1}, 60).rotation), glm::vec3(1, 0, 0)),
            0.001);
  const glm::vec3 right_wing = hold_stick({}, {.roll = 1}, 60).rotation * glm::vec3(1, 0, 0);
  EXPECT_LT(degrees_between(right_wing, glm::vec3(0, -1, 0)), 0.001);
  EXPECT_NEAR(hold_stick({}, {.throttle = 1}, 60).position.z, 4, 1e-4);
}

TEST(ShipFlight, ADiagonalStickTurnsNoFaster) {
  const Pose pose = hold_stick({}, {.pitch = 1, .yaw = 1}, 30);
  EXPECT_NEAR(degrees_between(nose_of(pose.rotation), glm::vec3(0, 0, 1)), 45, 0.001);
}

TEST(ShipFlight, AnIdleShipKeepsItsBits) {
  const Pose start{{1, 2, 3}, SeededDraws(1).rotation()};
  EXPECT_EQ(hold_stick(start, {}, 10, {.spheres = {{{1, 2, 4.5F}, 1}}}), start);
}

TEST(ShipFlight, SlidesAlongAWall) {
  for (const Level& level : {Level{}, Level{.spheres = {{}}}}) {
    const Pose end =
        hold_stick({{0, 0, 29}, look_rotation({3, 0, 4})}, {.throttle = 1}, 120, level);
    EXPECT_EQ(end.position.z, 29.5F);
    EXPECT_NEAR(end.position.x, 4.8, 0.001);
  }
}

TEST(ShipFlight, SlidesOverTheSeamsOfAWallOfBoxes) {
  Level level;
  for (int i = 0; i < 10; ++i) {
    level.boxes.push_back({{i, 0, 2}, {1, 4, 1}});
  }
  const Pose end = hold_stick({.rotation = look_rotation({3, 0, 4})}, {.throttle = 1}, 180, level);
  EXPECT_NEAR(end.position.z, 1, 0.01);
  EXPECT_NEAR(end.position.x, 7.2, 0.01);
}

TEST(ShipFlight, SlidesAroundASphere) {
  const Pose end = hold_stick({}, {.throttle = 1}, 300, {.spheres = {{{0.3F, 0, 4}, 2}}});
  EXPECT_GT(end.position.z, 10);
  EXPECT_NEAR(end.position.x, -2.2, 0.05);
}

TEST(ShipFlight, SlidesAlongTheCreaseBetweenAnObstacleAndAWall) {
  const glm::quat tilt = glm::angleAxis(glm::radians(20.0F), glm::vec3(0, 1, 0));
  const Level level{.boxes = {{{0, 0, 29}, {20, 60, 0.2F}, tilt}}};
  const Pose start{{1, 0, 29.4F}, look_rotation({-4, 3, 0})};
  EXPECT_NEAR(hold_stick(start, {.throttle = 1}, 300, level).position.y, 12, 0.01);
}

TEST(ShipFlight, AShipThatStartsInsideGetsOut) {
  for (const Level& level :
       {Level{.spheres = {{{0, 0, 1}, 3}}}, Level{.boxes = {{.size = {6, 6, 6}}}}}) {
    EXPECT_NEAR(hold_stick({}, {.throttle = 1}, 120, level).position.z, 8, 0.1);
  }
}

TEST(ShipFlight, NeverEndsInsideAndCanAlwaysFlyIntoOpenSpace) {
  const auto flies = [](std::uint32_t seed, bool far_out) {
    SeededDraws draws(seed);
    Level level = scattered_level(draws, 14, 24, 7);
    // Far from the origin a float has only millimetres.
    const glm::vec3 centre(far_out ? 8184 : 0);
    level.size = far_out ? kMaxArenaSize : 14;
    std::ranges::for_each(level.spheres, [&](Sphere& sphere) { sphere.centre += centre; });
    std::ranges::for_each(level.boxes, [&](Box& box) { box.centre += centre; });
    const Obstacles obstacles(level);
    const ShipSpec ship{.speed = draws.between(1, 100), .turn_rate = 200};

    Pose pose{centre + draws.in_cube(6), draws.rotation()};
    RC_PRE(clearance_in(level, pose.position) > 0.51);
    Stick stick;
    for (int tick = 0; tick < 1000; ++tick) {
      if (tick % 50 == 0) {
        const glm::vec3 turn = draws.in_cube(tick % 100 == 0 ? 1 : 0);
        stick = to_stick({turn.x, turn.y, turn.z, 1});
      }
      const glm::vec3 from = pose.position;
      pose = fly_ship(pose, {}, stick, ship, 60, obstacles).pose;
      RC_ASSERT(clearance_in(level, pose.position) >= 0.5);
      RC_ASSERT(glm::distance(from, pose.position) <= ship.speed / 60 + 0.01F);

      const glm::vec3 free = from + nose_of(pose.rotation) * (ship.speed / 60);
      const bool inside_walls =
          glm::clamp(free, 0.5F - level.size / 2, level.size / 2 - 0.5F) == free;
      if (inside_walls && !obstacles.sweep(from, free, 0.5F)) {
        // A ship keeps 4 mm from obstacles. Passing nearer turns it by up to acos(0.5 / 0.504).
        const bool grazes = obstacles.sweep(from, free, 0.505F).has_value();
        const float most = grazes ? 0.126F * ship.speed / 60 + 0.01F : 0.001F;
        RC_ASSERT(glm::distance(free, pose.position) < most);
      }
    }
  };
  EXPECT_TRUE(rc::check(flies));
  EXPECT_TRUE(rc::check("a fast graze", [&] { flies(793094, false); }));
}

}  // namespace
}  // namespace homing
