#include "unit/settings/settings_fixtures.hpp"

namespace homing {
namespace {

using namespace std::string_view_literals;

struct Mistake {
  std::string_view toml;
  std::string_view message_part;
};

void expect_messages(std::initializer_list<Mistake> mistakes) {
  for (const auto& [toml, message_part] : mistakes) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(message_part), error_of(toml));
  }
}

TEST(SettingsErrors, WrongKeyGivesFileLineAndNearestKey) {
  expect_messages({
      {"[arena]\nsise = 3",
       "game.toml:2: unknown key \"arena.sise\". The nearest is arena.size. Allowed here: size, "
       "seed"},
      {"\n[Server]", "game.toml:2: unknown key \"Server\". The nearest is server."},
      {"[[weapon]]", "The nearest is weapons."},
      {"[[weapons]]\nturnRate = 1", "The nearest is weapons.turn_rate."},
      {"[arena]\ntick_rate = 30", "The nearest is server.tick_rate."},
      {"[arena]\ndrones = []", "drones, which goes above the first section"},
      {"\"\\u001b[2J\" = 1", R"(unknown key "\x1b[2J")"},
  });
}

TEST(SettingsErrors, WrongTypeOrRangeSaysWhatIsAllowed) {
  expect_messages({
      {"[[weapons]]\n\nspeed = -6",
       "game.toml:3: weapons[0].speed must be a number from 0.01 to 10000, not -6"},
      {"server.tick_rate = 241", "a whole number from 1 to 240, not 241"},
      {"server.tick_rate = 60.5", "a whole number from 1 to 240, not 60.5"},
      {"server.tick_rate = true", "a whole number from 1 to 240"},
      {"server.port = 4294967297", "from 0 to 65535, not 4294967297"},
      {"server.port = '80'", "not the text \"80\""},
      {"server.bind = 'example.com'", "must be an IP address"},
      {"limits.bytes_per_second = 3999", "must be 0, or a whole number from 4000"},
      {"arena.size = nan", "not nan"},
      {"arena.size = inf", "not inf"},
      {"rules.friendly_fire = 1", "must be true or false"},
      {"rules.teams = ['red', '']", "names of 1 to 64 bytes"},
      {"[[weapons]]\nlaw = 'magic'", R"(one of "slerp", "pursuit", "lead", "proportional")"},
      {"[[weapons]]\nname = \"a\\nb\"", "weapons[0].name must be a name"},
      {"[[drones]]\nposition = [1, 2]", "must be [x, y, z]"},
      {"[[drones]]\nposition = [1, 2, nan]", "must be [x, y, z]"},
      {"[[boxes]]\nrotation = [0, 0, 0, 0]", "a unit quaternion"},
      {"[weapons]", "Start each entry with [[weapons]]"},
      {"weapons = []", "from 1 to 64 entries"},
      {"drones = [3]", "drones[0] must be a table"},
      {"[[server]]", "server must be a table"},
  });
}

TEST(SettingsErrors, SettingsThatDoNotFitTogetherAreRefused) {
  expect_messages({
      {"[server]\ntick_rate = 30\nsnapshot_rate = 20",
       "game.toml:3: server.snapshot_rate must divide server.tick_rate (30), so be one of 1, 2, 3, "
       "5, 6, 10, 15, 30, not 20"},
      {"server.port = 7778", "must differ"},
      {"tls.key = 'key.pem'", "must be set together"},
      {"auth = {secret = 'a', secret_file = 'b'}", "not both"},
      {"ship.radius = 30", "more than twice ship.radius"},
      {"rules.teams = ['red', 'red']", "has \"red\" twice"},
      {"[[weapons]]\n[[weapons]]", "game.toml:2: weapons[1].name must be unique"},
      {"[[weapons]]\ntop_speed = 5", "at least its speed (6)"},
      {"[[weapons]]\nmuzzles = [1, 0, 0]", "muzzles must be a list of up to 64 points [x, y, z]"},
      {"[[weapons]]\nnext = 'seeker'", "weapons[0].next must be a table of weapon, count"},
      {"[[weapons]]\nnext = {count = 0}", "game.toml:2: weapons[0].next.count must be a whole"},
      {"[[weapons]]\nnext = {cuont = 2}", "The nearest is weapons.next.count"},
      {"[[weapons]]\nnext = {count = 2}", "weapons[0].next must name one of the weapons"},
      {"[[weapons]]\nnext.weapon = 'b'", R"(next.weapon must be one of "seeker", not "b")"},
      {"weapons = [{next.weapon = 'b'}, {name = 'b', next.weapon = 'seeker'}]",
       "next makes a cycle, which would never end: seeker > b > seeker"},
      {"weapons = [{salvo = 17, next = {weapon = 'b', count = 256}}, {name = 'b'}]",
       "turns one shot into more than 4096 missiles"},
      {"weapons = [{next = {weapon = 'b', after_seconds = 11}}, {name = 'b'}]", "never happens"},
      {"weapons = [{next.weapon = 'b'}, {name = 'b', lifetime = 120, next.weapon = 'c'},\n"
       "           {name = 'c', lifetime = 120}]",
       "flying for more than 240 s"},
      {"[[weapons]]\nacceleration = 1000", "Set its top_speed"},
      {"[[drones]]\nweapon = 'laser'", R"(game.toml:2: drones[0].weapon must be one of "seeker")"},
      {"[[drones]]\nteam = 'red'", "rules.teams is empty"},
      {"[[drones]]\nposition = [0, 31, 0]", "inside the arena, from -30 to 30"},
      {"[[drones]]\nheading = [0, 0, 0]", "must not be [0, 0, 0]"},
      {"drones = [{count = 4096}, {count = 1}]", "makes 4097 drones"},
      {"[[spheres]]\n[[spawn_points]]",
       "game.toml:2: spawn_points[0].position is inside spheres[0]"},
      {"boxes = [{size = [9, 1, 1], rotation = [0, 0, 90]}]\nspawn_points = [{position = [0,4,0]}]",
       "is inside boxes[0]"},
  });
}

TEST(SettingsErrors, FileThatAnEditorSpoiledNamesTheCause) {
  expect_messages({
      {"\xFF\xFE[\0a\0]\0"sv, "UTF-16"},
      {"[[weapons]]\nname = \"\x97\x55\x93\xB1\"", "game.toml:2: the file is not UTF-8"},
      {"[arena]\rsize = 9\r", "lone carriage return"},
      {"[[weapons]]\nname = “dart”", "game.toml:2: the line has typographic quotes"},
      {"[arena]\nsize\u3000= 9", "full-width"},
      {"[ship]\nradius = 0,5", "Write a decimal point"},
      {"[record]\ndirectory = \"C:\\games\"", "in single quotes"},
      {"[[weapons]]\nlaw = lead", "Text goes in quotes"},
      {"[arena]\nsize = 9\nsize = 8", "game.toml:3: "},
  });
}

TEST(SettingsErrors, KeyTooDeepForTheParserIsRefused) {
  std::string key = "a";
  for (int part = 0; part < 200'000; part++) {
    key += ".a";
  }
  EXPECT_EQ(error_of("\n[" + key + "]"), "game.toml:2: a key has more than 1000 dots");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "arena.size must be",
                      error_of("", {.assignments = {"arena.size={" + key + "=1}"}}));
}

