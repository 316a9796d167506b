#include <gtest/gtest.h>

#include <glm/geometric.hpp>

#include "settings/load.hpp"
#include "unit/arena/stage.hpp"

namespace homing {
namespace {

void expect_nobody_inside_anything(const Game& game) {
  for (const ShipStatus& ship : game.ships()) {
    const glm::vec3 at = ship.pose.position;
    EXPECT_TRUE(ship.alive && game.is_clear(at, at, ship.spec.radius)) << ship.name;
    for (const ShipStatus& other : game.ships()) {
      EXPECT_TRUE(&ship == &other ||
                  glm::distance(at, other.pose.position) >= ship.spec.radius + other.spec.radius)
          << ship.name << " and " << other.name;
    }
  }
}

/// Joins `players`, who all fire straight ahead, and returns how many hit a ship in half a second.
std::size_t early_hits_of(int players, Stage& stage) {
  std::vector<ShipId> ships(players);
  std::ranges::generate(ships, [&] { return stage.match.join("player", 0); });
  stage.step();
  expect_nobody_inside_anything(stage.game());

  for (const ShipId ship : ships) {
    const glm::vec3 nose = stage.ship(ship).pose.rotation * kForward;
    stage.match.fire({ship, ShotId{1}, 0, nose});
  }
  EXPECT_EQ(stage.step().launches.size(), players);
  stage.run(30);
  return stage.all(EventType::hit).size();
}

TEST(Spawning, MorePlayersThanPointsStartAbreastAtTheirOwnBase) {
  GameSettings settings =
      load_settings({.file = HOMING_TESTS_DIR "/../deploy/team-battle.toml"}).game;
  settings.drones.clear();
  Stage stage(settings);
  EXPECT_EQ(early_hits_of(32, stage), 0);
  for (const ShipStatus& ship : stage.game().ships()) {
    EXPECT_NEAR(ship.pose.position.z, ship.team == 1 ? -38 : 38, 1e-3);
  }
}

TEST(Spawning, ShipsThatShareAPointStartOutOfReachOfEachOthersWeapons) {
  GameSettings settings;
  settings.room.weapons[0].radius = 3;
  settings.spawn_points = {{.heading = kForward}};
  Stage stage(settings);
  EXPECT_EQ(early_hits_of(6, stage), 0);
}

TEST(Spawning, ShipsThatShareAPointStayInTheCorridorThatItIsIn) {
  GameSettings settings;
  settings.room.level.boxes = {{{1, 0, 0}, {0.2F, 2, 60}},
                               {{-1, 0, 0}, {0.2F, 2, 60}},
                               {{0, 1, 0}, {2, 0.2F, 60}},
                               {{0, -1, 0}, {2, 0.2F, 60}}};
  settings.spawn_points = {{.heading = kForward}};
  Stage stage(settings);
  for (int player = 0; player < 3; ++player) {
    const glm::vec3 at = stage.game().find(stage.match.join("player", 0))->pose.position;
    EXPECT_LT(std::max(std::abs(at.x), std::abs(at.y)), 0.9F);
  }
  expect_nobody_inside_anything(stage.game());
}

TEST(Spawning, DronesStartOutsideEachOtherAndObstaclesInEveryRound) {
  GameSettings settings;
  settings.room.level = {.size = 16, .spheres = {{{5, 0, 0}, 2}}};
  settings.drones = {{.count = 8, .speed = 0, .position = {{0, 0, 0}}},
                     {.count = 2, .speed = 0, .position = {{5, 0, 0}}},
                     {.count = 200, .speed = 0}};
  settings.spawn_points = {{}};
  Stage stage(settings);
  stage.match.join("player", 0);
  EXPECT_EQ(stage.game().ships()[0].pose.position, glm::vec3(0));
  expect_nobody_inside_anything(stage.game());

  stage.rules->on_new_round(stage.game());
  expect_nobody_inside_anything(stage.game());
}

TEST(Spawning, AShipMayRestOnAnObstacle) {
  GameSettings settings;
  settings.room.level.boxes = {{{0, -1, 0}, {9, 2, 9}}};
  settings.drones = {{.position = {{0, 0.5F, 0}}}};
  EXPECT_EQ(Stage(settings).game().ships()[0].pose.position, glm::vec3(0, 0.5F, 0));
}

/// Two spawn points, and a stream of missiles of team 1 through the one at x = 10.
class Stream {
 public:
  explicit Stream(GameSettings settings = {}) : stage(with_points(std::move(settings))) {
    const ShipId gun = stage.game().add_ship("gun", {}, 1);
    stage.game().spawn(gun, {.position = {10, 0, -10}});
    for (int shot = 0; shot < 10; ++shot) {
      stage.game().launch({gun, 0, kForward});
      stage.run(20);
    }
  }

  /// Of 20 spawns.
  int spawns_in_it(TeamIndex team) {
    const ShipId ship = stage.game().add_ship("spawner", {}, team);
    int count = 0;
    for (int spawn = 0; spawn < 20; ++spawn) {
      count += choose_spawn(stage.game(), *stage.game().find(ship)).position.x > 0 ? 1 : 0;
    }
    return count;
  }

  Stage stage;

 private:
  static GameSettings with_points(GameSettings settings) {
    settings.room.teams = {"red", "blue"};
    settings.spawn_points = {{.position = {10, 0, 0}}, {.position = {-10, 0, 0}}};
    return settings;
  }
};

TEST(Spawning, APointInAStreamOfMissilesIsAvoidedEvenIfTheOtherIsTaken) {
  Stream stream;
  EXPECT_EQ(stream.spawns_in_it(2), 0);
  stream.stage.place({-10, 0, 0});
  EXPECT_EQ(stream.spawns_in_it(2), 0);
}

TEST(Spawning, MissilesThatCanDoNoHarmAreNotAvoided) {
  EXPECT_GT(Stream().spawns_in_it(1), 0);
  EXPECT_EQ(Stream({.friendly_fire = true}).spawns_in_it(1), 0);
  EXPECT_GT(Stream({.room = {.weapons = {{.damage = 0}}}}).spawns_in_it(2), 0);
  EXPECT_GT(Stream({.room = {.level = {.spheres = {{{10, 0, -4}, 1}}}}}).spawns_in_it(2), 0);
}

TEST(Spawning, ProtectionLastsAsLongAsItsSetting) {
  for (const auto& [seconds, harmless_ticks] : {std::pair(0.0F, 0), {0.5F, 30}}) {
    Stage stage({.spawn_protection_seconds = seconds});
    const ShipId victim = stage.place({0, 0, 0});
    int ticks = 0;
    for (; ticks < 100; ++ticks) {
      stage.rules->on_hit(stage.game(), {.ship = victim});
      if (stage.game().find(victim)->health < 100) {
        break;
      }
      stage.step();
    }
    EXPECT_EQ(ticks, harmless_ticks);
  }
}

}  // namespace
}  // namespace homing
