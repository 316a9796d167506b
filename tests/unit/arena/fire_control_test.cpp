#include <gtest/gtest.h>

#include <limits>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

GameSettings without_cooldown() {
  GameSettings settings;
  settings.room.level.size = 200;
  settings.room.weapons[0].cooldown = 0;
  return settings;
}

TEST(FireControl, RefusesAnAimThatIsNotADirection) {
  using Float = std::numeric_limits<float>;
  Stage stage;
  const ShipId ship = stage.place({0, 0, 0});

  for (const float bad : {Float::quiet_NaN(), Float::infinity(), -Float::infinity(), 1e38F, -1e38F,
                          0.0F, Float::denorm_min()}) {
    for (int axis = 0; axis < 3; ++axis) {
      FireRequest request{.ship = ship};
      request.aim[axis] = bad;
      EXPECT_EQ(stage.ask(request), Refusal::bad_aim) << bad;
    }
  }
  EXPECT_TRUE(stage.missiles().empty());
  EXPECT_EQ(stage.ask({.ship = ship, .aim = {0, 1e6F, 0}}), Refusal::none);
}

TEST(FireControl, RefusesUnknownWeaponsTargetsAndShooters) {
  Stage stage;
  const ShipId ship = stage.place({0, 0, 0});
  EXPECT_EQ(stage.ask(ship, ShipId::none, 1), Refusal::unknown_weapon);
  EXPECT_EQ(stage.ask(ship, ShipId{99}), Refusal::unknown_target);
  EXPECT_EQ(stage.ask(ship, ship), Refusal::unknown_target);
  EXPECT_EQ(stage.ask(ShipId{99}, ship), Refusal::not_alive);
  EXPECT_EQ(stage.ask(ShipId::none, ship), Refusal::not_alive);
}

TEST(FireControl, RefusesShotsByOrAtAShipThatDiesInTheSameStep) {
  Stage stage;
  const ShipId one = stage.place({0, 0, 0});
  const ShipId other = stage.place({0, 0, 10});
  stage.game().destroy(other, ShipId::none);
  EXPECT_EQ(stage.ask(one, other), Refusal::unknown_target);

  stage.game().destroy(one, ShipId::none);
  EXPECT_EQ(stage.ask(one, ShipId::none), Refusal::not_alive);
}

TEST(FireControl, AnswersAShotWhoseShooterLeavesBeforeTheStep) {
  Stage stage;
  const ShipId ship = stage.place({0, 0, 0});
  stage.match.fire({ship, ShotId{4}, 0, kForward});
  stage.match.leave(ship);
  EXPECT_EQ(stage.step().shot_results.at(0).refusal, Refusal::not_alive);
}

TEST(FireControl, CooldownLastsWholeTicks) {
  for (const auto& [seconds, ticks] : {std::pair(0.05F, 3), {0.1F, 6}, {0.11F, 7}, {0.001F, 1}}) {
    GameSettings settings;
    settings.room.weapons[0].cooldown = seconds;
    Stage stage(settings);
    const ShipId ship = stage.place({0, 0, 0});

    for (int tick = 0; tick <= 2 * ticks; ++tick) {
      EXPECT_EQ(stage.ask(ship, ShipId::none),
                tick % ticks == 0 ? Refusal::none : Refusal::cooldown);
    }
  }
}

TEST(FireControl, EachWeaponHasItsOwnCooldownAndResultsKeepTheirOrder) {
  GameSettings settings;
  settings.room.weapons = {{}, {.salvo = 3, .spread = 10}};
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, 0});
  stage.match.fire({ship, ShotId{1}, 0, kForward});
  stage.match.fire({ship, ShotId{2}, 0, kForward});
  stage.match.fire({ship, ShotId{3}, 1, kForward});

  const TickReport& report = stage.step();
  ASSERT_EQ(report.shot_results.size(), 3);
  EXPECT_EQ(report.shot_results[0].first_missile, MissileId{1});
  EXPECT_EQ(report.shot_results[1].shot, ShotId{2});
  EXPECT_EQ(report.shot_results[1].refusal, Refusal::cooldown);
  EXPECT_EQ(report.shot_results[2].first_missile, MissileId{2});
  EXPECT_EQ(report.shot_results[2].missiles, 3);
  ASSERT_EQ(report.launches.size(), 4);
  EXPECT_NE(report.launches[2].aim, report.launches[3].aim);
}

