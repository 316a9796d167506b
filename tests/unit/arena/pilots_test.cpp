// The rules' ships, playing as players do.

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <limits>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

ShipId add_pilot(Stage& stage, const ShipSpec& spec = {}) {
  const ShipId ship = stage.game().add_ship("pilot", spec, 0);
  stage.game().spawn(ship, {});
  stage.run(2);
  return ship;
}

TEST(RulesPilots, WaitForLocksOfWhichPlayersAreWarned) {
  GameSettings settings;
  settings.room.weapons = {{.salvo = 2, .lock_seconds = 0.5F, .locks = 2}};
  Stage stage(settings);
  const std::array targets{stage.place({0, 0, 10}), stage.place({3, 0, 10})};
  const ShipId pilot = add_pilot(stage);
  const FireOrder shot{pilot, 0, kForward, targets[0]};

  stage.game().lock(pilot, 0, targets);
  stage.run(29);
  EXPECT_EQ(stage.game().fire(shot), Refusal::no_lock);
  EXPECT_EQ(stage.match.fire_control().locks_on(targets[1]).size(), 1);
  stage.step();
  EXPECT_EQ(stage.game().fire(shot), Refusal::none);
  stage.step();
  EXPECT_EQ(stage.arena().view_of(stage.missiles().at(1)).target, targets[1]);

  stage.game().remove_ship(pilot);
  stage.step();
  EXPECT_TRUE(stage.match.fire_control().locks_on(targets[1]).empty());
  EXPECT_EQ(stage.game().fire(shot), Refusal::not_alive);
}

TEST(RulesPilots, SpendCooldownsAndAmmunitionOnlyOnShotsThatLaunch) {
  GameSettings settings;
  settings.missiles_per_room = 1;
  settings.room.weapons = {{.magazine = 2}};
  Stage stage(settings);
  const FireOrder shot{add_pilot(stage)};

  EXPECT_EQ(stage.game().ammunition(shot.ship, 0), 2);
  EXPECT_EQ(stage.game().fire(shot), Refusal::none);
  EXPECT_EQ(stage.game().fire(shot), Refusal::cooldown);
  stage.run(20);
  EXPECT_EQ(stage.game().fire(shot), Refusal::none);
  stage.step();
  EXPECT_EQ(stage.game().ammunition(shot.ship, 0), 1);
  stage.game().set_ammunition(shot.ship, 0, 0);
  EXPECT_EQ(stage.game().fire(shot), Refusal::empty);
}

TEST(RulesPilots, CannotTakeOverAPlayersShip) {
  Stage stage;
  const ShipId player = stage.place({0, 0, 0});
  stage.game().set_course(player, {.along = kForward});
  stage.game().lock(player, 0, std::array{stage.place({0, 0, 10})});
  EXPECT_EQ(stage.game().fire({player}), Refusal::forbidden);
  stage.run(30);
  EXPECT_EQ(stage.ship(player).pose.position, glm::vec3(0));
  EXPECT_TRUE(stage.match.fire_control().locks_of(player).empty());
}

TEST(RulesPilots, FollowACourseRoundAnObstacleUntilTheyAreSteered) {
  GameSettings settings;
  settings.room.level.spheres = {{{0, 0, 12}, 3}};
  Stage stage(settings);
  const ShipId pilot = add_pilot(stage, {.acceleration = 8, .strafe_speed = 3});
  const glm::vec3 point(0, 0, 24);

  stage.game().set_course(pilot, {.to = point});
  stage.game().set_course(pilot, {.along = glm::vec3(std::numeric_limits<float>::infinity())});
  stage.run(900);
  EXPECT_LT(glm::distance(stage.ship(pilot).pose.position, point), 1);
  EXPECT_EQ(stage.rules->crashes, std::vector<float>{});

  stage.game().steer(pilot, {.strafe_up = 1});
  stage.run(180);
  EXPECT_GT(glm::distance(stage.ship(pilot).pose.position, point), 5);
}

}  // namespace
}  // namespace homing
