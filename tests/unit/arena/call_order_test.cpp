// Game promises that calls apply in the order given. Shots make that hard, since the arena fires
// them at the end of a tick.

#include <gtest/gtest.h>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

const Pose kElsewhere{.position = {-20, 0, 0}};

class CallOrder : public testing::Test {
 protected:
  static GameSettings settings() {
    GameSettings settings;
    settings.room.teams = {"red", "blue"};
    settings.room.weapons = {{},
                             {.on_target_lost = OnTargetLost::detonate, .salvo = 2},
                             {.on_target_lost = OnTargetLost::retarget}};
    return settings;
  }

  ShipId add(glm::vec3 position, TeamIndex team) {
    const ShipId ship = game.add_ship("ship", {}, team);
    game.spawn(ship, {.position = position});
    stage.step();
    return ship;
  }

  void launch(WeaponIndex weapon = 0) { game.launch({shooter, weapon, kForward, target}); }

  /// Steps, and expects one missile that flies from `origin` at the target.
  void expect_launch_from(glm::vec3 origin) {
    ASSERT_EQ(stage.step().launches.size(), 1);
    const Missile missile = stage.missiles().back();
    EXPECT_EQ(missile.pose.position, origin);
    EXPECT_EQ(missile.owner, shooter);
    EXPECT_EQ(missile.target, stage.ship(target).slot);
  }

  Stage stage{settings()};
  Game& game = stage.game();
  const glm::vec3 start{1, 2, 3};
  ShipId shooter = add(start, 1);
  ShipId target = add({0, 0, 10}, 2);
};

TEST_F(CallOrder, AShipFiresAndIsThenDestroyed) {
  launch();
  game.destroy(shooter, ShipId::none);
  expect_launch_from(start);
}

TEST_F(CallOrder, AShipFiresAndIsThenRemoved) {
  launch();
  game.remove_ship(shooter);
  expect_launch_from(start);
}

TEST_F(CallOrder, AShipFiresAndIsThenTeleported) {
  launch();
  game.spawn(shooter, kElsewhere);
  expect_launch_from(start);
}

TEST_F(CallOrder, AShipFiresAndIsThenMoved) {
  launch();
  game.move(shooter, kElsewhere);
  expect_launch_from(start);
}

TEST_F(CallOrder, AShipFiresFromWhereItWasJustPut) {
  game.spawn(shooter, kElsewhere);
  launch();
  expect_launch_from(kElsewhere.position);

  game.move(shooter, {.position = start});
  launch();
  game.spawn(shooter, kElsewhere);
  expect_launch_from(start);
}

TEST_F(CallOrder, AShipThatComesAndGoesInOneTickStillFires) {
  shooter = game.add_ship("brief", {}, 1);
  game.spawn(shooter, kElsewhere);
  launch();
  game.remove_ship(shooter);
  expect_launch_from(kElsewhere.position);
}

TEST_F(CallOrder, ADeadShipDoesNotFireThoughItIsThenSpawned) {
  game.destroy(shooter, ShipId::none);
  launch();
  game.spawn(shooter, kElsewhere);
  EXPECT_TRUE(stage.step().launches.empty());
}

TEST_F(CallOrder, AShotDoesNotChaseALifeThatBeganAfterIt) {
  launch();
  game.spawn(target, kElsewhere);
  launch();
  game.destroy(target, ShipId::none);
  launch();
  game.spawn(target, kElsewhere);
  launch();

  std::vector<Slot> targets;
  for (const Launch& launch : stage.step().launches) {
    targets.push_back(launch.target);
  }
  EXPECT_EQ(targets, (std::vector{Slot::none, Slot::none, Slot::none, stage.ship(target).slot}));
}

TEST_F(CallOrder, AShotWhoseTargetThenGoesHasLostIt) {
  const ShipId other = add({0, 0, 25}, 2);
  launch(1);
  launch(2);
  game.spawn(target, kElsewhere);
  stage.run(2);

  const std::vector<Event> detonated = stage.all(EventType::detonated);
  ASSERT_EQ(detonated.size(), 2);
  EXPECT_EQ(detonated[1].position, start);
  EXPECT_EQ(stage.missiles().at(0).target, stage.ship(other).slot);
}

TEST_F(CallOrder, AShotAtAShipThatWasAlreadyDeadHasNothingToLose) {
  game.destroy(target, ShipId::none);
  launch(1);
  stage.run(2);
  EXPECT_EQ(stage.missiles().size(), 2);
}

TEST_F(CallOrder, AShotTakesTheTeamThatItsShipHadThen) {
  launch();
  game.set_team(shooter, 2);
  launch();
  game.set_team(shooter, 0);
  stage.step();
  EXPECT_EQ(stage.missiles().at(0).team, 1);
  EXPECT_EQ(stage.missiles().at(1).team, 2);
}

TEST_F(CallOrder, AShipIsDestroyedWhereItWasJustMoved) {
  game.move(target, kElsewhere);
  game.destroy(target, shooter);
  EXPECT_EQ(stage.step().ship_events.at(0).position, kElsewhere.position);
}

TEST_F(CallOrder, ResettingTheWeaponsEndsEarlierShotsAndSparesLaterOnes) {
  launch();
  stage.step();
  launch(1);
  game.reset_weapons();
  game.visit_missiles({}, INFINITY, [](const MissileStatus&) { ADD_FAILURE(); });
  launch(2);
  stage.step();

  ASSERT_EQ(stage.missiles().size(), 1);
  EXPECT_EQ(stage.missiles()[0].weapon, 2);
  ASSERT_EQ(stage.rules->launches.size(), 3);
  EXPECT_EQ(stage.rules->launches[1].missiles, 0);
}

TEST_F(CallOrder, APlayersShotStandsIfALaterShotsHookDestroysThePlayer) {
  const ShipId first = stage.place({9, 0, 0});
  const ShipId second = stage.place({-9, 0, 0});
  stage.rules->veto = [&](const FireOrder& order) {
    if (order.ship == second) {
      game.destroy(first, second);
      game.destroy(second, second);
    }
    return false;
  };
  stage.match.fire({first, ShotId{1}, 0, kForward});
  stage.match.fire({second, ShotId{1}, 0, kForward});

  const TickReport& report = stage.step();
  EXPECT_EQ(report.shot_results.at(0).refusal, Refusal::none);
  EXPECT_EQ(report.shot_results.at(1).refusal, Refusal::not_alive);
  ASSERT_EQ(stage.rules->launches.size(), 2);
  EXPECT_EQ(stage.rules->launches[1].missiles, 0);

  stage.rules->veto = {};
  game.spawn(second, {});
  EXPECT_EQ(stage.ask(second, ShipId::none), Refusal::none) << "a refused shot costs no cooldown";
}

}  // namespace
}  // namespace homing
