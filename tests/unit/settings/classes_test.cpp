#include "unit/settings/settings_fixtures.hpp"

namespace homing {
namespace {

using testing::IsSubstring;

constexpr std::string_view kJetAndMech = R"(
[[classes]]
name = "jet"
speed = 150
weapons = ["swarm", "seeker"]

[[classes]]
name = "Heavy mech"

[ship]
health = 70
)";

TEST(Classes, TakeWhatTheyLeaveOutFromTheShipWhereverItIsSet) {
  const RoomSpec room =
      parse_settings(kJetAndMech, {.environment = {"HOMING_CLASSES__HEAVY_MECH__GRAVITY=9"},
                                   .assignments = {"ship.speed=8"}})
          .game.room;

  const std::vector<ShipClass> expected{
      {"jet", {.speed = 150, .health = 70}, {2, 0}},
      {"Heavy mech", {.speed = 8, .health = 70, .gravity = 9}, {0, 1, 2}}};
  EXPECT_EQ(room.classes, expected);
}

TEST(Classes, FollowAModesShipAndWeaponsEvenFromPrintedSettings) {
  const ScratchFile mode("mode.toml", "ship.speed = 2\nweapons = [{}, {name = 'swarm'}]");
  const ScratchFile printed(
      "printed.toml",
      to_toml(parse_settings(kJetAndMech, {.assignments = {"modes.slow=" + mode.path()}})));

  const std::vector<ShipClass> expected{{"jet", {.speed = 150, .health = 70}, {1, 0}},
                                        {"Heavy mech", {.speed = 2, .health = 70}, {0, 1}}};
  EXPECT_EQ(load_settings_by_mode({.file = printed.path()}).modes.at(1).game.room.classes,
            expected);
}

TEST(Classes, EveryShipFieldIsAKeyThatReadsBackTheSame) {
  std::string toml = "[[classes]]\nname = 'a'\nweapons = []\n";
  ShipClass expected{"a"};
  float value = 5;
  for (const ShipField& field : kShipFields) {
    expected.ship.*field.member = value += 0.25F;
    toml += std::string(field.name) + " = " + std::to_string(value) + "\n";
  }
  EXPECT_EQ(parse_settings(to_toml(parse_settings(toml))).game.room.classes, std::vector{expected});
}

TEST(Classes, MistakesAreNamed) {
  for (const auto& [toml, part] : std::initializer_list<std::pair<const char*, const char*>>{
           {"\n[[classes]]", "game.toml:2: classes[0].name must be given"},
           {"classes = [{name = 'a'}, {name = 'a'}]", "classes[1].name must be unique"},
           {"classes = [{name = 'a', weapons = ['dart']}]", R"("swarm", not "dart")"},
           {"classes = [{name = 'a', weapons = ['lance', 'lance']}]", R"(has "lance" twice)"},
           {"classes = [{name = 'a', weapons = 'lance'}]", "weapons must be a list"},
           {"classes = [{name = 'a', radius = 30}]", "radius must be less than half of arena.size"},
           {"classes = [{name = 'a', sped = 3}]", "The nearest is classes.speed"},
           {"classes = [{name = 'a', respawn_seconds = 1}]", "so set it in [ship]"},
           {"[[meshes]]", "game.toml:1: meshes[0].file must name"},
           {"meshes = [{file = 'a.obj', scale = [1, 0, 1]}]", "scale must be a number or [x"}}) {
    EXPECT_PRED_FORMAT2(IsSubstring, part, error_of(toml));
  }
}

TEST(Settings, KeysWithoutEffectGetOneWarningEach) {
  const ScratchFile mode("mode.toml", "classes = [{name = 'a', boost_speed = 9}]");
  const ScratchFile game("game.toml",
                         "weapons = [{locks = 3, salvo = 2, reload_seconds = 1}]\n"
                         "ship.boost_seconds = 0\nship.boost_cooldown = 2\nmodes.m = '" +
                             mode.path() + "'");

  const std::vector<std::string> expected{
      game.path() + ":1: weapons[0].locks is above its salvo (2), so some targets get no missile",
      game.path() + ":1: weapons[0].reload_seconds does nothing without a magazine",
      game.path() + ":3: ship.boost_cooldown does nothing without a boost_speed",
      mode.path() +
          ":1: classes[0].boost_speed lasts for one tick without boost_seconds (in the mode "
          "\"m\")"};
  EXPECT_EQ(load_settings_by_mode({.file = game.path()}).modes[0].warnings, expected);
}

TEST(Settings, MeshesStartAtTheirFilesFolderAndReadBackTheSame) {
  const Settings settings = parse_settings(
      "meshes = [{file = 'a.glb', scale = 0.01}, {file = 'b.obj', scale = [1, -2, 3], "
      "position = [4, 5, 6], rotation = [0, 90, 0]}]",
      {.file = "/games/one/game.toml"});

  EXPECT_EQ(settings.meshes.at(0),
            (MeshSettings{.file = "/games/one/a.glb", .scale = glm::vec3(0.01F)}));
  EXPECT_EQ(settings.meshes.at(1).scale, glm::vec3(1, -2, 3));
  EXPECT_EQ(parse_settings(to_toml(settings)).meshes, settings.meshes);
}

}  // namespace
}  // namespace homing
