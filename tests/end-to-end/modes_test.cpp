// Modes, scripts, reloading and served replays, in a real server.

#include <gtest/gtest.h>

#include <csignal>
#include <fstream>

#include "end-to-end/party.hpp"
#include "unit/ops/api_caller.hpp"
#include "unit/ops/stand_in_backend.hpp"

namespace homing::test {
namespace {

namespace fs = std::filesystem;
using testing::IsSubstring;

const std::string kMainFile = R"(
drones = []
admin.token = "sesame"
rules = { script = "rules.lua", linger_seconds = 0 }
game.topic = "cats"
modes.duel = "modes/duel.toml"
)";

const std::string kDuelFile = R"(
server.tick_rate = 30
rules.teams = ["left", "right"]
game.topic = "swords"
)";

const std::string kRules = R"(
local words = require("lib.words")

function on_join(game, ship)
  standard.on_join(game, ship)
  game:set_property("topic", words.greeting .. " " .. game.config.topic)
  game:set_property("level", game:claims(ship.id).level)
end

function on_message(game, ship, kind, data)
  if kind == "print" then print(data) end
  if kind == "fail" then error("as asked") end
  if kind == "loop" then while true do end end
  if kind == "mode" then game:change_mode(data) end
  if kind == "finish" then game:finish{ by = ship.name } end
end
)";

std::string words(const std::string& greeting) {
  return "return { greeting = '" + greeting + "' }";
}

class Modes : public testing::Test {
 protected:
  Modes() { write_game_into(folder.path()); }

  static void write_game_into(const fs::path& root) {
    fs::create_directories(root / "modes");
    fs::create_directories(root / "lib");
    std::ofstream(root / "game.toml") << kMainFile;
    std::ofstream(root / "modes/duel.toml") << kDuelFile;
    std::ofstream(root / "rules.lua") << kRules;
    std::ofstream(root / "lib/words.lua") << words("hello");
  }

  [[nodiscard]] std::string main_file() const { return folder.path() / "game.toml"; }

  void start(const std::vector<std::string>& flags = {}) {
    ServerSetup setup{.flags = {"--threads", "2"}, .config = main_file()};
    setup.flags.insert(setup.flags.end(), flags.begin(), flags.end());
    server.emplace(setup);
    api.emplace(server->admin_port(), "sesame");
  }

  Finished run_subcommand(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), program("homing-server"));
    arguments.insert(arguments.end(), {"--config", main_file()});
    return run(arguments);
  }

  Player& join(ClientOptions options = {}) {
    options.server = server->address();
    return party.join(options);
  }

  bool sees_topic(const Player& player, const std::string& topic) {
    return party.play_until([&] { return player.client.property("topic") == Value(topic); });
  }

  bool is_closed_for(const Player& player, const std::string& reason) {
    return party.play_until([&] { return player.is(ClientState::closed); }) &&
           player.client.status().close_reason == reason;
  }

  bool logs(const std::string& text, std::size_t times = 1) {
    return party.play_until([&] { return occurrences(server->log(), text) >= times; });
  }

  ScratchFolder folder;
  std::optional<ServerProcess> server;
  std::optional<ApiCaller> api;
  Party party;
};

TEST_F(Modes, OneServerRunsEachWithItsOwnSettingsAndScript) {
  start();
  Player& usual = join();
  const Player& duellist = join({.team = "left", .mode = "duel"});
  EXPECT_TRUE(sees_topic(usual, "hello cats"));
  EXPECT_TRUE(sees_topic(duellist, "hello swords"));
  EXPECT_EQ(duellist.client.room().tick_rate, 30);
  EXPECT_EQ(duellist.client.status().room, "default-duel");
  EXPECT_PRED_FORMAT2(IsSubstring, "the modes are default, duel",
                      join({.mode = "dual"}).client.status().message);

  usual.client.send("mode", "duel");
  EXPECT_TRUE(sees_topic(usual, "hello swords"));
  EXPECT_EQ(usual.client.status().mode, "duel");
}

