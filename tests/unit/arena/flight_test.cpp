#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

GameSettings with_weapon(const WeaponSpec& weapon) {
  GameSettings settings;
  settings.room.weapons = {weapon};
  return settings;
}

/// Fires one missile along +Z at a still ship, and says whether it hit.
bool hits_still_target(const WeaponSpec& weapon, glm::vec3 position) {
  Stage stage(with_weapon(weapon));
  const ShipId shooter = stage.place({0, 0, 0});
  stage.game().launch({shooter, 0, kForward, stage.place(position)});

  for (stage.step(); !stage.missiles().empty(); stage.step()) {
    const Pose pose = stage.missiles()[0].pose;
    EXPECT_TRUE(is_finite(pose.position) && std::isfinite(glm::length(pose.rotation)));
  }
  EXPECT_EQ(stage.all(EventType::hit).size() + stage.all(EventType::expired).size(), 1);
  return !stage.all(EventType::hit).empty();
}

TEST(Flight, EveryLawHitsTargetsAtTheLaunchPointAboveBelowAndAstern) {
  for (const Law law : {Law::slerp, Law::pursuit, Law::lead, Law::proportional}) {
    for (const glm::vec3 position : {glm::vec3(0), {0, 10, 0}, {0, -10, 0}, {0, 0, -10}}) {
      EXPECT_TRUE(hits_still_target({.law = law}, position))
          << "law " << static_cast<int>(law) << ", y " << position.y << ", z " << position.z;
    }
  }
}

TEST(Flight, SlerpCirclesATargetAbeamUnlessItBreaksOrbit) {
  EXPECT_FALSE(hits_still_target({}, {1.9F, 0, 0}));
  EXPECT_TRUE(hits_still_target({.break_orbit = true}, {1.9F, 0, 0}));
}

TEST(Flight, LeadInterceptsAFasterTargetThatCrossesItsPath) {
  GameSettings settings = with_weapon({.law = Law::lead});
  settings.room.ship.speed = 10;
  Stage stage(settings);
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId target = stage.place({-25, 0, 10}, {1, 0, 0});
  stage.match.steer(target, kFullThrottle);
  stage.game().launch({shooter, 0, kForward, target});
  stage.run_out();

  // The two intercepts are at x = -4.4 and x = 32.5.
  ASSERT_EQ(stage.all(EventType::hit).size(), 1);
  EXPECT_NEAR(stage.all(EventType::hit)[0].position.x, -4.4, 1);
}

/// Five missiles a fifth of a second apart chase a ship that the first one kills.
struct FiveOnOne : Stage {
  explicit FiveOnOne(OnTargetLost choice) : Stage(settings_for(choice)) {
    for (int shot = 0; shot < 5; ++shot) {
      game().launch({shooter, 0, kForward, victim});
      run(12);
    }
    while (all(EventType::destroyed).empty()) {
      step();
    }
  }

  static GameSettings settings_for(OnTargetLost choice) {
    GameSettings settings = with_weapon({.damage = 100, .on_target_lost = choice});
    settings.respawn_seconds = 0;
    settings.spawn_points = {{.position = {0, 3, 10}}};
    return settings;
  }

  ShipId shooter = place({0, 0, 0});
  ShipId victim = place({0, 0, 10});
  ShipId bystander = place({15, 0, 10});
};

TEST(Flight, MissilesCoastWhenTheirTargetDiesAndIgnoreItsNextLife) {
  FiveOnOne stage(OnTargetLost::coast);
  ASSERT_TRUE(stage.ship(stage.victim).entry.alive);

  // Long enough for the freed slot to be taken again.
  stage.run(90);
  stage.place({5, 5, 15});
  stage.run_out();

  ASSERT_EQ(stage.all(EventType::expired).size(), 4);
  for (const Event& expiry : stage.all(EventType::expired)) {
    EXPECT_LT(glm::distance(expiry.position, {0, 0, 60}), 0.01);
  }
}

TEST(Flight, MissilesHoverWhenTheirTargetDies) {
  FiveOnOne stage(OnTargetLost::hover);
  const std::vector<Missile> before = stage.missiles();
  stage.run(120);

  ASSERT_EQ(before.size(), 4);
  EXPECT_EQ(stage.missiles(), before);
  EXPECT_EQ(stage.arena().view_of(before[0]).speed, 0);
}

TEST(Flight, MissilesDetonateWhenTheirTargetDies) {
  const FiveOnOne stage(OnTargetLost::detonate);
  EXPECT_TRUE(stage.missiles().empty());

  ASSERT_EQ(stage.all(EventType::detonated).size(), 4);
  for (const Event& end : stage.all(EventType::detonated)) {
    EXPECT_EQ(end.by, stage.shooter);
    EXPECT_EQ(end.position, to_metres(to_track(end.position)));
  }
}

TEST(Flight, MissilesRetargetToNeitherTheirOwnerNorTheRespawnedShip) {
  const FiveOnOne stage(OnTargetLost::retarget);
  ASSERT_EQ(stage.missiles().size(), 4);
  for (const Missile& missile : stage.missiles()) {
    EXPECT_EQ(stage.arena().view_of(missile).target, stage.bystander);
  }
}

