#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "motion/trig.hpp"
#include "settings/load.hpp"
#include "unit/arena/stage.hpp"

namespace homing {
namespace {

GameSettings harmless(const std::vector<DroneGroup>& drones) {
  GameSettings settings;
  settings.room.weapons[0].damage = 0;
  settings.drones = drones;
  return settings;
}

GameSettings workload(const std::string& name) {
  return load_settings({.file = HOMING_TESTS_DIR "/workloads/" + name + ".toml"}).game;
}

TEST(Drone, AtSpeedZeroItNeitherMovesNorTurns) {
  Stage stage(harmless({{.speed = 0, .position = {{1, 2, 3}}, .heading = {{2, 0, 0}}}}));
  stage.step();
  const Ship before = stage.arena().ships()[0];
  stage.run(600);

  EXPECT_EQ(before.entry.name, "drone-1");
  EXPECT_EQ(before.pose.position, glm::vec3(1, 2, 3));
  EXPECT_NEAR(nose_of(before.pose.rotation).x, 1, 1e-6);
  EXPECT_EQ(stage.arena().ships()[0], before);
}

TEST(Drone, FiresItsWeaponAlongItsNoseAtFractionalAndHighRates) {
  for (const float rate : {0.3F, 31.5F, 200.0F}) {
    GameSettings settings = harmless({{.speed = 0, .fire_rate = rate, .weapon = "second"}, {}});
    settings.room.weapons.push_back({.name = "second", .lifetime = 0.1F, .damage = 0});
    Stage stage(settings);
    stage.step();
    const Ship drone = stage.arena().ships()[0];

    int shots = 0;
    for (int tick = 0; tick < 1200; ++tick) {
      for (const Launch& launch : stage.step().launches) {
        ++shots;
        ASSERT_EQ(launch.weapon, 1);
        ASSERT_EQ(launch.target, stage.arena().ships()[1].slot);
        ASSERT_GT(glm::dot(to_direction(launch.aim), nose_of(drone.pose.rotation)), 0.9999);
      }
    }
    EXPECT_NEAR(shots, rate * 20, 0.01);
  }
}

TEST(Drone, HoldsFireWithoutAnEnemy) {
  GameSettings settings = harmless({{.count = 20, .fire_rate = 10, .team = "red"}});
  settings.room.teams = {"red"};
  Stage stage(settings);
  stage.run(60);
  EXPECT_TRUE(stage.missiles().empty());
}

TEST(Drone, RespawnsWhereItStarted) {
  Stage stage(harmless({{.position = {{1, 2, 3}}}}));
  stage.run(60);
  stage.game().destroy(ShipId{1}, ShipId::none);
  stage.run(181);
  EXPECT_EQ(stage.all(EventType::spawned).at(1).position, glm::vec3(1, 2, 3));
}

TEST(Drone, TurnsEveryFewSecondsWithFewCommands) {
  GameSettings settings = harmless({{}});
  settings.room.level.size = 10000;
  Stage stage(settings);

  std::size_t commands = 0;
  for (int tick = 0; tick < 6000; ++tick) {
    stage.step();
    commands += stage.match.commands().size();
  }
  EXPECT_GT(commands, 100 / 3);
  EXPECT_LT(commands, 2 * 100);
}

/// Over a minute, as shares of all ships at all ticks.
struct Wandering {
  explicit Wandering(GameSettings settings) {
    for (DroneGroup& group : settings.drones) {
      group.fire_rate = 0;
    }
    Stage stage(settings);
    const float half = settings.room.level.size / 2;
    constexpr int kTicks = 3600;

    for (int tick = 0; tick < kTicks; ++tick) {
      stage.step();
      const double share = 1.0 / kTicks / static_cast<double>(stage.arena().ships().size());
      for (const Ship& ship : stage.arena().ships()) {
        const glm::vec3 at = ship.pose.position;
        const float out = std::max({std::abs(at.x), std::abs(at.y), std::abs(at.z)});
        const float skin = ship.spec.radius + 0.01F;
        touching += out > half - skin || stage.arena().obstacles().overlaps(at, skin) ? share : 0;
        central += out < half / 2 ? share : 0;
      }
    }
  }

  double touching = 0;
  double central = 0;  ///< In the middle eighth of the arena's volume.
};

TEST(Drone, StaysSpreadOutAndOffTheWalls) {
  for (const char* name : {"swarm", "dogfight", "fast"}) {
    const Wandering drones(workload(name));
    EXPECT_LT(drones.touching, 0.001) << name;
    EXPECT_GT(drones.central, 0.06) << name;
    EXPECT_LT(drones.central, 0.35) << name;
  }
}

TEST(Drone, SeldomTouchesAnObstacle) {
  GameSettings settings = harmless({{.count = 32}});
  for (const float x : {-15.0F, 0.0F, 15.0F}) {
    settings.room.level.spheres.push_back({{x, 10, x}, 6});
    settings.room.level.boxes.push_back({{x, -12, 0}, {2, 20, 30}});
  }
  EXPECT_LT(Wandering(settings).touching, 0.005);
}

/// The mean number in flight from the 10th second, when the first ones expire, to the 30th.
double steady_missiles(Match& match, const std::function<void(int)>& play = {}) {
  double sum = 0;
  for (int tick = 0; tick < 1800; ++tick) {
    if (play) {
      play(tick);
    }
    match.step();
    sum += tick >= 600 ? static_cast<double>(match.arena().missiles().size()) : 0;
  }
  return sum / 1200;
}

TEST(Workloads, HoldTheMissilesThatTheirFilesState) {
  for (const auto& [name, stated] : {std::pair("swarm", 1e4), {"dogfight", 1e4}, {"fast", 2e3}}) {
    Match match(workload(name));
    const double missiles = steady_missiles(match);
    RecordProperty(name, static_cast<int>(missiles));
    EXPECT_NEAR(missiles, stated, stated / 10) << name;
  }
}

TEST(Workloads, AFullHouseRoomHoldsASixteenthOfTheStatedMissiles) {
  constexpr int kPlayers = 64;
  constexpr int kShotsPerSecond = 11;
  Match match(workload("full-house"));
  for (int player = 0; player < kPlayers; ++player) {
    match.steer(match.join("bot", 0), {.pitch = 9, .yaw = 15, .throttle = 255});
  }

  const double missiles = steady_missiles(match, [&match](int tick) {
    if (tick * kShotsPerSecond % 60 < kShotsPerSecond) {
      for (const Ship& ship : match.arena().ships()) {
        const auto other = (static_cast<int>(ship.entry.id) + tick % (kPlayers - 1)) % kPlayers + 1;
        match.fire({ship.entry.id, ShotId{1}, 0, nose_of(ship.pose.rotation),
                    static_cast<ShipId>(other), match.arena().tick()});
      }
    }
  });
  RecordProperty("full-house", static_cast<int>(16 * missiles));
  EXPECT_NEAR(16 * missiles, 1e5, 1.5e4);
}

}  // namespace
}  // namespace homing
