// Each recipe of docs/guidance.md does what the page says.

#include "unit/arena/cookbook.hpp"

#include <gtest/gtest.h>

#include <glm/geometric.hpp>

namespace homing::cookbook {
namespace {

TEST(Cookbook, EveryRecipeIsPicturedWithItsPresentSettings) {
  EXPECT_EQ(recipes().size(), demos().size());
  const std::string page = read_text(docs_folder() / "guidance.md");
  for (const Demo& demo : demos()) {
    EXPECT_NE(page.find(picture_of(demo).filename().string()), std::string::npos) << demo.name;
    EXPECT_NE(read_text(picture_of(demo)).find("[CDATA[" + recipe_for(demo) + "]]>"),
              std::string::npos)
        << "The recipe for " << demo.name << " has changed. Run guidance_figures.";
  }
}

TEST(Cookbook, DogfightMissilesLeaveEachWingInTurnAndHitATurningTarget) {
  const Flight flight(demo_named("dogfight"));
  ASSERT_EQ(flight.paths.size(), 2U);
  const float course = flight.ship_paths.at(flight.ships[0]).front().z;
  EXPECT_GT(flight.paths.begin()->second.points.front().z, course + 0.5F);
  EXPECT_LT(flight.paths.rbegin()->second.points.front().z, course - 0.5F);
  EXPECT_EQ(flight.impacts_on(1).size(), 2U);
}

TEST(Cookbook, ATopAttackMissileComesDownSteeply) {
  const Flight flight(demo_named("top-attack"));
  EXPECT_EQ(flight.stage.all(EventType::split).size(), 1U);
  const std::vector<Impact> impacts = flight.impacts_on(1);
  ASSERT_EQ(impacts.size(), 1U);

  const std::vector<glm::vec3>& dive = flight.paths.at(impacts[0].missile).points;
  EXPECT_LT(glm::normalize(dive.back() - dive.at(dive.size() - 3)).y, -0.9F);
}

TEST(Cookbook, AClusterOpensIntoEightBombletsThatReachThreeShips) {
  const Flight flight(demo_named("cluster"));
  ASSERT_EQ(flight.stage.rules->splits.size(), 1U);
  EXPECT_EQ(flight.stage.rules->splits[0].children, 8);
  for (const std::size_t ship : {1, 2, 3}) {
    EXPECT_FALSE(flight.impacts_on(ship).empty()) << ship;
  }
}

TEST(Cookbook, WhatIsLeftOfASwarmGoesOnToTheNextShip) {
  const Flight flight(demo_named("swarm"));
  EXPECT_EQ(flight.stage.all(EventType::hit).size(), 8U);
  ASSERT_FALSE(flight.stage.all(EventType::destroyed).empty());
  EXPECT_EQ(flight.stage.all(EventType::destroyed)[0].ship, flight.ships[1]);
  EXPECT_FALSE(flight.impacts_on(2).empty());
}

TEST(Cookbook, AMineWaitsForAPursuerAndItsBlastGrazesTheWingman) {
  const Flight flight(demo_named("mine"));
  const std::vector<glm::vec3>& mine = flight.paths.begin()->second.points;
  EXPECT_GT(mine.size(), 120U);
  EXPECT_LT(glm::distance(mine.front(), mine.at(mine.size() - 2)), 0.01F);

  EXPECT_TRUE(flight.impacts_on(0).empty());
  EXPECT_TRUE(flight.impacts_on(1).at(0).direct);
  EXPECT_LT(flight.impacts_on(2).at(0).strength, 0.5F);
}

TEST(Cookbook, FlaresSaveAShipThatWouldBeHit) {
  Demo demo = demo_named("flare");
  const Flight flight(demo);
  EXPECT_EQ(flight.stage.all(EventType::decoyed).size(), 1U);
  EXPECT_TRUE(flight.impacts_on(0).empty());

  demo.shots.pop_back();
  EXPECT_EQ(Flight(demo).impacts_on(0).size(), 1U);
}

TEST(Cookbook, APointDefenceGunShootsDownThreeMissilesThatWouldHit) {
  const Demo demo = demo_named("gun");
  const Flight flight(demo);
  EXPECT_EQ(flight.stage.all(EventType::intercepted).size(), 3U);
  EXPECT_TRUE(flight.impacts_on(0).empty());

  GameSettings unarmed = settings_for(demo);
  unarmed.drones.at(0).fire_rate = 0;
  EXPECT_EQ(Flight(demo, unarmed).impacts_on(0).size(), 3U);
}

}  // namespace
}  // namespace homing::cookbook
