#include "viewer/pilot.hpp"

#include <gtest/gtest.h>

#include "unit/viewer/stage.hpp"
#include "viewer/scene/camera.hpp"

namespace homing::viewer {
namespace {

TEST(Pilot, AClickDuringTheCooldownFiresOnceWhenItEnds) {
  Stage stage;
  Pilot pilot;
  pilot.lock_on(stage.add_ship({0, 0, 10}));
  pilot.pull_trigger();
  EXPECT_EQ(pilot.update(stage.frame(), false).value().target, pilot.lock());

  pilot.pull_trigger();
  stage.seconds = 0.1;
  EXPECT_FALSE(pilot.update(stage.frame(), false));
  stage.seconds = 0.4;
  EXPECT_TRUE(pilot.update(stage.frame(), false));
  stage.seconds = 1;
  EXPECT_FALSE(pilot.update(stage.frame(), false));
}

TEST(Pilot, EachWeaponHasItsOwnCooldown) {
  Stage stage;
  stage.room.weapons.resize(2);
  Pilot pilot;
  EXPECT_EQ(pilot.update(stage.frame(), true).value().weapon, 0);
  pilot.choose_weapon(stage.frame(), 1);
  pilot.choose_weapon(stage.frame(), 2);
  EXPECT_EQ(pilot.update(stage.frame(), true).value().weapon, 1);
}

TEST(Pilot, ARefusalIsShownForAWhileAndCostsNoCooldown) {
  Stage stage;
  stage.room.weapons[0].cooldown = 10;
  Pilot pilot;
  ASSERT_TRUE(pilot.update(stage.frame(), true));
  pilot.hear({ShotId{1}, ShotNews::Kind::refused, Refusal::obstructed}, 0.1);

  stage.seconds = 0.5;
  EXPECT_EQ(pilot.readiness(stage.frame(), 0), 1);
  EXPECT_EQ(pilot.recent_refusal(0.5), "an obstacle is in the way");
  EXPECT_EQ(pilot.recent_refusal(9), "");
}

TEST(Pilot, AForbiddenShotIsExplainedInTheRulesWords) {
  Pilot pilot;
  pilot.hear({.kind = ShotNews::Kind::refused, .refusal = Refusal::forbidden, .reason = "no ammo"},
             0);
  EXPECT_EQ(pilot.recent_refusal(0), "no ammo");
}

TEST(Pilot, WhatIsNotLockableCannotBePickedByKeyOrClick) {
  Stage stage;
  const ShipId object = stage.add_ship({0, 0, 5});
  const Camera camera({}, {320, 200});
  for (const bool lockable : {false, true}) {
    stage.roster[1].traits.lockable = lockable;
    Pilot pilot;
    pilot.lock_next(stage.frame());
    EXPECT_EQ(pilot.lock(), lockable ? object : ShipId::none);
    EXPECT_EQ(pick_ship(stage.frame(), camera, {160, 100}), pilot.lock());
  }
}

TEST(Pilot, AHeldTriggerWaitsForAGoodLock) {
  Stage stage;
  Pilot pilot;
  pilot.lock_on(stage.add_ship({0, 0, 50}));
  EXPECT_EQ(pilot.lock_fault(stage.frame(), pilot.lock()), Refusal::out_of_range);
  stage.world.ships[1].pose.position = {10, 0, 1};
  EXPECT_EQ(pilot.lock_fault(stage.frame(), pilot.lock()), Refusal::out_of_angle);
  EXPECT_FALSE(pilot.update(stage.frame(), true));
  stage.world.ships[1].pose.position = {10, 0, 10};
  EXPECT_TRUE(pilot.update(stage.frame(), true));
}

TEST(Pilot, LocksGoOutwardFromTheNoseSkipTeammatesAndEndWithTheTarget) {
  Stage stage;
  stage.roster[0].team = 1;
  const ShipId aside = stage.add_ship({5, 0, 5}, 2);
  stage.add_ship({0, 0, 5}, 1);
  const ShipId ahead = stage.add_ship({1, 0, 30}, 2);

  Pilot pilot;
  for (const ShipId expected : {ahead, aside, ahead}) {
    pilot.lock_next(stage.frame());
    EXPECT_EQ(pilot.lock(), expected);
  }
  stage.world.ships.pop_back();
  pilot.update(stage.frame(), false);
  EXPECT_EQ(pilot.lock(), ShipId::none);
}

TEST(Pilot, NumberKeysCountOnlyTheWeaponsOfTheClass) {
  Stage stage;
  stage.room.weapons.resize(4);
  stage.room.classes = {{.name = "jet", .weapons = {3, 1}}, {.name = "mech", .weapons = {2}}};
  stage.roster[0].ship_class = 1;
  Pilot pilot;
  EXPECT_EQ(pilot.update(stage.frame(), true).value().weapon, 3);
  pilot.choose_weapon(stage.frame(), 1);
  EXPECT_EQ(pilot.update(stage.frame(), true).value().weapon, 1);
  stage.roster[0].ship_class = 2;
  EXPECT_EQ(pilot.update(stage.frame(), true).value().weapon, 2);
}

TEST(Pilot, AHeldTriggerWaitsForATimedLockAndForAmmunition) {
  Stage stage;
  stage.room.weapons[0].lock_seconds = 1;
  const ShipId enemy = stage.add_ship({0, 0, 10});
  Pilot pilot;
  stage.cockpit.locks = {{enemy, 0, 0.9F}};
  EXPECT_FALSE(pilot.update(stage.frame(), true));
  stage.cockpit.locks[0].progress = 1;
  stage.cockpit.ammunition = {{.shots = 0}};
  EXPECT_FALSE(pilot.update(stage.frame(), true));
  stage.cockpit.ammunition[0].shots = 1;
  EXPECT_EQ(pilot.update(stage.frame(), true).value().target, enemy);
}

TEST(Pilot, SeveralLocksTakeThePickedShipAndThenTheNearestInSight) {
  Stage stage;
  stage.room.weapons[0].locks = 2;
  stage.set_level({.spheres = {{{0, 0, 10}, 1}}});
  stage.add_ship({0, 0, 15});
  const ShipId nearest = stage.add_ship({2, 0, 8});
  stage.add_ship({4, 0, 8});
  const ShipId picked = stage.add_ship({-6, 0, 8});
  Pilot pilot;
  pilot.lock_on(picked);
  pilot.update(stage.frame(), false);
  EXPECT_EQ(std::vector(pilot.locking().begin(), pilot.locking().end()),
            std::vector({picked, nearest}));
}

TEST(Pilot, AnInterceptorLeadsTheNearestMissileThatChasesThePlayer) {
  Stage stage;
  stage.room.weapons[0].intercepts = true;
  stage.room.weapons[0].speed = 5;
  const ShipId enemy = stage.add_ship({0, 0, 30});
  const glm::quat rightward = glm::angleAxis(glm::half_pi<float>(), glm::vec3(0, 1, 0));
  stage.world.missiles = {{MissileId{1}, enemy, Stage::kPlayer, {{0, 0, 12}}},
                          {MissileId{2}, enemy, Stage::kPlayer, {{0, 0, 8}, rightward}, 3},
                          {MissileId{3}, enemy, ShipId::none, {{0, 0, 4}}}};
  const FireCommand shot = Pilot().update(stage.frame(), true).value();
  EXPECT_EQ(Pilot().defend(stage.frame()).value().aim, shot.aim);
  EXPECT_EQ(shot.target_missile, MissileId{2});
  EXPECT_LT(glm::distance(shot.aim, glm::vec3(0.6F, 0, 0.8F)), 0.001F);

  stage.world.missiles.clear();
  EXPECT_FALSE(Pilot().defend(stage.frame()));
}

TEST(Pilot, AGunLeadsTheEnemyInItsSightsFromWhereTheServerHasIt) {
  Stage stage;
  stage.room.weapons[0].turn_rate = 0;
  stage.room.weapons[0].speed = 5;
  EXPECT_EQ(Pilot().update(stage.frame(), true).value().aim, glm::vec3(0, 0, 1));

  stage.add_ship({-1.5F, 0, 8});
  stage.world.ships[1].velocity = {3, 0, 0};
  Frame frame = stage.frame();
  frame.lag_seconds = 0.5F;
  const FireCommand shot = Pilot().update(frame, true).value();
  EXPECT_EQ(shot.target, ShipId::none);
  EXPECT_LT(glm::distance(shot.aim, glm::vec3(0.6F, 0, 0.8F)), 0.001F);
}

TEST(Pilot, AFlareLeavesAsternWithoutChangingTheWeapon) {
  Stage stage;
  Pilot pilot;
  EXPECT_FALSE(pilot.defend(stage.frame()));
  stage.room.weapons.push_back({.decoy_range = 10});
  const FireCommand flare = pilot.defend(stage.frame()).value();
  EXPECT_EQ(flare.weapon, 1);
  EXPECT_EQ(flare.aim, glm::vec3(0, 0, -1));
  EXPECT_FALSE(pilot.defend(stage.frame()));
  EXPECT_EQ(pilot.update(stage.frame(), true).value().weapon, 0);
}

}  // namespace
}  // namespace homing::viewer
