#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <set>

#include "motion/trig.hpp"
#include "unit/arena/stage.hpp"

namespace homing {
namespace {

GameSettings armed_with(std::vector<WeaponSpec> weapons) {
  GameSettings settings;
  settings.room.level.size = 4000;
  settings.room.teams = {"red", "blue"};
  settings.room.weapons = std::move(weapons);
  return settings;
}

glm::vec3 velocity_of(const Stage& stage, MissileId missile) {
  return stage.game().find_missile(missile).value().velocity;
}

// ---- Launch

TEST(Launch, MuzzlesAreTakenInTurnInTheShipsAxesAndARefusedShotTakesNone) {
  GameSettings settings = armed_with({{.lifetime = 0.1F,
                                       .cooldown = 0,
                                       .salvo = 2,
                                       .muzzles = {{-2, 0, 0}, {2, 0, 0}, {0, 1, 3}}}});
  settings.missiles_per_room = 2;
  Stage stage(settings);
  const ShipId ship = stage.place({10, 0, 0}, {1, 0, 0});

  std::vector<glm::vec3> starts;
  for (int shot = 0; shot < 2; ++shot) {
    ASSERT_EQ(stage.ask(ship, ShipId::none), Refusal::none);
    for (const Missile& missile : stage.missiles()) {
      starts.push_back(missile.pose.position);
    }
    ASSERT_EQ(stage.ask(ship, ShipId::none), Refusal::too_many_missiles);
    stage.run_out();
  }
  EXPECT_EQ(starts, (std::vector<glm::vec3>{{10, 0, 2}, {10, 0, -2}, {13, 1, 0}, {10, 0, 2}}));
}

TEST(Launch, AMissileFromAJetAddsTheJetsVelocityAndSlowsToItsOwnWithoutHittingIt) {
  GameSettings settings = armed_with({{.speed = 100,
                                       .lifetime = 8,
                                       .cooldown = 0,
                                       .acceleration = 60,
                                       .top_speed = 100,
                                       .inherit_velocity = 1}});
  settings.room.ship.speed = 150;
  Stage stage(settings);
  const ShipId jet = stage.place({0, 0, -1500});
  stage.match.steer(jet, kFullThrottle);
  stage.run(2);

  stage.game().launch({jet, 0, kForward});
  stage.game().launch({jet, 0, {1, 0, 0}});
  stage.step();
  EXPECT_LT(glm::distance(velocity_of(stage, MissileId{1}), {0, 0, 250}), 0.1);
  EXPECT_LT(glm::distance(velocity_of(stage, MissileId{2}), {100, 0, 150}), 0.1);

  stage.run(420);
  EXPECT_FLOAT_EQ(glm::length(velocity_of(stage, MissileId{1})), 100);
  EXPECT_GT(stage.ship(jet).pose.position.z, stage.missiles().at(0).pose.position.z);
  EXPECT_TRUE(stage.all(EventType::hit).empty());
}

TEST(Launch, AMissileFarFasterThanItsWeaponDoesNotPassThroughAShip) {
  GameSettings settings = armed_with({{.speed = 1, .inherit_velocity = 1}});
  settings.room.ship.speed = 900;
  Stage stage(settings);
  const ShipId jet = stage.place({0, 0, -1000});
  stage.place({0, 0, 7});
  stage.match.steer(jet, kFullThrottle);
  stage.run(2);
  stage.game().launch({jet, 0, kForward});
  stage.run_out();
  EXPECT_EQ(stage.all(EventType::hit).size(), 1);
}

TEST(Launch, AnUnarmedMissilePassesThroughShips) {
  Stage stage(armed_with({{.speed = 10, .arming_seconds = 1}}));
  const ShipId shooter = stage.place({0, 0, 0});
  stage.place({0, 0, 9});
  const ShipId far = stage.place({0, 0, 11});
  stage.game().launch({shooter, 0, kForward});
  stage.run_out();
  EXPECT_EQ(stage.all(EventType::hit).at(0).ship, far);
}

TEST(Launch, AMissileAndItsBlastPassTeammatesBy) {
  Stage stage(armed_with({{.blast_radius = 5, .passes_teammates = true}}));
  const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
  stage.place({0, 0, 9}, kForward, 1);
  const ShipId enemy = stage.place({0, 0, 11}, kForward, 2);
  stage.game().launch({shooter, 0, kForward});
  stage.run_out();
  ASSERT_EQ(stage.rules->impacts.size(), 1);
  EXPECT_EQ(stage.rules->impacts[0].ship, enemy);
}

// ---- Seekers

TEST(Seeker, ALostTargetIsReplacedByOneInsideTheConeOrTheMissileDetonates) {
  Stage stage(armed_with({{.on_target_lost = OnTargetLost::retarget, .seeker_angle = 30},
                          {.on_target_lost = OnTargetLost::detonate, .seeker_angle = 30}}));
  const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
  const ShipId abeam = stage.place({5, 0, 0}, kForward, 2);
  const ShipId ahead = stage.place({3, 0, 20}, kForward, 2);
  stage.game().launch({shooter, 0, kForward, abeam});
  stage.game().launch({shooter, 1, kForward, abeam});
  stage.run_out();
  EXPECT_EQ(stage.all(EventType::hit).at(0).ship, ahead);
  EXPECT_EQ(stage.all(EventType::detonated).at(0).missile, MissileId{2});
}

// ---- Stages and clusters

TEST(Splits, ChildrenKeepTheOwnerTheTeamAndTheTargetAndFanOutFromTheParent) {
  Stage stage(armed_with({{.speed = 20, .blast_radius = 100, .next = {"bomblet", 4, 30, 0.5F}},
                          {.name = "bomblet", .speed = 10, .inherit_velocity = 1}}));
  const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
  const ShipId target = stage.place({0, 0, 80}, kForward, 2);
  stage.game().launch({shooter, 0, kForward, target});
  stage.game().set_team(shooter, 2);
  stage.run(31);

  ASSERT_EQ(stage.rules->splits.size(), 1);
  const auto& [split, first_child, children] = stage.rules->splits[0];
  EXPECT_EQ(std::tuple(split.missile, first_child, children),
            std::tuple(MissileId{1}, MissileId{2}, 4));
  EXPECT_NEAR(split.position.z, 10, 0.01);
  EXPECT_TRUE(stage.rules->impacts.empty()) << "a split is no explosion";

  glm::vec3 sum(0);
  for (int index = 0; index < 4; ++index) {
    const MissileStatus child = stage.game().find_missile(first_child + index).value();
    EXPECT_EQ(std::tuple(child.weapon, child.owner, child.team, child.target, child.ancestor),
              std::tuple(1, shooter, 1, target, MissileId{1}));
    EXPECT_NEAR(glm::length(glm::vec2(child.velocity)), 5, 0.05);
    sum += child.velocity;
  }
  EXPECT_LT(glm::distance(sum / 4.0F, {0, 0, 28.66F}), 0.05);
}

TEST(Splits, AFastMissileCannotSkipItsDistance) {
  Stage stage(armed_with(
      {{.speed = 3000, .turn_rate = 0, .next = {.weapon = "b", .within = 3}}, {.name = "b"}}));
  const ShipId shooter = stage.place({0, 0, 0});
  stage.game().launch({shooter, 0, kForward, stage.place({2.9F, 0, 325})});
  stage.step();
  stage.game().launch({shooter, 0, kForward, stage.place({-3.1F, 0, 325})});
  stage.run_out();
  ASSERT_EQ(stage.all(EventType::split).size(), 1);
  EXPECT_EQ(stage.all(EventType::split)[0].missile, MissileId{1});
}

TEST(Splits, TheRoomsLimitHolds) {
  GameSettings settings = armed_with({{.salvo = 3, .next = {"b", 8, 20, 0.1F}},
                                      {.name = "b", .next = {"c", 8, 20, 0.1F}},
                                      {.name = "c", .lifetime = 0.1F}});
  settings.missiles_per_room = 12;
  Stage stage(settings);
  stage.game().launch({stage.place({0, 0, 0}), 0, kForward});
  std::size_t most = 0;
  for (int tick = 0; tick < 30; ++tick) {
    stage.step();
    most = std::max(most, stage.missiles().size());
  }
  EXPECT_EQ(most, 12);
  EXPECT_EQ(stage.all(EventType::expired).size(), 12);
}

TEST(Splits, AChildWithoutATargetLooksForOneIfItsWeaponRetargets) {
  Stage stage(armed_with({{.lifetime = 1, .on_target_lost = OnTargetLost::hover, .next = {"b"}},
                          {.name = "b", .on_target_lost = OnTargetLost::retarget}}));
  const ShipId enemy = stage.place({10, 0, 0}, kForward, 2);
  stage.game().launch({stage.place({0, 0, 0}, kForward, 1), 0, kForward});
  stage.run_out();
  EXPECT_EQ(stage.all(EventType::hit).at(0).ship, enemy);
}

// ---- Flares

struct FlareRange : Stage {
  explicit FlareRange(float chance)
      : Stage(armed_with({{.salvo = 50},
                          {.name = "flare",
                           .speed = 3,
                           .turn_rate = 0,
                           .decoy_range = 30,
                           .decoy_chance = chance}})) {}