TEST(FireControl, ALockNeedsRangeAngleAndAClearLine) {
  GameSettings settings = without_cooldown();
  settings.room.level.spheres = {{{0, 5, 10}, 1}};
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, 0});

  EXPECT_EQ(stage.ask(ship, stage.place({0, 0, 39.9F})), Refusal::none);
  EXPECT_EQ(stage.ask(ship, stage.place({0, 0, 40.1F})), Refusal::out_of_range);
  EXPECT_EQ(stage.ask(ship, stage.place({17.2F, 0, 10})), Refusal::none);
  EXPECT_EQ(stage.ask(ship, stage.place({17.4F, 0, 10})), Refusal::out_of_angle);
  EXPECT_EQ(stage.ask(ship, stage.place({0, 10, 20})), Refusal::obstructed);
}

TEST(FireControl, TheAngleIsFromTheNoseAndAtItsWidestReachesDeadAstern) {
  GameSettings settings = without_cooldown();
  settings.room.weapons.push_back({.lock_angle = 180});
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, 0}, -kForward);
  const ShipId behind = stage.place({0, 0, 10});

  EXPECT_EQ(stage.ask(ship, behind, 0), Refusal::out_of_angle);
  EXPECT_EQ(stage.ask(ship, behind, 1), Refusal::none);
}

/// A target that was last in range `ticks_ago`, locked as of `seen_ago`.
Refusal lock_on_fleeing_target(int ticks_ago, std::int64_t seen_ago) {
  Stage stage(without_cooldown());
  const ShipId ship = stage.place({0, 0, 0});
  const ShipId target = stage.place({0, 0, 39.99F});
  stage.run(30);
  stage.match.steer(target, kFullThrottle);
  stage.run(ticks_ago);
  return stage.ask({ship, ShotId{1}, 0, kForward, target, stage.arena().tick() - seen_ago});
}

TEST(FireControl, ALockIsJudgedWhereTheShooterSawTheTarget) {
  EXPECT_EQ(lock_on_fleeing_target(10, 10), Refusal::none);
  EXPECT_EQ(lock_on_fleeing_target(10, 9), Refusal::out_of_range);
}

TEST(FireControl, RewindingStopsAtTheLimitAndAtThePresent) {
  EXPECT_EQ(lock_on_fleeing_target(15, 15), Refusal::none);
  EXPECT_EQ(lock_on_fleeing_target(16, 16), Refusal::out_of_range);
  EXPECT_EQ(lock_on_fleeing_target(15, std::numeric_limits<std::int64_t>::max()), Refusal::none);
  EXPECT_EQ(lock_on_fleeing_target(1, -1000001), Refusal::out_of_range);
}

TEST(FireControl, RewindingNeverReachesAnEarlierLife) {
  Stage stage(without_cooldown());
  const ShipId ship = stage.place({0, 0, 0});
  const ShipId target = stage.place({0, 0, 10});
  stage.run(20);
  const FireRequest request{ship, ShotId{1}, 0, kForward, target, stage.arena().tick() - 2};

  stage.game().spawn(target, {.position = {0, 0, 90}});
  EXPECT_EQ(stage.ask(request), Refusal::unknown_target);
  EXPECT_EQ(stage.ask(request), Refusal::out_of_range);
}

TEST(FireControl, ASalvoGoesWholeOrNotAtAllAndCostsNoCooldownIfRefused) {
  GameSettings settings;
  settings.missiles_per_room = 4;
  settings.room.weapons = {{.cooldown = 0, .salvo = 3}, {.cooldown = 100, .salvo = 2}, {}};
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, 0});

  EXPECT_EQ(stage.ask(ship, ShipId::none, 0), Refusal::none);
  EXPECT_EQ(stage.ask(ship, ShipId::none, 1), Refusal::too_many_missiles);
  EXPECT_EQ(stage.missiles().size(), 3);
  EXPECT_EQ(stage.ask(ship, ShipId::none, 2), Refusal::none);

  stage.run_out();
  EXPECT_EQ(stage.ask(ship, ShipId::none, 1), Refusal::none);
}

TEST(FireControl, PlayersGetTheLastSpaceBeforeTheRulesDo) {
  GameSettings settings;
  settings.missiles_per_room = 1;
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, 0});
  stage.game().launch({stage.place({9, 0, 0}), 0, kForward});

  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::none);
  EXPECT_EQ(stage.missiles().size(), 1);
}

TEST(FireControl, TheRulesCanForbidAShotWhichThenCostsNoCooldown) {
  Stage stage;
  const ShipId ship = stage.place({0, 0, 0});
  stage.rules->veto = [](const FireOrder& order) { return order.target == ShipId::none; };

  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::forbidden);
  EXPECT_EQ(stage.ask(ship, stage.place({0, 0, 10})), Refusal::none);
}

}  // namespace
}  // namespace homing
