// Classes, the flight model, buttons and crashes, as rules see them.

#include <gtest/gtest.h>

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

constexpr ClassIndex kJet = 1;
constexpr ClassIndex kMech = 2;

/// The ground's top is at y = -100.
GameSettings with_vehicles() {
  GameSettings settings;
  settings.respawn_seconds = 0;
  settings.room.level = {.size = 4000, .boxes = {{{0, -101, 0}, {400, 2, 400}}}};
  settings.room.weapons = {{.name = "a"}, {.name = "b"}};
  settings.room.classes = {{"jet",
                            {.radius = 3,
                             .speed = 150,
                             .health = 80,
                             .acceleration = 50,
                             .boost_speed = 200,
                             .boost_seconds = 2,
                             .boost_cooldown = 3,
                             .crash_damage = 1},
                            {0}},
                           {"mech",
                            {.radius = 2,
                             .speed = 10,
                             .health = 200,
                             .acceleration = 30,
                             .strafe_speed = 8,
                             .gravity = 10},
                            {0, 1}}};
  return settings;
}

ShipId place_vehicle(Stage& stage, ClassIndex ship_class, glm::vec3 position,
                     glm::vec3 heading = kForward) {
  const ShipId ship = stage.place(position, heading);
  stage.game().set_class(ship, ship_class);
  return ship;
}

float speed_of_ship(const Stage& stage, ShipId ship) {
  return glm::length(stage.ship(ship).momentum.velocity);
}

TEST(Classes, APlayerJoinsInTheFirstUnlessItAsksAndTheRulesAllow) {
  Stage stage(with_vehicles());
  const ShipId plain = stage.match.join("a", 0);
  const ShipId asking = stage.match.join("b", 0, ValueTable{}, ShipId::none, kMech);
  stage.rules->forbidden_class = kMech;
  const ShipId refused = stage.match.join("c", 0, ValueTable{}, ShipId::none, kMech);
  stage.step();

  EXPECT_EQ(stage.ship(plain).entry.ship_class, kJet);
  EXPECT_EQ(stage.ship(refused).entry.ship_class, kJet);
  const RosterEntry& mech = stage.ship(asking).entry;
  EXPECT_EQ(std::tuple(mech.ship_class, mech.radius, mech.health), std::tuple(kMech, 2, 200));
  EXPECT_EQ(stage.ask(plain, ShipId::none, 1), Refusal::not_carried);
  EXPECT_EQ(stage.ask(asking, ShipId::none, 1), Refusal::none);
}

TEST(Classes, AChoiceWaitsForDeathEvenIfTheRespawnIsAtOnce) {
  Stage stage(with_vehicles());
  const ShipId ship = stage.place({0, 0, 0});
  stage.match.choose_class(ship, kMech);
  stage.run(10);
  EXPECT_EQ(stage.ship(ship).entry.ship_class, kJet);

  stage.game().destroy(ship, ShipId::none);
  stage.run(2);
  EXPECT_EQ(stage.ship(ship).spec, with_vehicles().room.classes[1].ship);
  EXPECT_EQ(stage.ship(ship).entry.health, 200);

  stage.match.choose_class(ship, 3);
  stage.game().destroy(ship, ShipId::none);
  stage.run(2);
  EXPECT_EQ(stage.ship(ship).entry.ship_class, kMech);
}

TEST(Classes, ATunedShipKeepsItsClassAndItsShareOfHealth) {
  Stage stage(with_vehicles());
  const ShipId ship = stage.place({0, 0, 0});
  stage.game().set_health(ship, 20);
  stage.step();
  stage.game().tune(ship, {.radius = 1, .health = 400});
  stage.game().tune(ship, {.speed = -1});
  EXPECT_EQ(stage.step().roster_changes, std::vector{ship});

  const RosterEntry& entry = stage.ship(ship).entry;
  EXPECT_EQ(std::tuple(entry.ship_class, entry.radius, entry.health, entry.full_health),
            std::tuple(kJet, 1, 100, 400));
}

TEST(Vehicles, AShipGathersAndLosesSpeedAtItsAcceleration) {
  Stage stage(with_vehicles());
  const ShipId ship = stage.place({0, 0, 0});
  stage.match.steer(ship, kFullThrottle);
  stage.run(120);
  EXPECT_NEAR(speed_of_ship(stage, ship), 100, 0.01);
  EXPECT_NEAR(stage.ship(ship).pose.position.z, 100, 1);
  stage.run(120);
  EXPECT_NEAR(speed_of_ship(stage, ship), 150, 0.01);
  stage.match.steer(ship, {});
  stage.run(60);
  EXPECT_NEAR(speed_of_ship(stage, ship), 100, 0.01);
}