TEST_F(Modes, ATokenChoosesTheModeAndItsClaimsReachTheScript) {
  const std::string secret = "auth.secret=" + std::string(32, 's');
  start({"--set", secret});
  std::string token =
      run_subcommand({"token", "--set", secret, "--name", "id-1", "--shown-name", "Ada", "--room",
                      "r", "--mode", "duel", "--claim", "level=12"})
          .output;
  token.pop_back();

  const Player& player = join({.token = token});
  ASSERT_TRUE(sees_topic(player, "hello swords"));
  EXPECT_EQ(player.client.property("level"), Value(std::int64_t{12}));
  const nlohmann::json listed = api->call("GET", "/rooms/r").json().at("players").at(0);
  EXPECT_EQ(listed.at("name"), "Ada");
  EXPECT_EQ(listed.at("sub"), "id-1");
  EXPECT_EQ(join({.token = token, .mode = "default"}).client.status().close_reason, "bad_token");

  for (const auto& [flag, value] :
       {std::pair{"--mode", "dual"}, {"--claim", "level"}, {"--claim", "exp=1"}}) {
    EXPECT_EQ(run_subcommand({"token", "--set", secret, "--name", "a", flag, value}).exit_code, 2);
  }
}

TEST_F(Modes, ConfigChecksEveryModeAndScript) {
  EXPECT_PRED_FORMAT2(IsSubstring, "topic = \"cats\"", run_subcommand({"config"}).output);

  folder.write("modes/duel.toml", "rules.script = 'duel.lua'");
  folder.write("modes/duel.lua", "\n\nfunction on_tick(");
  const Finished bad_script = run_subcommand({"config"});
  EXPECT_EQ(bad_script.exit_code, 2);
  EXPECT_PRED_FORMAT2(IsSubstring, "duel.lua:3:", bad_script.log);

  folder.write("modes/duel.toml", "\nlimits.clients = 3");
  const Finished bad_mode = run_subcommand({"config"});
  EXPECT_EQ(bad_mode.exit_code, 2);
  EXPECT_PRED_FORMAT2(IsSubstring, "duel.toml:2: limits.clients is for the whole", bad_mode.log);
}

TEST_F(Modes, AScriptsWordsAndFailuresAreLoggedWithItsRoomAndCounted) {
  start();
  Player& player = join({.room = "r"});
  const Player& elsewhere = join();
  player.client.send("print", "\x1b[2Jhi");
  player.client.send("fail", "");
  ASSERT_TRUE(logs("as asked"));
  EXPECT_PRED_FORMAT2(IsSubstring, "room \"r\": the script says", server->log());
  EXPECT_FALSE(holds(server->log(), "\x1b"));
  EXPECT_EQ(server->metric("homing_script_errors_total"), 1);

  EXPECT_TRUE(party.play_until([&] {
    player.client.send("loop", "");
    return player.is(ClientState::closed);
  }));
  EXPECT_EQ(server->metric("homing_script_stops_total"), 1);
  EXPECT_TRUE(elsewhere.is(ClientState::playing));
}

TEST_F(Modes, TheApiOpensARoomWhoseResultIsPosted) {
  const StandInBackend backend;
  start({"--set", "results.url=" + backend.url()});
  const std::string request = R"({"name":"m","mode":"duel"})";
  EXPECT_EQ(api->call("POST", "/rooms", request).status, 201);
  EXPECT_PRED_FORMAT2(IsSubstring, R"("mode":"duel")", api->call("GET", "/rooms").body);
  EXPECT_EQ(api->call("POST", "/rooms", request).error(), "409 room_exists");
  EXPECT_EQ(api->call("POST", "/rooms", R"({"name":"n","mode":"x"})").error(), "400 unknown_mode");

  Player& player = join({.name = "ada", .room = "m"});
  ASSERT_TRUE(sees_topic(player, "hello swords"));
  EXPECT_EQ(api->call("GET", "/rooms/m").json().at("properties").at("topic"), "hello swords");
  player.client.send("finish", "");
  EXPECT_TRUE(is_closed_for(player, "finished"));

  ASSERT_TRUE(eventually([&] { return !backend.posts().empty(); }));
  const auto result = nlohmann::json::parse(backend.posts()[0].body);
  EXPECT_EQ(result.at("room"), "m");
  EXPECT_EQ(result.at("mode"), "duel");
  EXPECT_EQ(result.at("result").at("by"), "ada");
  EXPECT_EQ(api->call("GET", "/rooms/m").error(), "404 no_such_room");
  EXPECT_TRUE(api->agrees_with_openapi());
}