TEST(Flight, RetargetingPassesOverFriendsAndShipsOutOfRangeOrHidden) {
  GameSettings settings = with_weapon({.lock_range = 20, .on_target_lost = OnTargetLost::retarget});
  settings.room.teams = {"red", "blue"};
  settings.room.level.spheres = {{{0, 4, 0}, 2}};
  Stage stage(settings);
  const ShipId shooter = stage.place({0, 0, 0}, kForward, 1);
  const ShipId first = stage.place({0, 0, 10}, kForward, 2);
  const ShipId second = stage.place({0, 0, 15}, kForward, 2);
  stage.place({2, 0, 0}, kForward, 1);
  stage.place({0, 8, 0}, kForward, 2);
  stage.place({25, 0, 0}, kForward, 2);
  stage.game().launch({shooter, 0, kForward, first});
  stage.step();

  stage.match.leave(first);
  const TickReport& report = stage.step();
  ASSERT_EQ(report.retargets.size(), 1);
  EXPECT_EQ(report.retargets[0].target, stage.ship(second).slot);

  stage.match.leave(second);
  EXPECT_TRUE(stage.step().retargets.empty());
  EXPECT_EQ(stage.missiles().at(0).target, Slot::none);
}

GameSettings fast_at_thirty_hertz() {
  GameSettings settings = with_weapon({.speed = 300, .lifetime = 1});
  settings.room.tick_rate = 30;
  settings.room.level.size = 400;
  settings.room.ship.speed = 120;
  return settings;
}

TEST(Flight, BothMotionsAreSwept) {
  // In one tick the missile goes from z = 0 to 10, and the ship from x = -2 to 2 at z = 5.
  Stage stage(fast_at_thirty_hertz());
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId crossing = stage.place({-6, 0, 5}, {1, 0, 0});
  stage.match.steer(crossing, kFullThrottle);
  stage.game().launch({shooter, 0, kForward});
  stage.run(2);

  ASSERT_EQ(stage.all(EventType::hit).size(), 1);
  const Event hit = stage.all(EventType::hit)[0];
  EXPECT_EQ(hit.ship, crossing);
  EXPECT_NEAR(glm::length(hit.offset), 0.5, 0.02);
  EXPECT_EQ(hit.offset, round_offset(hit.offset));
  EXPECT_EQ(hit.position, to_metres(stage.ship(crossing).point) + hit.offset);
}

TEST(Flight, AShipThatCrossesThePathAfterTheMissileIsNotHit) {
  Stage stage(fast_at_thirty_hertz());
  const ShipId shooter = stage.place({0, 0, 0});
  stage.match.steer(stage.place({-8, 0, 1}, {1, 0, 0}), kFullThrottle);
  stage.game().launch({shooter, 0, kForward});
  stage.run_out();
  EXPECT_TRUE(stage.all(EventType::hit).empty());
}

TEST(Flight, TheEarliestContactWins) {
  GameSettings settings = fast_at_thirty_hertz();
  settings.room.level.boxes = {{{0, 0, 8}, {4, 4, 0.01F}}, {{0, 0, -3}, {4, 4, 0.01F}}};
  Stage stage(settings);
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId far = stage.place({0, 0, 6});
  const ShipId near = stage.place({0, 0, 4});
  const ShipId sheltered = stage.place({0, 0, -5});
  stage.game().launch({shooter, 0, kForward, far});
  stage.game().launch({shooter, 0, -kForward, sheltered});
  stage.step();

  const std::vector<Event>& ends = stage.step().missile_ends;
  ASSERT_EQ(ends.size(), 2);
  EXPECT_EQ(ends[0].type, EventType::blocked);
  EXPECT_NEAR(ends[0].position.z, -2.995, 0.002);
  EXPECT_EQ(ends[1].type, EventType::hit);
  EXPECT_EQ(ends[1].ship, near);
}

TEST(Flight, AMissileFliesThroughItsOwnerAndExpiresOnTime) {
  Stage stage(with_weapon({.speed = 0.1F, .lifetime = 2}));
  stage.game().launch({stage.place({0, 0, 0}), 0, kForward});
  const Tick launched = stage.step().tick;
  stage.run_out();

  EXPECT_TRUE(stage.all(EventType::hit).empty());
  EXPECT_EQ(stage.all(EventType::expired).at(0).tick, launched + 120);
}

TEST(Flight, AWeaponsRadiusWidensTheHit) {
  for (const float radius : {0.4F, 0.6F}) {
    Stage stage(with_weapon({.radius = radius}));
    stage.place({1, 0, 10});
    stage.game().launch({stage.place({0, 0, 0}), 0, kForward});
    stage.run_out();
    EXPECT_EQ(stage.all(EventType::hit).size(), radius > 0.5F ? 1 : 0);
  }
}

TEST(Flight, ABlastReachesShipsNearbyOnceButNotTheOwner) {
  Stage stage(with_weapon({.blast_radius = 5}));
  const ShipId shooter = stage.place({0, 0, 0});
  const ShipId target = stage.place({0, 0, 3.5F});
  const ShipId grazed = stage.place({5.4F, 0, 3});
  stage.place({-5.6F, 0, 3});
  stage.game().launch({shooter, 0, kForward, target});
  stage.run_out();

  const std::vector<Impact>& impacts = stage.rules->impacts;
  ASSERT_EQ(impacts.size(), 2);
  EXPECT_TRUE(impacts[0].ship == target && impacts[0].direct);
  EXPECT_TRUE(impacts[1].ship == grazed && !impacts[1].direct);
  EXPECT_EQ(stage.ship(grazed).entry.health, 75);
}

TEST(Flight, AMissileThatStrikesAnObstacleStillHasItsBlast) {
  GameSettings settings = with_weapon({.blast_radius = 3});
  settings.room.level.spheres = {{{0, 0, 10}, 1}};
  Stage stage(settings);
  const ShipId beside = stage.place({2, 0, 8});
  stage.game().launch({stage.place({0, 0, 0}), 0, kForward});
  stage.run_out();

  EXPECT_EQ(stage.all(EventType::blocked).size(), 1);
  EXPECT_EQ(stage.ship(beside).entry.health, 75);
}

}  // namespace
}  // namespace homing
