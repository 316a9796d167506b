#include <sys/stat.h>

#include "unit/settings/settings_fixtures.hpp"

namespace homing {
namespace {

using testing::IsNotSubstring;
using testing::IsSubstring;

class GameFolder : public testing::Test {
 protected:
  ~GameFolder() override { std::filesystem::remove_all(folder); }

  void write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << text;
  }

  /// The settings of the mode "duel", which has `mode` for its file.
  Settings duel(const std::string& main, std::string_view mode,
                std::vector<std::string> flags = {}) const {
    write("game.toml", main + "\n[modes]\nduel = 'modes/duel.toml'");
    write("modes/duel.toml", mode);
    return load_settings_by_mode({.file = folder / "game.toml", .assignments = std::move(flags)})
        .modes.at(1);
  }

  std::string duel_error(const std::string& main, std::string_view mode) const {
    return error_from([&] { duel(main, mode); });
  }

  std::filesystem::path folder = testing::TempDir() + std::to_string(getpid()) + "-game";
};

TEST_F(GameFolder, AModeLiesOverTheMainFileAndItsFlags) {
  const Settings mode =
      duel("ship = {speed = 7, health = 50}\n[game]\nlist = [1, 2]\nflag = {x = 1, y = 2}",
           "ship.speed = 9\nweapons = [{name = 'dart'}]\nlimits.players_per_room = 2\n"
           "[game]\nlist = [3]\nflag.y = 5",
           {"ship.speed=8", "ship.radius=2"});

  EXPECT_EQ(mode.game.room.ship.speed, 9);
  EXPECT_EQ(mode.game.room.ship.health, 50);
  EXPECT_EQ(mode.game.room.ship.radius, 2);
  EXPECT_EQ(mode.game.room.weapons.size(), 1U);
  EXPECT_EQ(mode.limits.players_per_room, 2);
  EXPECT_PRED_FORMAT2(IsSubstring, "flag = {x = 1, y = 5}\nlist = [3]\n", to_toml(mode));
  EXPECT_EQ(mode.game.mode, "duel");
  EXPECT_EQ(mode.game.modes, (std::vector<std::string>{"default", "duel"}));
}

TEST_F(GameFolder, AModesWeaponMayHaveStages) {
  const Settings mode =
      duel("",
           "weapons = [{name = 'shell', next = {weapon = 'shard', count = 3, within = 9}},\n"
           "           {name = 'shard'}]");

  EXPECT_EQ(mode.game.room.weapons[0].next.count, 3);
}

TEST_F(GameFolder, AModesSnapshotRateFollowsItsOwnTickRate) {
  EXPECT_EQ(duel("server.snapshot_rate = 20", "server.tick_rate = 30").game.room.snapshot_rate, 15);
  EXPECT_EQ(duel("server.snapshot_rate = 30", "server.tick_rate = 90").game.room.snapshot_rate, 30);
  EXPECT_EQ(duel("server.tick_rate = 30", "server.tick_rate = 60").game.room.snapshot_rate, 20);
}

TEST_F(GameFolder, APathInANewKeyStartsAtItsFileAndAReleasedOneDoesNot) {
  write("token", "sesame\n");
  const std::string main =
      "rules.script = 'a.lua'\nadmin.token_file = 'token'\nrecord.directory = 'r'";

  EXPECT_EQ(duel(main, "").rules.script, folder / "a.lua");
  EXPECT_EQ(duel(main, "rules.script = 'b.lua'").rules.script, folder / "modes/b.lua");
  EXPECT_EQ(duel(main, "rules.script = ''").rules.script, "");
  EXPECT_EQ(duel(main, "", {"rules.script=c.lua"}).rules.script,
            std::filesystem::current_path() / "c.lua");
  EXPECT_EQ(duel(main, "").admin.token, "sesame");
  EXPECT_EQ(duel(main, "").record.directory, "r");
}

TEST_F(GameFolder, AMistakeInAModeNamesItsFileAndLine) {
  EXPECT_PRED_FORMAT2(IsSubstring, "duel.toml:3: server.port is for the whole server",
                      duel_error("", "[server]\ntick_rate = 30\nport = 1"));
  EXPECT_PRED_FORMAT2(IsSubstring, "duel.toml:1: modes is for the whole server",
                      duel_error("", "modes.again = 'duel.toml'"));
  EXPECT_PRED_FORMAT2(IsSubstring, "duel.toml:2: ship.speed must be",
                      duel_error("", "\nship.speed = -1"));

  const std::string clash = duel_error("drones = [{weapon = 'lance'}]", "weapons = [{name = 'a'}]");
  EXPECT_PRED_FORMAT2(IsSubstring, "game.toml:1: drones[0].weapon", clash);
  EXPECT_TRUE(clash.ends_with("(in the mode \"duel\")")) << clash;

  write("game.toml", "\nmodes.gone = 'gone.toml'");
  EXPECT_PRED_FORMAT2(IsSubstring, "game.toml:2: " + (folder / "gone.toml cannot be read").string(),
                      error_from([&] { load_settings_by_mode({.file = folder / "game.toml"}); }));
}

TEST_F(GameFolder, AReloadNeverReadsAPipe) {
  write("game.toml", "admin.token_file = 'pipe'");
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  Settings running;
  running.admin.token = "sesame";

  EXPECT_EQ(load_settings_by_mode({.file = folder / "game.toml"}, &running).modes[0].admin.token,
            "sesame");
  EXPECT_PRED_FORMAT2(IsSubstring, "cannot be read again", error_from([&] {
                        load_settings_by_mode({.file = folder / "pipe"}, &running);
                      }));
}

TEST(ModeSettings, NeedANameAndAFile) {
  EXPECT_PRED_FORMAT2(IsSubstring, "modes.default is taken", error_of("modes.default = 'a.toml'"));
  EXPECT_PRED_FORMAT2(IsSubstring, "a mode's name must be", error_of(R"(modes."a\nb" = 'a.toml')"));
  EXPECT_PRED_FORMAT2(IsSubstring, "game.toml:1: modes.duel must be the path",
                      error_of("[modes.duel]\nship.speed = 3"));
  EXPECT_PRED_FORMAT2(IsSubstring, "The nearest is modes.", error_of("[mode]"));
}

TEST(ModeSettings, AReloadCanTellWhatTakesARestart) {
  const Settings before = parse_settings("auth.secret = 'a'");
  const Settings server_changed = parse_settings("auth.secret = 'b'\nlimits.rooms = 3");
  const Settings game_changed = parse_settings("auth.secret = 'a'\ngame.x = 1");

  EXPECT_EQ(server_wide_differences(before, server_changed),
            (std::vector<std::string>{"auth.secret", "limits.rooms"}));
  EXPECT_EQ(mode_to_toml(before), mode_to_toml(server_changed));
  EXPECT_TRUE(server_wide_differences(before, game_changed).empty());
  EXPECT_NE(mode_to_toml(before), mode_to_toml(game_changed));
}

TEST(GameTable, TakesAnyTomlAndPrintsItBack) {
  const Settings settings = parse_settings(R"(
[game]
whole = 2
real = 2.0
"odd key.\t" = "line\none \"two\" \\ \u2028"
day = 2026-01-02
points = [{at = [0, 1.5, -inf], on = true}, {}]
)");
  const Value& config = settings.game.config;

  EXPECT_EQ(config["whole"], Value(std::int64_t{2}));
  EXPECT_EQ(config["real"], Value(2.0));
  EXPECT_EQ(config["day"], Value("2026-01-02"));
  EXPECT_EQ(std::get<ValueList>(config["points"]).at(0)["on"], Value(true));
  EXPECT_EQ(parse_settings(to_toml(settings)).game.config, config);
}

TEST(GameTable, TakesFlagsAndVariables) {
  const Value config =
      parse_settings(
          "game.point = {radius = 4, worth = 1}",
          {.environment = {"HOMING_GAME__SPACE_PORT_FEE=3", "HOMING_GAME=other"},
           .assignments = {"game.point.radius=6", "game.topic=good luck", "game.new.list=[true]"}})
          .game.config;

  EXPECT_EQ(config["point"]["radius"].number_or(0), 6);
  EXPECT_EQ(config["point"]["worth"].number_or(0), 1);
  EXPECT_EQ(config["space_port_fee"].number_or(0), 3);
  EXPECT_EQ(config["topic"], Value("good luck"));
  EXPECT_EQ(config["new"]["list"], Value(ValueList{true}));
  EXPECT_PRED_FORMAT2(IsSubstring, "A list is set whole",
                      error_of("game.list = [1]", {.assignments = {"game.list[0]=2"}}));
}

TEST(GameTable, HasLimits) {
  const auto nested = [](std::size_t lists) {
    return "\ngame.x = " + std::string(lists, '[') + std::string(lists, ']');
  };
  EXPECT_EQ(error_of(nested(15)), "accepted");
  EXPECT_EQ(error_of(nested(16)), "game.toml:2: game has tables or lists more than 16 deep");
  EXPECT_PRED_FORMAT2(IsSubstring, "more than 16 deep",
                      error_of("", {.assignments = {"game.a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.q=1"}}));
  EXPECT_PRED_FORMAT2(IsSubstring, "1 MiB of text",
                      error_of("game.x = '" + std::string(1 << 20, 'x') + "'"));
  EXPECT_PRED_FORMAT2(IsSubstring, "game must be a table", error_of("game = 3"));
}

TEST(BackendSettings, TokensAreNeverShown) {
  for (const std::string section : {"admin", "results"}) {
    for (const std::string& text :
         {to_toml(parse_settings(section + ".token = 'hunter2'")),
          error_of(section + ".token = hunter2"), error_of(section + ".token = 'hunter2"),
          error_of(section + " = {token = 'hunter2', token_file = 'f'}")}) {
      EXPECT_NE(text, "accepted");
      EXPECT_PRED_FORMAT2(IsNotSubstring, "hunter2", text);
    }
  }
}

TEST(BackendSettings, ABadUrlIsRefusedAndNotRepeated) {
  for (const std::string url : {"http://backend", "https://a.example:8443/r?key=1",
                                "http://[::1]:80/", "http://my_service/r@2"}) {
    EXPECT_EQ(error_of("results.url = '" + url + "'"), "accepted") << url;
  }
  for (const std::string url :
       {"backend/r", "ftp://backend", "http://", "http://backend:0", "http://backend:65536",
        "http://backend:/", "http://backend/a b", "http://me:pw@backend/", "http://[backend]/"}) {
    const std::string error = error_of("results.url = '" + url + "'");
    EXPECT_TRUE(error.starts_with("game.toml:1: results.url must be a URL")) << url;
    EXPECT_PRED_FORMAT2(IsNotSubstring, "backend", error);
  }
}

TEST(BackendSettings, AMatchmakersOwnVariableGetsOnlyAWarning) {
  const Settings settings = load_settings({.environment = {"HOMING_ADMIN_TOKEN=x"}});
  EXPECT_EQ(settings.admin.token, "");
  ASSERT_EQ(settings.warnings.size(), 1U);
  EXPECT_TRUE(settings.warnings[0].ends_with("as in HOMING_ADMIN__TOKEN"));
}

}  // namespace
}  // namespace homing