TEST_F(Modes, TheApiKicksAndClosesAndTheNameIsFreeAtOnce) {
  start();
  const Player& kicked = join({.room = "m"});
  const Player& other = join({.room = "m"});
  const std::string path =
      "/rooms/m/players/" + std::to_string(static_cast<int>(kicked.client.status().ship));
  EXPECT_EQ(api->call("DELETE", path).status, 200);
  EXPECT_EQ(api->call("DELETE", path).error(), "404 no_such_player");
  EXPECT_TRUE(is_closed_for(kicked, "kicked"));

  EXPECT_EQ(api->call("DELETE", "/rooms/m").status, 200);
  EXPECT_EQ(api->call("POST", "/rooms", R"({"name":"m","mode":"duel"})").status, 201);
  EXPECT_TRUE(is_closed_for(other, "room_closed"));
  EXPECT_EQ(server->stop(), 0);
}

TEST_F(Modes, AReloadIsForLaterRoomsAndSaysWhatTakesARestart) {
  start();
  const Player& earlier = join({.room = "earlier"});
  folder.write("lib/words.lua", words("bye"));
  folder.write("game.toml", kMainFile + "limits.rooms = 9");
  server->process().signal(SIGHUP);
  ASSERT_TRUE(logs("take a restart of the server: limits.rooms"));
  EXPECT_TRUE(sees_topic(join({.room = "later"}), "bye cats"));
  EXPECT_TRUE(sees_topic(join(), "bye cats"));
  EXPECT_TRUE(sees_topic(earlier, "hello cats"));

  folder.write("lib/words.lua", words("lost"));
  folder.write("modes/duel.toml", "ship.speed = -1");
  const ApiAnswer refused = api->call("POST", "/reload");
  EXPECT_EQ(refused.error(), "400 bad_settings");
  EXPECT_PRED_FORMAT2(IsSubstring, "duel.toml:1: ship.speed", refused.message());
  EXPECT_TRUE(sees_topic(join({.room = "after a failure"}), "bye cats"));

  folder.write("modes/duel.toml", kDuelFile);
  EXPECT_EQ(api->call("POST", "/reload").status, 200);
  EXPECT_TRUE(sees_topic(join({.room = "last"}), "lost cats"));
}

TEST_F(Modes, WatchRestartsTheRoomsOfWhatWasSavedWithTheirPlayers) {
  start({"--watch"});
  const Player& usual = join();
  const Player& duellist = join({.mode = "duel"});
  const ShipId ship = duellist.client.status().ship;

  folder.write("modes/duel.toml", "game.topic = 'pistols'");
  ASSERT_TRUE(sees_topic(duellist, "hello pistols"));
  EXPECT_EQ(duellist.client.room().tick_rate, 60);

  fs::rename(folder.write("lib/words.lua~", words("bye")), folder.path() / "lib/words.lua");
  ASSERT_TRUE(sees_topic(duellist, "bye pistols"));
  ASSERT_TRUE(sees_topic(usual, "bye cats"));
  EXPECT_EQ(usual.client.status().restarts, 1U);
  EXPECT_EQ(duellist.client.status().restarts, 2U);
  EXPECT_EQ(duellist.client.status().ship, ship);
  EXPECT_EQ(duellist.client.stats().resumes, 0U);
}

TEST_F(Modes, WatchKeepsTheGameUntilABadFileIsMended) {
  start({"--watch"});
  const Player& player = join();
  folder.write("rules.lua", "");
  ASSERT_TRUE(logs("rules.lua is empty"));
  folder.write("lib/words.lua", "return require('extra.words')");
  folder.write("rules.lua", kRules);
  ASSERT_TRUE(logs("extra.words"));

  // Long enough for two retries.
  const std::uint64_t snapshots = player.client.stats().snapshots;
  ASSERT_TRUE(party.play_until([&] { return player.client.stats().snapshots > snapshots + 25; }));
  EXPECT_EQ(occurrences(server->log(), "The game in use stays"), 2U);
  EXPECT_EQ(player.client.status().restarts, 0U);

  fs::create_directory(folder.path() / "extra");
  folder.write("extra/words.lua", words("mended"));
  EXPECT_TRUE(sees_topic(player, "mended cats"));
}