TEST(SettingsErrors, VariablesAndFlagsAreNamedAsTheOrigin) {
  const auto of_variable = [](const char* text) { return error_of("", {.environment = {text}}); };
  const auto of_flag = [](const char* text) { return error_of("", {.assignments = {text}}); };

  EXPECT_EQ(of_variable("HOMING_SERVER__PORT=http"),
            "HOMING_SERVER__PORT: server.port must be a whole number from 0 to 65535, not the text "
            "\"http\"");
  EXPECT_TRUE(of_variable("HOMING_SERVER__PROT=1").starts_with("HOMING_SERVER__PROT: unknown key"));
  EXPECT_TRUE(of_variable("HOMING_AUTH_SECRET=x").ends_with("as in HOMING_AUTH__SECRET"));
  EXPECT_TRUE(of_flag("weapons.3.speed=1").starts_with("command line: weapons is a list of 3"));
  EXPECT_TRUE(of_flag("arena.size").starts_with("command line: --set takes KEY=VALUE"));
}

TEST(SettingsErrors, SecretIsNeverRepeated) {
  const std::string secret = "98765432109876543210";
  const auto of_flag = [](const std::string& text) {
    return error_from([&] { load_settings({.assignments = {text}}); });
  };

  for (const std::string& message :
       {error_of("[auth]\nsecret = " + secret), error_of("[auth]\nsecret = 987654321"),
        error_of("[auth]\nsecret = \"" + secret), error_of("[auth]\nsecrit = '" + secret + "'"),
        error_of("auth = '" + secret + "'"), of_flag("auth.secret:" + secret + "=="),
        of_flag("auth.secret=\x01" + secret), of_flag("auth.secret_file=" + secret)}) {
    EXPECT_NE(message, "accepted");
    EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "987654321", message);
  }
}

