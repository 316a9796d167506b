#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

TEST(Rules, WithoutHooksPlayersJoinDeadAndStillLeave) {
  GameSettings settings;
  settings.drones = {{}};
  Match match(settings, std::make_unique<Rules>());
  const ShipId ship = match.join("idle", 0);
  match.step();
  ASSERT_EQ(match.arena().ships().size(), 1);
  EXPECT_FALSE(match.arena().find(ship)->entry.alive);

  match.leave(ship);
  match.step();
  EXPECT_TRUE(match.arena().ships().empty());
}

TEST(Rules, HooksAreCalledInOrder) {
  struct Logging : Rules {
    explicit Logging(std::string& into) : log(into) {}
    void on_start(Game& /*game*/) override { log += "start "; }
    void on_join(Game& game, const ShipStatus& ship) override {
      log += "join:" + ship.name + " ";
      game.spawn(ship.id, {});
    }
    void on_leave(Game& /*game*/, const ShipStatus& ship) override { log += "leave:" + ship.name; }
    bool on_fire(Game& /*game*/, const FireOrder& /*order*/) override {
      log += "fire ";
      return true;
    }
    void on_hit(Game& /*game*/, const Impact& /*impact*/) override { log += "hit "; }
    void on_launch(Game& /*game*/, const LaunchResult& /*result*/) override { log += "launch "; }
    void on_tick(Game& /*game*/) override { log += "tick "; }
    std::string& log;
  };

  std::string log;
  Match match({}, std::make_unique<Logging>(log));
  const ShipId shooter = match.join("a", 0);
  match.join("b", 0);
  match.fire({shooter, ShotId{1}, 0, kForward});
  match.step();
  match.step();
  match.leave(shooter);
  match.leave(shooter);
  EXPECT_EQ(log, "start join:a join:b fire launch tick hit tick leave:a");
}

TEST(Rules, SeeTheirOwnChangesAtOnceAndTheArenaInTheNextStep) {
  Stage stage;
  const ShipId id = stage.place({0, 0, 0});
  stage.game().set_health(id, 40);
  stage.game().set_score(id, 7);
  EXPECT_EQ(stage.game().find(id)->health, 40);
  EXPECT_EQ(stage.ship(id).entry.health, 100);

  EXPECT_EQ(stage.step().roster_changes, std::vector{id});
  EXPECT_EQ(stage.ship(id).entry.health, 40);
  EXPECT_EQ(stage.ship(id).entry.score, 7);
}

TEST(Rules, MayAddAndRemoveShipsWhileLoopingOverThem) {
  Stage stage;
  Game& game = stage.game();
  stage.rules->each_tick = [&game] {
    if (game.ships().empty()) {
      game.add_ship("first", {}, 0);
    }
    for (const ShipStatus& parent : game.ships()) {
      game.remove_ship(parent.id);
      EXPECT_EQ(game.find(parent.id), nullptr);
      for (int child = 0; child < 2; ++child) {
        const ShipId id = game.add_ship(parent.name, parent.spec, 0);
        game.spawn(id, {});
        game.steer(id, {.throttle = 1});
      }
      game.remove_ship(game.add_ship("stillborn", {}, 0));
    }
  };
  stage.run(7);

  ASSERT_EQ(stage.arena().ships().size(), 32);
  for (const Ship& ship : stage.arena().ships()) {
    EXPECT_EQ(ship.entry.name, "first");
    EXPECT_EQ(ship.stick, kFullThrottle);
    EXPECT_EQ(stage.arena().in_slot(ship.slot), &ship);
  }
}

TEST(Rules, MovingKeepsTheTrackAndMissilesFollow) {
  Stage stage;
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId target = stage.place({0, 0, 10});
  const std::uint32_t life = stage.ship(target).life;
  stage.game().launch({shooter, 0, kForward, target});

  for (int tick = 1; tick <= 200; ++tick) {
    stage.game().move(target, {.position = {static_cast<float>(tick) / 32, 0, 10}});
    stage.step();
  }
  EXPECT_EQ(stage.ship(target).life, life);
  EXPECT_EQ(stage.game().find(target)->velocity, glm::vec3(60.0F / 32, 0, 0));
  EXPECT_EQ(stage.all(EventType::hit).size(), 1);
}