TEST_F(Modes, WatchFollowsTheLinksThatAConfigMapSwaps) {
  const fs::path& root = folder.path();
  write_game_into(root / "..1");
  fs::create_directory_symlink("..1", root / "..data");
  for (const char* name : {"game.toml", "rules.lua", "modes", "lib"}) {
    fs::remove_all(root / name);
    fs::create_symlink(fs::path("..data") / name, root / name);
  }
  start({"--watch"});
  const Player& player = join();
  ASSERT_TRUE(sees_topic(player, "hello cats"));

  write_game_into(root / "..2");
  folder.write("..2/lib/words.lua", words("swapped"));
  fs::create_directory_symlink("..2", root / "..data_tmp");
  fs::rename(root / "..data_tmp", root / "..data");
  fs::remove_all(root / "..1");
  EXPECT_TRUE(sees_topic(player, "swapped cats"));
}

std::string floor_at(const std::string& y) {
  return "v -9 " + y + " -9\nv -9 " + y + " 9\nv 9 " + y + " 9\nv 9 " + y + " -9\nf 1 2 3 4\n";
}

TEST_F(Modes, AMeshReachesClientsFromASavedFileAndFromARecording) {
  const ScratchFolder recordings;
  const ScratchFolder cache;
  const auto sees_floor = [this](const Player& player, float y) {
    return party.play_until([&] {
      const auto& mesh = player.client.room().level.mesh;
      return player.is(ClientState::playing) && mesh && mesh->vertices.at(0).y == y;
    });
  };
  folder.write("floor.obj", floor_at("-20"));
  folder.write("game.toml", kMainFile + "meshes = [{file = 'floor.obj'}]");
  start({"--watch", "--record", recordings.path()});
  Player& player = join({.level_cache = cache.path()});
  ASSERT_TRUE(sees_floor(player, -20));
  ASSERT_TRUE(party.play_until([&] { return player.client.stats().snapshots > 10; }));
  const std::string recording = fs::directory_iterator(recordings.path())->path();
  Player& other = join();
  EXPECT_EQ(other.client.room().level.mesh, player.client.room().level.mesh);

  folder.write("floor.obj", floor_at("-25"));
  ASSERT_TRUE(sees_floor(player, -25));
  EXPECT_TRUE(sees_floor(other, -25));
  EXPECT_EQ(player.client.status().restarts, 1U);
  party.players().clear();
  ASSERT_EQ(server->stop(), 0);

  fs::remove(folder.path() / "floor.obj");
  server.emplace(ServerSetup{.flags = {"--serve"}, .subcommand = {"replay", recording}});
  EXPECT_TRUE(sees_floor(join(), -20));
  EXPECT_FALSE(fs::is_empty(cache.path()));
}

TEST_F(Modes, AServedReplayPlaysToEachRoomAsSpectators) {
  const ScratchFolder recordings;
  start({"--record", recordings.path()});
  Player& player = join({.name = "ada"});
  ASSERT_TRUE(party.play_until([&] { return player.client.stats().snapshots > 40; }));
  const auto late = static_cast<std::int64_t>(player.client.sample().tick) / 3 * 3;
  ASSERT_TRUE(party.play_until([&] { return player.client.stats().snapshots > 80; }));
  player.client.leave();
  ASSERT_EQ(server->stop(), 0);

  const std::string file = fs::directory_iterator(recordings.path())->path();
  server.emplace(ServerSetup{.flags = {"--serve", "--from", std::to_string(late), "--speed", "2",
                                       "--set", "rules.linger_seconds=0"},
                             .subcommand = {"replay", file}});
  for (const char* room : {"", "second"}) {
    Player& watcher = join({.room = room, .team = "left", .mode = "duel"});
    ASSERT_TRUE(sees_topic(watcher, "hello cats"));
    EXPECT_EQ(watcher.client.status().ship, ShipId::none);
    EXPECT_EQ(watcher.client.roster().front().name, "ada");
    EXPECT_GT(static_cast<std::int64_t>(watcher.client.sample().tick), late / 2);
    EXPECT_TRUE(is_closed_for(watcher, "finished"));
  }

  for (const std::vector<std::string>& flags :
       std::vector<std::vector<std::string>>{{file, "--speed", "2"},
                                             {file, "--serve", "--speed", "9"},
                                             {file, "--serve", "--print"}}) {
    std::vector<std::string> command{program("homing-server"), "replay"};
    command.insert(command.end(), flags.begin(), flags.end());
    EXPECT_EQ(run(command).exit_code, 2) << flags.back();
  }
}

}  // namespace
}  // namespace homing::test
