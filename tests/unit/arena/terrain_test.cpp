// A match among triangles. The sweep itself is tested in unit/motion.

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "motion/obstacle_cache.hpp"
#include "unit/arena/stage.hpp"
#include "unit/motion/test_mesh.hpp"

namespace homing {
namespace {

/// A sheet across the whole arena at z = 10.
GameSettings divided_by_a_sheet() {
  RawMesh sheet;
  sheet.add_quad({-100, -100, 10}, {200, 0, 0}, {0, 200, 0});
  GameSettings settings;
  settings.room.level = {.size = 200, .mesh = sheet.pack()};
  settings.drones = {};
  return settings;
}

GameSettings over_hills() {
  GameSettings settings;
  settings.room.level = {.size = 60, .mesh = terrain(60, 60, hills).pack()};
  settings.drones = {};
  return settings;
}

float height_over_hills(glm::vec3 at) {
  return at.y - hills(at.x, at.z);
}

TEST(Terrain, ATriangleStopsMissilesAndBlocksLocksFromBothSides) {
  for (const float speed : {10.0F, 3000.0F}) {
    GameSettings settings = divided_by_a_sheet();
    settings.room.weapons[0].speed = speed;
    Stage stage(settings);
    const ShipId near = stage.place({0, 0, 7}, kForward);
    const ShipId far = stage.place({0, 0, 13}, -kForward);
    stage.run(30);
    EXPECT_EQ(stage.ask(near, far), Refusal::obstructed);
    EXPECT_EQ(stage.ask(far, near), Refusal::obstructed);

    stage.game().launch({near, 0, kForward, far});
    stage.game().launch({far, 0, -kForward, near});
    stage.run_out();
    EXPECT_TRUE(stage.all(EventType::hit).empty());
    ASSERT_EQ(stage.all(EventType::blocked).size(), 2);
    for (const Event& end : stage.all(EventType::blocked)) {
      EXPECT_NEAR(end.position.z, 10, 0.001);
    }
  }
}

TEST(Terrain, ABlastOnATriangleStaysOnItsSideHoweverFlatTheMissileCameIn) {
  for (const float slope : {1.0F, 0.1F, 0.02F, 0.007F}) {
    for (const bool shelter : {false, true}) {
      GameSettings settings = divided_by_a_sheet();
      settings.room.weapons = {
          {.speed = 100, .damage = 1, .blast_radius = 10, .blast_shelter = shelter}};
      Stage stage(settings);
      const ShipId shooter = stage.place({-0.6F / slope, 0, 9.4F});
      const ShipId before = stage.place({0, 3, 8});
      const ShipId behind = stage.place({0, 3, 12});
      stage.game().launch({shooter, 0, glm::normalize(glm::vec3(1, 0, slope))});
      stage.run_out();
      EXPECT_EQ(stage.ship(before).entry.health, 99) << slope;
      EXPECT_EQ(stage.ship(behind).entry.health, shelter ? 100 : 99) << slope;
    }
  }
}

TEST(Terrain, AMuzzleThatPokesThroughATriangleDoesNotFireBeyondIt) {
  GameSettings settings = divided_by_a_sheet();
  settings.room.weapons[0].muzzles = {{0, 0, 2}};
  Stage stage(settings);
  stage.game().launch({stage.place({0, 0, 9}), 0, kForward});
  stage.run_out();
  EXPECT_EQ(stage.all(EventType::blocked).size(), 1);
}

TEST(Terrain, AJetThatDivesIntoItCrashesOnceAndStaysAboveIt) {
  GameSettings settings = divided_by_a_sheet();
  settings.room.ship = {.radius = 0.5F, .speed = 150, .acceleration = 300};
  Stage stage(settings);
  const ShipId jet = stage.place({0, 0, -90});
  stage.match.steer(jet, to_stick({.throttle = 1}));
  stage.run(120);
  EXPECT_NEAR(stage.ship(jet).pose.position.z, 9.5, 0.01);
  ASSERT_EQ(stage.rules->crashes.size(), 1);
  EXPECT_NEAR(stage.rules->crashes[0], 150, 1);
}

TEST(Terrain, NobodyStartsAtRandomUnderTheGroundOrInsideABuilding) {
  RawMesh town = terrain(60, 60, hills);
  town.add_box({-20, -9, -20}, {40, 30, 20});
  GameSettings settings = over_hills();
  settings.room.level.mesh = town.pack();
  settings.drones = {{.count = 100, .speed = 0}};
  Stage stage(settings);
  for (int player = 0; player < 30; ++player) {
    stage.match.join("player", 0);
  }
  for (const ShipStatus& ship : stage.game().ships()) {
    const glm::vec3 at = ship.pose.position;
    EXPECT_GT(height_over_hills(at), 0);
    EXPECT_NE(glm::clamp(at, glm::vec3(-20, -9, -20), glm::vec3(20, 21, 0)), at);
  }
}

TEST(Terrain, APointUnderTheGroundStartsShipsJustAboveIt) {
  for (const float depth : {0.0F, 0.1F, 10.0F}) {
    const glm::vec3 point(3, hills(3, 4) - depth, 4);
    GameSettings settings = over_hills();
    settings.spawn_points = {{.position = point}};
    Stage stage(settings);
    for (int player = 0; player < 6; ++player) {
      const glm::vec3 at = stage.game().find(stage.match.join("player", 0))->pose.position;
      EXPECT_GT(height_over_hills(at), 0) << depth;
      EXPECT_LT(glm::distance(at, point + glm::vec3(0, depth, 0)), 8) << depth;
    }

    settings.drones = {{.speed = 0, .position = point}};
    EXPECT_GT(height_over_hills(Stage(settings).game().ships()[0].pose.position), 0) << depth;
  }
}

TEST(Terrain, APointInsideABuildingIsKept) {
  RawMesh hangar;
  hangar.add_box(glm::vec3(-5), glm::vec3(10));
  GameSettings settings = over_hills();
  settings.room.level.mesh = hangar.pack();
  settings.spawn_points = {{.position = {1, 2, 3}}};
  Stage stage(settings);
  EXPECT_EQ(stage.game().find(stage.match.join("player", 0))->pose.position, glm::vec3(1, 2, 3));
}

TEST(Terrain, DronesStayAboveItAndSeldomTouchIt) {
  constexpr int kDrones = 30;
  constexpr int kTicks = 3000;
  for (const float speed : {4.0F, 12.0F}) {
    GameSettings settings = over_hills();
    settings.drones = {{.count = kDrones, .speed = speed}};
    Stage stage(settings);
    int touches = 0;
    for (int tick = 0; tick < kTicks; ++tick) {
      stage.step();
      for (const Ship& drone : stage.arena().ships()) {
        ASSERT_GT(height_over_hills(drone.pose.position), 0);
        touches += stage.arena().obstacles().overlaps(drone.pose.position, 0.51F) ? 1 : 0;
      }
    }
    EXPECT_LT(touches, kDrones * kTicks / 100) << speed;
    RecordProperty("touches_" + std::to_string(static_cast<int>(speed)), touches);
  }
}

TEST(Terrain, LevelsWithOneMeshShareItsIndexAndOthersDoNot) {
  ObstacleCache cache;
  const Obstacles first = cache.index_of(over_hills().room.level);
  EXPECT_EQ(&cache.index_of(over_hills().room.level).level(), &first.level());

  Level flat = over_hills().room.level;
  flat.mesh = terrain(60, 1, [](float, float) { return 0.0F; }).pack();
  EXPECT_NE(&cache.index_of(flat).level(), &first.level());
}

}  // namespace
}  // namespace homing