TEST(Rules, TeleportingEndsTheTrackAndKeepsTheHealth) {
  Stage stage;
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId target = stage.place({0, 0, 10});
  const Ship before = stage.ship(target);
  stage.game().set_health(target, 10);
  stage.game().launch({shooter, 0, kForward, target});
  stage.step();

  stage.game().spawn(target, {.position = {1000, 0, 0}});
  EXPECT_EQ(stage.step().ended_tracks, std::vector{before.slot});
  EXPECT_EQ(stage.ship(target).life, before.life + 1);
  EXPECT_EQ(stage.ship(target).entry.health, 10);
  EXPECT_EQ(stage.ship(target).pose.position.x, 30) << "kept inside the arena";
  EXPECT_EQ(stage.missiles().at(0).target, Slot::none);
}

TEST(Rules, ALaunchAtADeadShipHasNoTargetAndOneFromADeadShipIsDropped) {
  Stage stage;
  const ShipId living = stage.place({0, 0, 0});
  const ShipId dying = stage.place({0, 0, 10});
  stage.game().destroy(dying, living);
  stage.game().launch({living, 0, kForward, dying});
  stage.game().launch({dying, 0, kForward, living});

  const TickReport& report = stage.step();
  ASSERT_EQ(report.launches.size(), 1);
  EXPECT_EQ(report.launches[0].target, Slot::none);
  EXPECT_TRUE(report.shot_results.empty());
}

TEST(Rules, LearnWhatEachAllowedShotLaunched) {
  GameSettings settings;
  settings.missiles_per_room = 4;
  settings.room.weapons = {{.salvo = 3}, {.salvo = 2}, {}};
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, 0});
  stage.game().launch({ship, 2, kForward});
  stage.game().launch({ship, 2, kForward});
  for (const WeaponIndex weapon : {0, 0, 1}) {
    stage.match.fire({ship, ShotId{1}, weapon, kForward});
  }
  stage.step();

  std::vector<std::tuple<int, std::uint64_t, int>> results;
  results.reserve(stage.rules->launches.size());
  for (const auto& [order, first_missile, missiles] : stage.rules->launches) {
    results.emplace_back(order.weapon, static_cast<std::uint64_t>(first_missile), missiles);
  }
  EXPECT_EQ(results, (decltype(results){{2, 4, 1}, {2, 0, 0}, {0, 1, 3}, {1, 0, 0}}));
}

TEST(Rules, CanVisitTheMissilesNearAPlace) {
  GameSettings settings;
  settings.room.teams = {"red"};
  Stage stage(settings);
  const ShipId near = stage.place({0, 0, 0}, kForward, 1);
  const ShipId far = stage.place({0, 0, 20});
  stage.game().launch({near, 0, kForward, far});
  stage.game().launch({far, 0, kForward});
  stage.step();

  std::vector<MissileStatus> seen;
  const auto note = [&](const MissileStatus& missile) { seen.push_back(missile); };
  stage.game().visit_missiles({0, 0, 5}, 6, note);
  ASSERT_EQ(seen.size(), 1);
  EXPECT_EQ(std::tie(seen[0].owner, seen[0].target), std::tie(near, far));
  EXPECT_EQ(seen[0].team, 1);
  EXPECT_EQ(seen[0].velocity, glm::vec3(0, 0, 6));

  stage.game().visit_missiles({}, INFINITY, note);
  EXPECT_EQ(seen.size(), 3);
}

TEST(Rules, CallsThatMakeNoSenseDoNothing) {
  Stage stage;
  Game& game = stage.game();
  const ShipId player = stage.place({0, 0, 0});
  const Ship before = stage.ship(player);

  EXPECT_EQ(game.add_ship("negative", {.radius = -1}, 0), ShipId::none);
  EXPECT_EQ(game.add_ship(std::string(256, 'x'), {}, 0), ShipId::none);
  game.remove_ship(player);
  game.steer(player, {.throttle = 1});
  game.spawn(player, {.position = {NAN, 0, 0}});
  game.move(player, {.rotation = {INFINITY, 0, 0, 0}});
  game.set_health(player, NAN);
  game.set_team(player, 1);
  game.launch({player, 0, glm::vec3(0)});
  game.launch({player, 9, kForward});
  game.declare_win(ShipId{99});
  game.destroy(ShipId{99}, player);

  EXPECT_TRUE(stage.step().ship_events.empty());
  EXPECT_EQ(stage.ship(player), before);
  EXPECT_TRUE(stage.missiles().empty());
}

TEST(Rules, CannotTakeTheSpaceThatPlayersNeed) {
  Stage stage;
  int added = 0;
  while (stage.game().add_ship("many", {}, 0) != ShipId::none) {
    ++added;
  }
  EXPECT_EQ(added, 8192);
  EXPECT_NE(stage.match.join("player", 0), ShipId::none);
}

}  // namespace
}  // namespace homing