  ShipId near = place({0, 0, 25}, kForward, 1);
  ShipId far = place({0, 0, 35}, kForward, 1);
  ShipId defender = place({0, 0, 0}, kForward, 2);
  ShipId bystander = place({-9, 0, 0}, kForward, 2);
};

TEST(Flares, DrawOffTheMissilesInRangeThatChaseTheirOwner) {
  FlareRange stage(1);
  stage.game().launch({stage.near, 0, -kForward, stage.defender});
  stage.game().launch({stage.far, 0, -kForward, stage.defender});
  stage.game().launch({stage.near, 0, -kForward, stage.bystander});
  stage.game().launch({stage.defender, 1, {1, 0, 0}});
  stage.step();

  const MissileId flare{151};
  ASSERT_EQ(stage.rules->encounters.size(), 50);
  for (const auto& [event, other] : stage.rules->encounters) {
    EXPECT_EQ(std::tuple(event.type, event.ship, event.by, other),
              std::tuple(EventType::decoyed, stage.defender, stage.near, flare));
    EXPECT_EQ(stage.game().find_missile(event.missile)->target_missile, flare);
  }
  float nearest = 100;
  for (int tick = 0; tick < 420; ++tick) {
    stage.step();
    nearest =
        std::min(nearest, glm::distance(stage.game().find_missile(MissileId{1})->pose.position,
                                        stage.game().find_missile(flare)->pose.position));
  }
  EXPECT_LT(nearest, 0.2);
}

TEST(Flares, TakeEachMissileWithTheirChance) {
  FlareRange stage(0.3F);
  for (int salvo = 0; salvo < 40; ++salvo) {
    stage.game().launch({stage.near, 0, -kForward, stage.defender});
  }
  stage.game().launch({stage.defender, 1, {1, 0, 0}});
  stage.step();
  EXPECT_NEAR(static_cast<double>(stage.rules->encounters.size()), 600, 60);
}

// ---- Interception

const WeaponSpec kGun{.name = "gun",
                      .speed = 1200,
                      .turn_rate = 0,
                      .lifetime = 0.5F,
                      .radius = 0.2F,
                      .cooldown = 0,
                      .intercepts = true};

TEST(Interception, IsSweptOverBothMotions) {
  // The paths cross at the origin in the middle of a tick, and each step is over 10 m.
  for (const float late : {0.0F, 1.0F}) {
    Stage stage(armed_with({{.speed = 600, .lifetime = 0.5F, .blast_radius = 500}, kGun}));
    const ShipId attacker = stage.place({-55, 0, 0}, kForward, 1);
    const ShipId gunner = stage.place({0, 0, -110 - late}, kForward, 2);
    stage.game().launch({attacker, 0, {1, 0, 0}});
    stage.game().launch({gunner, 1, kForward});
    stage.run_out();

    ASSERT_EQ(stage.rules->encounters.size(), late == 0 ? 1 : 0);
    for (const auto& [event, round] : stage.rules->encounters) {
      EXPECT_EQ(std::tuple(event.type, event.missile, event.by, event.ship, round),
                std::tuple(EventType::intercepted, MissileId{1}, attacker, gunner, MissileId{2}));
      EXPECT_LT(glm::length(event.position), 0.2);
      EXPECT_EQ(stage.all(EventType::detonated).at(0).missile, round);
    }
    EXPECT_TRUE(stage.rules->impacts.empty()) << "a missile that is shot down does no harm";
  }
}

TEST(Interception, SparesItsOwnSideAndStopsAtAnObstacle) {
  GameSettings settings = armed_with({{.speed = 0.01F, .lifetime = 1}, kGun});
  settings.room.level.boxes = {{.centre = {0, 0, 24}, .size = {9, 9, 1}}};
  Stage stage(settings);
  const ShipId gunner = stage.place({0, 0, 0}, kForward, 1);
  for (const auto& [z, team] : {std::pair(10, 1), {28, 2}}) {
    const ShipId ship = stage.place({0, 0, z}, kForward, team);
    stage.game().launch({ship, 0, kForward});
    stage.game().spawn(ship, {.position = {50, 0, z}});
  }
  stage.game().launch({gunner, 0, kForward});
  stage.game().launch({gunner, 1, kForward});
  stage.run_out();
  EXPECT_TRUE(stage.all(EventType::intercepted).empty());
  EXPECT_EQ(stage.all(EventType::blocked).size(), 1);
}

TEST(Interception, FindsWhatTestingEveryPairFinds) {
  WeaponSpec flak = kGun;
  flak.speed = 90;
  flak.radius = 1.5F;
  Stage stage(armed_with({{.speed = 200}, {.speed = 5}, kGun, flak}));
  const std::array ships{stage.place({0, 900, 0}, kForward, 1),
                         stage.place({0, -900, 0}, kForward, 2)};
  ArenaState state;
  stage.arena().save(state);
  const auto anywhere = [&] {
    return glm::vec3{stage.game().random(), stage.game().random(), stage.game().random()} - 0.5F;
  };
  for (int index = 0; index < 3000; ++index, state.next_missile = state.next_missile + 1) {
    state.missiles.push_back({.id = state.next_missile,
                              .launched = state.tick,
                              .owner = ships[index / 4 % 2],
                              .pose = {anywhere() * 50.0F, look_rotation(anywhere())},
                              .weapon = static_cast<WeaponIndex>(index % 4)});
  }

  const std::vector<WeaponSpec>& weapons = stage.arena().room().weapons;
  const auto step_of = [&](const Missile& missile) {
    return nose_of(missile.pose.rotation) * weapons[missile.weapon].speed / 60.0F;
  };
  std::set<MissileId> expected;
  for (const Missile& round : state.missiles) {
    for (const Missile& victim : state.missiles) {
      if (round.weapon >= 2 && victim.weapon < 2 && round.owner != victim.owner &&
          first_touch(round.pose.position - victim.pose.position, step_of(round) - step_of(victim),
                      weapons[round.weapon].radius)) {
        expected.insert(victim.id);
      }
    }
  }

  Arena arena(stage.arena().room(), 3000);
  ASSERT_TRUE(arena.restore(state));
  std::set<MissileId> found;
  for (const Encounter& interception : arena.step({}).interceptions) {
    found.insert(interception.event.missile);
  }
  EXPECT_GT(expected.size(), 100);
  EXPECT_EQ(found, expected);
}

TEST(Interception, APlayerMayLockOnlyAnEnemyMissileInSightAndWithAWeaponThatIntercepts) {
  Stage stage(armed_with({{.cooldown = 0},
                          {.name = "guard",
                           .law = Law::lead,
                           .speed = 30,
                           .radius = 0.3F,
                           .cooldown = 0,
                           .intercepts = true}}));
  const ShipId player = stage.place({0, 0, 0}, kForward, 1);
  for (const auto& [z, team] : {std::pair(30, 1), {90, 2}, {-30, 2}, {35, 2}}) {
    stage.game().launch({stage.place({8, 0, z}, kForward, team), 0, {0, 1, 0}});
  }
  stage.step();

  const auto lock = [&](WeaponIndex weapon, int missile) {
    return stage.ask({.ship = player,
                      .weapon = weapon,
                      .aim = kForward,
                      .seen = stage.arena().tick(),
                      .target_missile = MissileId::none + missile});
  };
  EXPECT_EQ(lock(1, 1), Refusal::unknown_target);
  EXPECT_EQ(lock(1, 2), Refusal::out_of_range);
  EXPECT_EQ(lock(1, 3), Refusal::out_of_angle);
  EXPECT_EQ(lock(1, 99), Refusal::unknown_target);
  EXPECT_EQ(lock(0, 4), Refusal::unknown_target);
  EXPECT_EQ(lock(1, 4), Refusal::none);
  stage.run(120);
  EXPECT_EQ(stage.all(EventType::intercepted).at(0).missile, MissileId{4});
}

TEST(Interception, ADroneHoldsItsFireUntilAMissileThreatensItAndThenShootsThatDown) {
  const WeaponSpec flare{.name = "flare", .speed = 5, .turn_rate = 0, .decoy_range = 20};
  for (const auto& [defence, is_locked] : {std::pair(kGun, true), {kGun, false}, {flare, true}}) {
    GameSettings settings = armed_with({{.speed = 30}, defence});
    settings.drones = {{.speed = 0,
                        .fire_rate = 5,
                        .weapon = defence.name,
                        .position = glm::vec3(0, 0, 100),
                        .heading = glm::vec3(1, 0, 0)}};
    Stage stage(settings);
    const ShipId attacker = stage.place({0, 0, 0});
    stage.game().launch({attacker, 0, {0, 0.2F, 1}});
    stage.run(240);
    EXPECT_EQ(stage.rules->launches.size(), 1);

    stage.game().launch({attacker, 0, kForward, is_locked ? ShipId{1} : ShipId::none});
    stage.run(240);
    ASSERT_EQ(stage.rules->encounters.size(), 1) << defence.name;
    EXPECT_EQ(stage.rules->encounters[0].event.missile, MissileId{2});
    EXPECT_TRUE(stage.all(EventType::hit).empty());
  }
}

// ---- Blasts

TEST(Blasts, FallOffToTheirEdgeAndStopAtObstacles) {
  for (const bool shelter : {false, true}) {
    GameSettings settings = armed_with(
        {{.damage = 50, .blast_radius = 10, .blast_falloff = 0.8F, .blast_shelter = shelter}});
    settings.room.level.boxes = {{.centre = {0, 0, 20.5F}, .size = {40, 40, 1}}};
    Stage stage(settings);
    const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
    const ShipId halfway = stage.place({0, 4.4F, 16.7F}, kForward, 2);
    const ShipId by_the_wall = stage.place({10.4F, 0, 19.3F}, kForward, 2);
    const ShipId behind = stage.place({0, 0, 23}, kForward, 2);
    stage.game().launch({shooter, 0, kForward});
    stage.run_out();

    EXPECT_NEAR(stage.ship(halfway).entry.health, 70, 0.1);
    EXPECT_NEAR(stage.ship(by_the_wall).entry.health, 89.7, 0.1);
    EXPECT_NEAR(stage.ship(behind).entry.health, shelter ? 100 : 60, 0.1);
  }
}

}  // namespace
}  // namespace homing