TEST(Vehicles, APressOfOneTickBoostsForItsTimeAndThenMustCoolDown) {
  GameSettings settings = with_vehicles();
  settings.room.classes[0].ship.acceleration = 0;
  Stage stage(settings);
  const ShipId ship = stage.place({0, 0, -1500});
  std::vector<int> boosted;
  for (int tick = 0; tick < 310; ++tick) {
    stage.match.steer(ship,
                      {.buttons = static_cast<std::uint16_t>(tick == 0 || tick > 200 ? 1 : 0)});
    stage.step();
    if (stage.game().find(ship)->velocity.z > 199) {
      boosted.push_back(tick);
    }
  }
  ASSERT_EQ(boosted.size(), 130);
  EXPECT_EQ(boosted[119], 119);
  EXPECT_EQ(boosted[120], 300);
}

TEST(Vehicles, AMechFallsLandsStrafesAndHovers) {
  Stage stage(with_vehicles());
  const ShipId ship = place_vehicle(stage, kMech, {0, -53, 0});
  stage.run(120);
  EXPECT_NEAR(stage.ship(ship).pose.position.y, -53 - 20, 0.2) << "half g t squared";
  stage.run(300);
  EXPECT_NEAR(stage.ship(ship).pose.position.y, -98, 0.01);
  ASSERT_EQ(stage.rules->crashes.size(), 1);
  EXPECT_NEAR(stage.rules->crashes[0], 30, 0.2) << "the root of 2 g h";

  stage.match.steer(ship, {.strafe_right = 127});
  stage.run(60);
  EXPECT_NEAR(stage.game().find(ship)->velocity.x, 8, 0.1);
  stage.match.steer(ship, {.strafe_up = 127});
  stage.run(120);
  stage.match.steer(ship, {.strafe_up = 1});
  stage.run(60);
  EXPECT_GT(stage.ship(ship).pose.position.y, -88);
  EXPECT_LT(speed_of_ship(stage, ship), 0.1);
  EXPECT_EQ(stage.rules->crashes.size(), 1);
}

TEST(Vehicles, AMechStandsOnAGentleSlopeAndSlidesOffASteepOne) {
  for (const float degrees : {30.0F, 60.0F}) {
    GameSettings settings = with_vehicles();
    settings.room.level.boxes = {
        {{0, -10, 0}, {400, 2, 400}, glm::angleAxis(glm::radians(degrees), kForward)}};
    Stage stage(settings);
    const ShipId ship = place_vehicle(stage, kMech, {0, 0, 0});
    stage.run(300);
    const glm::vec3 before = stage.ship(ship).pose.position;
    stage.run(120);
    const float moved = glm::distance(stage.ship(ship).pose.position, before);
    EXPECT_TRUE(degrees < 45 ? moved < 0.001 : moved > 0.3) << degrees << " degrees: " << moved;
  }
}

TEST(Vehicles, ACrashCostsHealthOnceAndTheArenasWallsAreNone) {
  Stage stage(with_vehicles());
  const ShipId diving = stage.place({0, -72, 0}, {0, -1, 0});
  const ShipId leaving = stage.place({0, 0, 1900});
  stage.match.steer(diving, kFullThrottle);
  stage.match.steer(leaving, kFullThrottle);
  stage.run(300);

  ASSERT_EQ(stage.rules->crashes.size(), 1);
  EXPECT_NEAR(stage.rules->crashes[0], 50, 1);
  EXPECT_NEAR(stage.ship(diving).entry.health, 30, 1);
  EXPECT_EQ(stage.ship(leaving).entry.health, 80);
  EXPECT_EQ(speed_of_ship(stage, leaving), 0);
}

TEST(Vehicles, RulesReadTheControlsAndHearEachPressOnce) {
  Stage stage;
  const ShipId ship = stage.place({0, 0, 0});
  for (const std::uint16_t buttons : {0x0004, 0x0004, 0x8006, 0x0000, 0x0004}) {
    stage.match.steer(ship, {.strafe_up = -127, .buttons = buttons});
    stage.step();
    EXPECT_EQ(stage.game().find(ship)->controls.buttons, buttons);
  }
  EXPECT_EQ(stage.rules->presses, (std::vector{2, 1, 15, 2}));
  EXPECT_EQ(stage.game().find(ship)->controls.strafe_up, -1);
}

}  // namespace
}  // namespace homing
