#include <glm/gtc/quaternion.hpp>

#include "unit/settings/settings_fixtures.hpp"
#include "unit/settings/unusual_weapon.hpp"

namespace homing {
namespace {

TEST(Settings, DefaultArenaHasDronesThatShootAndThreeDifferentWeapons) {
  const GameSettings game = load_settings({}).game;

  ASSERT_EQ(game.room.weapons.size(), 3U);
  EXPECT_EQ(game.room.weapons[0], WeaponSpec{});
  EXPECT_EQ(game.room.weapons[1].law, Law::lead);
  EXPECT_GT(game.room.weapons[2].salvo, 1);
  ASSERT_EQ(game.drones.size(), 1U);
  EXPECT_GT(game.drones[0].fire_rate, 0);
  EXPECT_TRUE(game.room.level.spheres.empty() && game.room.level.boxes.empty());
}

TEST(Settings, FlagBeatsEnvironmentWhichBeatsFile) {
  const Settings settings =
      parse_settings("[limits]\nclients = 1\nrooms = 1\nname_length = 1",
                     {.environment = {"HOMING_LIMITS__CLIENTS=2", "HOMING_LIMITS__ROOMS=2"},
                      .assignments = {"limits.clients=9", "limits.clients=3"}});

  EXPECT_EQ(settings.limits.clients, 3);
  EXPECT_EQ(settings.limits.rooms, 2);
  EXPECT_EQ(settings.limits.name_length, 1);
  EXPECT_EQ(settings.limits.players_per_room, 64);
}

TEST(Settings, ListInAFileReplacesTheDefaultAndOmittedKeysTakeDefaults) {
  const GameSettings game = parse_settings("drones = []\n[[weapons]]\nname = 'dart'").game;

  EXPECT_EQ(game.room.weapons, std::vector{WeaponSpec{.name = "dart"}});
  EXPECT_TRUE(game.drones.empty());
}

TEST(Settings, FlagsAndVariablesReachIntoLists) {
  const GameSettings game =
      parse_settings("", {.environment = {"HOMING_DRONES__0__SPEED=0", "HOMING_DRONES=[{count=2}]"},
                          .assignments = {"weapons[1].law=Pursuit", "weapons.2.salvo=3"}})
          .game;

  EXPECT_EQ(game.drones.at(0).count, 2);
  EXPECT_EQ(game.drones.at(0).speed, 0);
  EXPECT_EQ(game.room.weapons[1].law, Law::pursuit);
  EXPECT_EQ(game.room.weapons[2].salvo, 3);
}

TEST(Settings, TextOutsideAFileNeedsNoQuotes) {
  const Settings settings =
      parse_settings("", {.environment = {"HOMING_AUTH__SECRET=0x10 # a=b==\r"},
                          .assignments = {"server.bind=::", "record.directory=\"a b\""}});

  EXPECT_EQ(settings.auth.secret, "0x10 # a=b==");
  EXPECT_EQ(settings.server.bind, "::");
  EXPECT_EQ(settings.record.directory, "a b");
}

TEST(Settings, UnsetSnapshotRateFollowsTheTickRate) {
  const auto snapshot_rate_at = [](const std::string& tick_rate) {
    return parse_settings("server.tick_rate = " + tick_rate).game.room.snapshot_rate;
  };

  EXPECT_EQ(snapshot_rate_at("120"), 20);
  EXPECT_EQ(snapshot_rate_at("30"), 15);
  EXPECT_EQ(snapshot_rate_at("128"), 16);
  EXPECT_EQ(snapshot_rate_at("61"), 61);
  EXPECT_EQ(snapshot_rate_at("1"), 1);
}

TEST(Settings, VariablesThatOrchestratorsInjectChangeNothing) {
  const Settings settings = load_settings(
      {.environment = {"HOMING_PORT=tcp://10.0.0.1:7777", "HOMING_SERVICE_HOST=10.0.0.1",
                       "HOMING_SERVER_PORT=udp://10.0.0.1:1", "HOMING_SERVER_PORT=7000",
                       "HOMING_SERVER_ADMIN_PORT=tcp://10.0.0.1:1", "HOMING_SERVER_SERVICE_PORT=1",
                       "HOMING_PORT_7777_TCP_PROTO=tcp", "HOMING__EU_PORT=tcp://10.0.0.1:1",
                       "HOMING__EU_SERVICE_HOST=10.0.0.1", "HOMING__EU_PORT_7777_UDP_ADDR=10.0.0.1",
                       "HOMING_SERVER_NAME=/bots/server", "HOMING_", "PORT=80"}});

  EXPECT_EQ(to_toml(settings), to_toml(load_settings({})));
}

TEST(Settings, FileAsWindowsSavesItReadsAsACleanOne) {
  const Settings clean = parse_settings(
      "[server]\ntick_rate = 40\n[[weapons]]\nname = \"誘導弾\"\nlaw = \"lead\"\nspeed = 7.0\n");
  const ScratchFile saved("設定.toml",
                          "\xEF\xBB\xBF[server]\r\ntick_rate = 40.0\r\n\r\n[[weapons]]\r\n"
                          "\tname = \"誘導弾\" \r\nlaw = \"LEAD\"\r\nspeed = 7");

  EXPECT_EQ(clean.game.room.weapons[0].name, "誘導弾");
  EXPECT_EQ(to_toml(load_settings({.file = saved.path()})), to_toml(clean));
}

TEST(Settings, VariableNamesTheFileUnlessAFlagDoes) {
  const ScratchFile first("first.toml", "arena.seed = 11");
  const ScratchFile second("second.toml", "arena.seed = 22");
  const std::vector<std::string> environment{"HOMING_CONFIG=" + first.path()};

  EXPECT_EQ(load_settings({.environment = environment}).game.seed, 11U);
  EXPECT_EQ(load_settings({.file = second.path(), .environment = environment}).game.seed, 22U);
}

TEST(Settings, SecretFileLosesItsByteOrderMarkAndLineEnd) {
  const ScratchFile secret("secret", "\xEF\xBB\xBFopen sesame\r\n");

  EXPECT_EQ(load_settings({.assignments = {"auth.secret_file=" + secret.path()}}).auth.secret,
            "open sesame");
}

TEST(Settings, BoxTurnsAboutZThenXThenY) {
  const glm::quat rotation =
      parse_settings("[[boxes]]\nrotation = [90, 90, 90]").game.room.level.boxes.at(0).rotation;

  // +X goes to +Y, then +Z, then +X. +Z stays, then goes to -Y, and stays.
  EXPECT_LT(glm::distance(rotation * glm::vec3(1, 0, 0), glm::vec3(1, 0, 0)), 1e-6F);
  EXPECT_LT(glm::distance(rotation * glm::vec3(0, 0, 1), glm::vec3(0, -1, 0)), 1e-6F);
}

TEST(Settings, WorkloadsLoadWithOneWeaponAndNoObstacles) {
  for (const char* name : {"swarm.toml", "dogfight.toml", "fast.toml", "full-house.toml"}) {
    const RoomSpec room =
        load_settings({.file = project_root() / "tests/workloads" / name}).game.room;

    EXPECT_EQ(room.weapons.size(), 1U) << name;
    EXPECT_EQ(room.weapons[0].damage, 0) << name;
    EXPECT_TRUE(room.level.spheres.empty() && room.level.boxes.empty()) << name;
  }
}

TEST(Settings, ExampleLevelLoads) {
  const GameSettings game =
      load_settings({.file = project_root() / "deploy/team-battle.toml"}).game;

  EXPECT_EQ(game.room.teams, (std::vector<std::string>{"red", "blue"}));
  EXPECT_EQ(game.spawn_points.size(), 4U);
  EXPECT_EQ(game.room.level.spheres.size(), 3U);
  EXPECT_EQ(game.room.level.boxes.size(), 6U);
}

TEST(Settings, FlagsAndVariablesPickAnEntryByItsName) {
  const auto weapons =
      parse_settings(
          "weapons = [{name = 'lance'}, {name = 'Port-Gun'}, {name = 'Mk 2.1: heavy'},"
          "{name = '0'}, {name = '88'}, {name = '2nd'}, {name = 'Lance'}]",
          {.environment = {"HOMING_WEAPONS__PORT_GUN__SPEED=11"},
           .assignments = {"weapons.lance.speed=10", "weapons.Mk 2.1: heavy.speed=12",
                           "weapons.3.speed=13", "weapons.88.speed=14", "weapons[2nd].speed=15",
                           "weapons.Lance.speed=16"}})
          .game.room.weapons;

  for (std::size_t index = 0; index < weapons.size(); ++index) {
    EXPECT_EQ(weapons[index].speed, 10 + index) << weapons[index].name;
  }
}

TEST(Settings, EveryWeaponFieldIsAKeyThatReadsBackTheSame) {
  Settings settings;
  settings.game.room.weapons = {weapon_with_no_defaults(), {}};
  EXPECT_EQ(parse_settings(to_toml(settings)).game.room.weapons, settings.game.room.weapons);
}

}  // namespace
}  // namespace homing
