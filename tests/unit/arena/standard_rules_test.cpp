#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "motion/trig.hpp"
#include "unit/arena/stage.hpp"

namespace homing {
namespace {

GameSettings one_hit_kills() {
  GameSettings settings;
  settings.room.weapons[0].damage = 100;
  return settings;
}

GameSettings two_teams() {
  GameSettings settings = one_hit_kills();
  settings.room.teams = {"red", "blue"};
  return settings;
}

void shoot(Stage& stage, ShipId shooter, ShipId target, int missiles = 1) {
  const glm::vec3 aim = stage.ship(target).pose.position - stage.ship(shooter).pose.position;
  for (int shot = 0; shot < missiles; ++shot) {
    stage.game().launch({shooter, 0, aim, target});
  }
  stage.run_out();
}

TEST(StandardRules, HitsInOneTickAddUpAndKillOnce) {
  Stage stage;
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId victim = stage.place({0, 0, 5});
  shoot(stage, shooter, victim, 3);
  EXPECT_EQ(stage.ship(victim).entry.health, 25);

  shoot(stage, shooter, victim, 3);
  EXPECT_FALSE(stage.ship(victim).entry.alive);
  EXPECT_EQ(stage.ship(shooter).entry.score, 1);
  ASSERT_EQ(stage.all(EventType::destroyed).size(), 1);
  EXPECT_EQ(stage.all(EventType::destroyed)[0].by, shooter);
}

TEST(StandardRules, ADestroyedShipRespawnsOnTimeWithFullHealth) {
  Stage stage(one_hit_kills());
  const ShipId victim = stage.place({0, 0, 5});
  const std::uint32_t life = stage.ship(victim).life;
  shoot(stage, stage.place({0, 0, 0}), victim);
  stage.run(200);

  EXPECT_EQ(stage.all(EventType::spawned).back().tick - stage.all(EventType::destroyed)[0].tick,
            180);
  EXPECT_EQ(stage.ship(victim).entry.health, 100);
  EXPECT_EQ(stage.ship(victim).life, life + 1);
}

TEST(StandardRules, AMissileStillKillsAfterItsOwnerHasLeft) {
  Stage stage(one_hit_kills());
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId victim = stage.place({0, 0, 5});
  stage.ask(shooter, victim);
  stage.match.leave(shooter);
  stage.run_out();
  EXPECT_FALSE(stage.ship(victim).entry.alive);
}

TEST(StandardRules, PlayersJoinTheTeamWithFewestPlayersUnlessTheyHaveOne) {
  GameSettings settings = two_teams();
  settings.drones = {{.count = 5, .team = "blue"}};
  Stage stage(settings);

  std::vector<int> teams;
  for (const TeamIndex wish : {1, 1, 0, 0, 0, 200}) {
    teams.push_back(stage.game().find(stage.match.join("player", wish))->team);
  }
  EXPECT_EQ(teams, (std::vector{1, 1, 2, 2, 1, 2}));
}

TEST(StandardRules, TeammatesAreHurtOnlyWithFriendlyFireAndThenCostAPoint) {
  for (const bool friendly_fire : {false, true}) {
    GameSettings settings = two_teams();
    settings.friendly_fire = friendly_fire;
    Stage stage(settings);
    const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
    const ShipId mate = stage.place({0, 0, 5}, kForward, 1);
    shoot(stage, shooter, mate);

    EXPECT_EQ(stage.all(EventType::hit).size(), 1);
    EXPECT_EQ(stage.ship(mate).entry.alive, !friendly_fire);
    EXPECT_EQ(stage.ship(shooter).entry.score, friendly_fire ? -1 : 0);
  }
}

TEST(StandardRules, AMissileAndItsBlastSpareTheTeamThatItWasFiredFor) {
  for (const bool leaves : {false, true}) {
    GameSettings settings = two_teams();
    settings.room.weapons[0].blast_radius = 3;
    Stage stage(settings);
    const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
    const ShipId struck = stage.place({0, 0, 9}, kForward, 1);
    const ShipId mate = stage.place({2, 0, 9}, kForward, 1);
    const ShipId enemy = stage.place({-2, 0, 9}, kForward, 2);
    stage.ask(shooter, struck);
    leaves ? stage.match.leave(shooter) : stage.game().set_team(shooter, 2);
    stage.run_out();

    EXPECT_EQ(stage.rules->impacts.size(), 3);
    EXPECT_TRUE(stage.ship(struck).entry.alive && stage.ship(mate).entry.alive);
    EXPECT_FALSE(stage.ship(enemy).entry.alive);
  }
}

TEST(StandardRules, AKillScoresByTheTeamThatTheMissileWasFiredFor) {
  for (const TeamIndex victims_team : {1, 2}) {
    GameSettings settings = two_teams();
    settings.friendly_fire = true;
    settings.room.score_limit = 1;
    Stage stage(settings);
    const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
    stage.ask(shooter, stage.place({0, 0, 9}, kForward, victims_team));
    stage.game().set_team(shooter, 2);
    stage.run_out();

    EXPECT_EQ(stage.ship(shooter).entry.score, victims_team == 1 ? -1 : 1);
    EXPECT_TRUE(stage.all(EventType::won).empty());
  }
}

TEST(StandardRules, AMissileRetargetsAnEnemyOfTheTeamThatItWasFiredFor) {
  for (const bool leaves : {false, true}) {
    GameSettings settings = two_teams();
    settings.room.weapons[0].on_target_lost = OnTargetLost::retarget;
    Stage stage(settings);
    const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
    const ShipId first = stage.place({0, 0, 9}, kForward, 2);
    const ShipId enemy = stage.place({0, 0, 20}, kForward, 2);
    stage.place({5, 0, 0}, kForward, 1);
    stage.ask(shooter, first);
    leaves ? stage.match.leave(shooter) : stage.game().set_team(shooter, 2);
    stage.match.leave(first);
    const Slot chosen = stage.step().retargets.at(0).target;
    EXPECT_EQ(chosen, stage.ship(enemy).slot);
  }
}

TEST(StandardRules, AnImpactMadeWithoutATeamHasItsOwners) {
  Stage stage(two_teams());
  const ShipId mate = stage.place({0, 0, 9}, kForward, 1);
  stage.rules->on_hit(stage.game(), {.by = stage.place({0, 0, 0}, kForward, 1), .ship = mate});
  EXPECT_TRUE(stage.game().find(mate)->alive);
}

TEST(StandardRules, ANewRoundHasNoMissileBlastOrCooldownOfTheLast) {
  for (const float pause : {0.0F, 1.0F}) {
    GameSettings settings = one_hit_kills();
    settings.room.score_limit = 1;
    settings.respawn_seconds = pause;
    settings.room.weapons.push_back({.speed = 1,
                                     .lifetime = 60,
                                     .damage = 100,
                                     .cooldown = 100,
                                     .on_target_lost = OnTargetLost::detonate,
                                     .blast_radius = 200});
    Stage stage(settings);
    const ShipId shooter = stage.place({0, 0, 0});
    const ShipId victim = stage.place({0, 0, 5});
    ASSERT_EQ(stage.ask(shooter, stage.place({9, 0, 20}), 1), Refusal::none);
    shoot(stage, shooter, victim);

    EXPECT_EQ(stage.all(EventType::won).size(), 1);
    EXPECT_EQ(stage.rules->impacts.size(), 1);
    EXPECT_EQ(stage.all(EventType::detonated).at(0).tick, stage.ship(shooter).born);
    EXPECT_EQ(stage.ask(shooter, ShipId::none, 1), Refusal::none);
  }
}

TEST(StandardRules, ARoundThatBeginsInAHookIsSparedTheRestOfThatTicksHits) {
  struct SuddenDeath : StandardRules {
    void on_join(Game& game, const ShipStatus& ship) override { game.spawn(ship.id, {}); }
    void on_hit(Game& game, const Impact& /*impact*/) override {
      ++hits;
      on_new_round(game);
    }
    int hits = 0;
  };
  auto* rules = new SuddenDeath;
  Match match({}, std::unique_ptr<Rules>(rules));
  match.fire({match.join("one", 0), ShotId{1}, 0, kForward});
  match.fire({match.join("other", 0), ShotId{1}, 0, kForward});
  match.step();
  EXPECT_EQ(match.step().missile_ends.size(), 2);
  EXPECT_EQ(rules->hits, 1);
}

TEST(StandardRules, ATeamWinsOnItsTotalAndANewRoundFollowsATruce) {
  GameSettings settings = two_teams();
  settings.room.score_limit = 2;
  Stage stage(settings);
  const ShipId first = stage.place({0, 0, 0}, kForward, 1);
  const ShipId second = stage.place({9, 0, 0}, kForward, 1);
  const ShipId survivor = stage.place({0, 2, 0}, kForward, 2);
  stage.game().set_health(survivor, 30);

  shoot(stage, first, stage.place({0, 0, 2}, kForward, 2));
  EXPECT_TRUE(stage.all(EventType::won).empty());
  shoot(stage, second, stage.place({9, 0, 2}, kForward, 2));
  ASSERT_EQ(stage.all(EventType::won).size(), 1);
  EXPECT_EQ(stage.all(EventType::won)[0].ship, second);

  shoot(stage, first, survivor);
  EXPECT_EQ(stage.ship(survivor).entry.health, 30);
  EXPECT_EQ(stage.ship(first).entry.score, 1);

  stage.run(180);
  for (const Ship& ship : stage.arena().ships()) {
    EXPECT_EQ(ship.entry.score, 0);
    EXPECT_EQ(ship.entry.health, 100);
    EXPECT_EQ(ship.born, stage.all(EventType::won)[0].tick + 180);
  }
}

TEST(StandardRules, PlayersTakeFreeSpawnPointsOfTheirTeam) {
  GameSettings settings = two_teams();
  settings.spawn_points = {
      {.position = {10, 0, 0}, .team = "red"},
      {.position = {20, 0, 0}, .team = "red"},
      {.position = {-10, 0, 0}, .heading = glm::vec3(0, 3, 0), .team = "blue"}};
  Stage stage(settings);
  const Pose one = stage.game().find(stage.match.join("one", 1))->pose;
  const Pose other = stage.game().find(stage.match.join("other", 1))->pose;
  const Pose blue = stage.game().find(stage.match.join("blue", 2))->pose;

  EXPECT_EQ(one.position.x + other.position.x, 30);
  EXPECT_NEAR(nose_of(one.rotation).x, -1, 1e-5);
  EXPECT_EQ(blue.position.x, -10);
  EXPECT_NEAR(nose_of(blue.rotation).y, 1, 1e-5);
}

TEST(StandardRules, WithoutSpawnPointsPlayersStartClearOfObstaclesAndEachOther) {
  GameSettings settings;
  settings.room.level = {.size = 30, .spheres = {{{0, 0, 0}, 12}}};
  Stage stage(settings);
  for (int player = 0; player < 64; ++player) {
    stage.match.join("player", 0);
  }

  for (const ShipStatus& ship : stage.game().ships()) {
    EXPECT_GT(glm::length(ship.pose.position), 12.5);
    for (const ShipStatus& other : stage.game().ships()) {
      EXPECT_TRUE(&ship == &other || glm::distance(ship.pose.position, other.pose.position) > 1);
    }
  }
}

}  // namespace
}  // namespace homing
