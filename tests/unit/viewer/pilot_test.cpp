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
  pilot.choose_weapon(stage.room, 1);
  pilot.choose_weapon(stage.room, 2);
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
  EXPECT_EQ(pilot.lock_fault(stage.frame()), Refusal::out_of_range);
  stage.world.ships[1].pose.position = {10, 0, 1};
  EXPECT_EQ(pilot.lock_fault(stage.frame()), Refusal::out_of_angle);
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

}  // namespace
}  // namespace homing::viewer