TEST(SettingsErrors, UnreadableOrEmptyFilesSayWhy) {
  const ScratchFile empty("empty", "\n");

  EXPECT_EQ(error_from([] { load_settings({.file = "/no/such.toml"}); }),
            "/no/such.toml cannot be read: No such file or directory");
  EXPECT_EQ(error_from([] { load_settings({.file = "/"}); }), "/ cannot be read: Is a directory");
  EXPECT_EQ(error_from([] { load_settings({.file = "/dev/zero"}); }), "/dev/zero is over 16 MiB");
  EXPECT_TRUE(error_from([&] {
                load_settings({.assignments = {"auth.secret_file=" + empty.path()}});
              }).ends_with("must hold one line of UTF-8 text"));
}

TEST(SettingsErrors, ASecretFileThatCannotBeUsedSaysWhy) {
  for (const auto& [text, cause] : {Mistake{" \r\n", "is empty"},
                                    {"\xFF\xFEx\0y\0"sv, "is UTF-16"},
                                    {"caf\xE9", "is not printable text"},
                                    {"wrapped\r\nbase64\r\n", "has several lines"}}) {
    const ScratchFile file("secret", text);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, std::string(cause), error_from([&] {
                          load_settings({.assignments = {"auth.secret_file=" + file.path()}});
                        }));
  }
}

TEST(SettingsErrors, AnEntrysNameMustPickOutOneEntry) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring, R"(by its name ("seeker", "lance", "swarm"))",
                      error_of("", {.assignments = {"weapons.lanse.speed=3"}}));
  EXPECT_TRUE(error_of("weapons = [{name = 'a-b'}, {name = 'A B'}]",
                       {.environment = {"HOMING_WEAPONS__A_B__SPEED=3"}})
                  .starts_with("HOMING_WEAPONS__A_B__SPEED: weapons is a list of 2. Pick one"));
  EXPECT_PRED_FORMAT2(testing::IsNotSubstring, "name",
                      error_of("", {.assignments = {"drones.red.speed=3"}}));
}

TEST(SettingsErrors, WhatOnlyToml11AllowsIsToldTheVersion) {
  expect_messages({
      {"arena = {\n  size = 9\n}", "TOML 1.0"},
      {"arena = {size = 9,}", "TOML 1.0"},
      {"weapons = [{name = 'a', # one\n speed = 1}]", "TOML 1.0"},
      {"auth = {\n  secret = 'a'\n}", "TOML 1.0"},
      {"auth = {secret = 'a',}", "TOML 1.0"},
      {R"(record.directory = "\e")", "TOML 1.0"},
      {R"(record.directory = "\x41")", "TOML 1.0"},
      {"when = 07:32", "TOML 1.0"},
  });
}

}  // namespace
}  // namespace homing
