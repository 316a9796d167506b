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

/// Its weapon locks in 30 ticks.
GameSettings with_timed_locks(int locks = 1) {
  GameSettings settings = without_cooldown();
  settings.room.weapons[0].lock_seconds = 0.5F;
  settings.room.weapons[0].locks = locks;
  settings.room.weapons[0].salvo = locks > 1 ? 5 : 1;
  return settings;
}

TEST(Locks, AShotIsRefusedUntilItsTargetHasBeenHeldLongEnough) {
  Stage stage(with_timed_locks());
  const ShipId ship = stage.place({0, 0, 0});
  const ShipId target = stage.place({0, 0, 30});
  stage.run(60);
  EXPECT_EQ(stage.ask(ship, target), Refusal::no_lock);
  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::none);

  stage.match.lock(ship, {0, {target}});
  stage.run(29);
  EXPECT_EQ(stage.match.fire_control().locks_on(target)[0].ticks, 29);
  EXPECT_EQ(stage.ask(ship, target), Refusal::no_lock);
  EXPECT_EQ(stage.ask(ship, target), Refusal::none);

  stage.match.lock(ship, {});
  EXPECT_EQ(stage.ask(ship, target), Refusal::none) << "it fired as it let go";
  EXPECT_EQ(stage.ask(ship, target), Refusal::no_lock);
  EXPECT_TRUE(stage.match.fire_control().locks_on(target).empty());
}

TEST(Locks, ALockStartsAgainWhenItsTargetIsHiddenOrEitherShipRespawns) {
  GameSettings settings = with_timed_locks();
  settings.room.level.spheres = {{{10, 0, 15}, 3}};
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, 0});
  const ShipId target = stage.place({0, 0, 30});
  stage.match.lock(ship, {0, {target}});

  const std::function<void()> breaks[] = {
      [&] {
        stage.game().move(target, {.position = {20, 0, 30}});
        stage.step();
        stage.game().move(target, {.position = {0, 0, 30}});
      },
      [&] { stage.game().spawn(target, {.position = {0, 0, 30}}); },
      [&] { stage.game().spawn(ship, {}); }};
  for (const auto& interrupt : breaks) {
    stage.run(40);
    EXPECT_EQ(stage.ask(ship, target), Refusal::none);
    interrupt();
    stage.run(20);
    EXPECT_EQ(stage.ask(ship, target), Refusal::no_lock);
  }
}

TEST(Locks, ALockIsTimedWhereTheShooterSeesItsTarget) {
  const auto ticks_held = [](std::int64_t ticks_behind) {
    Stage stage(with_timed_locks());
    const ShipId ship = stage.place({0, 0, 0});
    const ShipId target = stage.place({0, 0, 39.99F});
    stage.run(30);
    stage.match.lock(ship, {0, {target}, ticks_behind});
    stage.match.steer(target, kFullThrottle);
    std::int64_t held = 0;
    for (stage.step(); !stage.match.fire_control().locks_of(ship).empty(); stage.step()) {
      ++held;
    }
    return held;
  };
  EXPECT_EQ(ticks_held(0), 0);
  EXPECT_EQ(ticks_held(10), 10);
  EXPECT_EQ(ticks_held(60000), 15) << "max_rewind_seconds";
}

TEST(Locks, ASalvoIsSharedAmongTheCompleteLocksUpToTheWeaponsLimit) {
  Stage stage(with_timed_locks(3));
  const ShipId ship = stage.place({0, 0, 0});
  const std::vector targets{stage.place({-5, 0, 30}), stage.place({0, 0, 30}),
                            stage.place({5, 0, 30}), stage.place({9, 0, 30})};
  const auto fire_at = [&](ShipId target) {
    stage.match.fire({ship, ShotId{1}, 0, kForward, target, stage.arena().tick()});
    std::vector<ShipId> chased;
    for (const Launch& launch : stage.step().launches) {
      chased.push_back(stage.arena().event_of(launch).ship);
    }
    return chased;
  };

  stage.match.lock(ship, {0, {targets[0], targets[0], targets[1]}});
  stage.run(20);
  stage.match.lock(ship, {0, targets});
  stage.run(15);
  EXPECT_EQ(fire_at(targets[1]),
            (std::vector{targets[1], targets[0], targets[1], targets[0], targets[1]}));
  stage.run(15);
  EXPECT_EQ(fire_at(targets[0]),
            (std::vector{targets[0], targets[1], targets[2], targets[0], targets[1]}));
  EXPECT_EQ(stage.ask(ship, targets[3]), Refusal::no_lock);
}

GameSettings with_a_magazine(float reload_seconds) {
  GameSettings settings = without_cooldown();
  settings.room.weapons[0].magazine = 2;
  settings.room.weapons[0].reload_seconds = reload_seconds;
  return settings;
}

TEST(Magazines, AnEmptyOneIsFullAgainAfterItsReload) {
  Stage stage(with_a_magazine(0.5F));
  const ShipId ship = stage.place({0, 0, 0});
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(stage.game().ammunition(ship, 0), 2);
    EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::none);
    EXPECT_EQ(stage.ask(ship, ShipId{99}), Refusal::unknown_target);
    stage.run(100);
    EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::none);
    stage.run(28);
    EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::empty);
  }
}

TEST(Magazines, WithoutAReloadOnlyRulesOrANewLifeFillOne) {
  Stage stage(with_a_magazine(0));
  const ShipId ship = stage.place({0, 0, 0});
  stage.game().set_ammunition(ship, 0, -5);
  stage.run(600);
  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::empty);

  stage.game().set_ammunition(ship, 0, 1);
  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::none);
  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::empty);
  stage.game().spawn(ship, {});
  EXPECT_EQ(stage.game().ammunition(ship, 0), 2);
  EXPECT_EQ(stage.game().ammunition(ship, 1), std::nullopt);
}

TEST(Magazines, AShotThatLaunchesNothingCostsNothing) {
  GameSettings settings = with_a_magazine(0);
  settings.missiles_per_room = 1;
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, 0});
  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::none);
  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::too_many_missiles);
  stage.rules->veto = [](const FireOrder&) { return true; };
  EXPECT_EQ(stage.ask(ship, ShipId::none), Refusal::forbidden);
  EXPECT_EQ(stage.game().ammunition(ship, 0), 1);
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
