// homing-bots against a real server, as its users run it.

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "end-to-end/support/server_process.hpp"

namespace homing::test {
namespace {

#define EXPECT_SAYS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

using Flags = std::vector<std::string>;

/// Missiles are short-lived, so that runs end soon, and every shot of `barrage` is allowed.
constexpr const char* kQuickArena = R"(
drones = []
[arena]
size = 20
[ship]
speed = 8
turn_rate = 180
[[weapons]]
name = "dart"
speed = 20
turn_rate = 720
lifetime = 1
damage = 0
cooldown = 0.05
lock_angle = 180
)";

class Bots : public testing::Test {
 protected:
  Flags command(const Flags& flags) const {
    Flags all{program("homing-bots"), "--server", server.address(), "--report", report_file};
    all.insert(all.end(), flags.begin(), flags.end());
    return all;
  }

  Finished run_script(const std::string& lua, Flags flags = {}) {
    flags.push_back(folder.write("mine.lua", lua));
    return run(command(flags));
  }

  /// `key` is such as "/bots/connected".
  double figure(const std::string& key) const {
    return report().at(nlohmann::json::json_pointer(key));
  }

  nlohmann::json report() const { return nlohmann::json::parse(read_file(report_file)); }

  void expect_every_shot_accounted_for() const {
    EXPECT_GT(figure("/shots/accepted"), 0);
    EXPECT_EQ(figure("/shots/sent"), figure("/shots/accepted") + figure("/shots/refused"));
    EXPECT_EQ(figure("/shots/ended"), figure("/shots/accepted"));
    EXPECT_EQ(figure("/shots/duplicated"), 0);
  }

  void wait_for_shots(double count) const {
    ASSERT_TRUE(eventually([&] { return server.metric("homing_shots_total") >= count; }));
  }

  /// The sleep is the fault under test, not a wait for something.
  static void freeze(const Process& process, std::chrono::milliseconds duration) {
    process.signal(SIGSTOP);
    std::this_thread::sleep_for(duration);
    process.signal(SIGCONT);
  }

  ServerProcess server{{.toml = kQuickArena}};
  ScratchFolder folder;
  std::string report_file = folder.path() / "report.json";
};

TEST_F(Bots, PlayADogfightAndReportIt) {
  const std::string page = folder.path() / "report.html";
  const Finished bots = run(command({"--bots", "6", "--duration", "2", "--html", page}));

  ASSERT_EQ(bots.exit_code, 0) << bots.log;
  EXPECT_EQ(report().at("bots"),
            R"({"requested":6,"connected":6,"dropped":0,"on_udp":6,"on_tcp":0})"_json);
  expect_every_shot_accounted_for();
  EXPECT_EQ(figure("/shots/sent"), server.metric("homing_shots_total"));
  for (const char* key :
       {"/outcomes/hit", "/fire_ack_ms/p50", "/rtt_ms/max", "/snapshot_gap_ms/p99",
        "/generator_lag_ms/max", "/bytes_in_per_bot_per_s"}) {
    EXPECT_GT(figure(key), 0) << key;
  }
  EXPECT_SAYS(bots.output, "connected=6");
  EXPECT_EQ(bots.log.find('\r'), std::string::npos);
  EXPECT_SAYS(read_file(page), "<svg");
}

TEST_F(Bots, ChurnOnABadNetworkLosesNoShot) {
  const Finished bots = run(command(
      {"churn", "--bots", "8", "--duration", "4", "--net", "latency=20,loss=5,duplicate=5"}));

  ASSERT_EQ(bots.exit_code, 0) << bots.log;
  expect_every_shot_accounted_for();
  EXPECT_GT(figure("/sessions/resumed"), 0);
  EXPECT_GT(figure("/sessions/joined"), 8);
  EXPECT_GE(figure("/rtt_ms/p50"), 39);
}

TEST_F(Bots, PlayOverWebSocketsByFlagOrByGroup) {
  const std::string grouped = folder.write("web.lua", R"(
    group { transport = "websocket", behaviour = function(bot) bot:fire() bot:wait(0.2) end })");
  double upgrades = 0;
  for (const auto& arguments :
       {command({"--transport", "websocket", "--bots", "2", "--duration", "1"}),
        command({grouped, "--bots", "2", "--duration", "1"})}) {
    const Finished bots = run(arguments);
    ASSERT_EQ(bots.exit_code, 0) << bots.log;
    expect_every_shot_accounted_for();
    EXPECT_EQ(figure("/bots/on_tcp"), 2);
    EXPECT_EQ(server.metric("homing_http_responses_total", "1xx"), upgrades += 2);
  }
}

TEST_F(Bots, RampGroupsWithTheirOwnTransportsAndRooms) {
  const Finished bots = run_script(R"(
    scenario { stages = { { duration = 0.5, target = 6 }, { duration = 1, target = 6 },
                          { duration = 0.5, target = 0 } } }
    local function shoot(bot) bot:fire() bot:wait(0.2) end
    group { count = 2, room = "a", transport = "tcp", encoding = "plain", behaviour = shoot }
    group { count = 1, room = "b", transport = "udp", behaviour = shoot })");

  ASSERT_EQ(bots.exit_code, 0) << bots.log;
  EXPECT_EQ(report().at("bots"),
            R"({"requested":6,"connected":6,"dropped":0,"on_udp":2,"on_tcp":4})"_json);
  expect_every_shot_accounted_for();
}

TEST_F(Bots, EveryMethodDoesWhatTheManualSays) {
  Process bots(command({folder.write("methods.lua", R"(
    scenario { duration = 600 }
    local function await(bot, look)
      while not look() do bot:wait(0.05) end
      return look()
    end

    group { name = "hunter", behaviour = function(bot)
      local enemy = await(bot, function() return bot:nearest_enemy() end)
      assert(bot:random_enemy() == enemy and bot:enemies()[1] == enemy and #bot:enemies() == 1)
      assert(bot:weapons()[1].name == "dart")
      if bot:lock(enemy, "dart") then assert(bot:fire(enemy, "dart")) end
      bot:wait(0.2)
    end }

    group { name = "prey", behaviour = function(bot)
      local id = await(bot, function() return bot:ship() end).id
      assert(bot.name == "prey-2" and bot.number == 2 and bot:ship(id).name == bot.name)
      repeat until bot:fly_to { 5, 0, -5 }
      local at = bot:ship().position
      assert(math.abs(at.x - 5) <= 2 and math.abs(at.z + 5) <= 2)

      local missile = await(bot, function() return bot:incoming() end)
      assert(missile.owner == bot:nearest_enemy())
      local before = bot:time()
      bot:dodge(missile)
      assert(math.abs(bot:time() - before - 1) < 1e-6)

      bot:steer { throttle = 0 }
      await(bot, function() local v = bot:ship().velocity return v.x == 0 and v.z == 0 end)
      assert(not bot:lock(nil) and math.abs(bot:random_point().y) < 10)

      bot:drop(0.1)
      assert(await(bot, function() return bot:ship() end).id == id)
      bot:rejoin()
      assert(await(bot, function() return bot:ship() end).id ~= id)
      print("all done")
      bot:wait(600)
    end })"),
                        "--seed", "3"}));

  ASSERT_TRUE(eventually([&] {
    return !bots.running() || bots.log().find("all done") != std::string::npos;
  })) << bots.log();
  bots.signal(SIGINT);
  EXPECT_EQ(bots.wait(), 0) << bots.log();
}

TEST_F(Bots, SpectatorsOnlyReceive) {
  ASSERT_EQ(run(command({"--spectate", "--bots", "70", "--duration", "1"})).exit_code, 0);
  EXPECT_EQ(figure("/bots/connected"), 70);
  EXPECT_EQ(figure("/shots/sent"), 0);
  EXPECT_GT(figure("/bytes_in_per_bot_per_s"), 0);
}

TEST_F(Bots, AFailedThresholdExits99) {
  const Finished bots =
      run(command({"--threshold", "bots.connected>1", "--threshold", "bots.dropped==0", "barrage",
                   "--bots", "1", "--duration", "0.1"}));
  EXPECT_EQ(bots.exit_code, 99);
  EXPECT_SAYS(bots.output, "FAIL  bots.connected>1");
  EXPECT_SAYS(bots.output, "pass  bots.dropped==0");
}

TEST_F(Bots, AFaultInABehaviourExits2WithItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"bot:explode()", "attempt to call a nil value (method 'explode')"},
      {"bot.wait(1)", "call a method on the behaviour's own bot, with a colon"},
      {"bot:wait(-1)", "bad argument #1 to 'wait'"},
      {"bot:fly_to { 0/0, 0, 0 }", "bad argument #1 to 'fly_to'"},
      {"bot:fire(nil, 'laser')", "the server has no weapon \"laser\"; it has dart"},
      {"group {}", "scenario and group belong at the top"},
      {"while true do pcall(math.abs, 1) end", "endless loop"},
  };
  for (const auto& [line, fault] : cases) {
    const Finished bots = run_script(
        std::string("\xEF\xBB\xBFgroup { behaviour = function(bot)\r\n") + line + "\r\nend }");
    EXPECT_EQ(bots.exit_code, 2);
    EXPECT_SAYS(bots.log, std::string("mine.lua:2: ") + fault);
  }
}

TEST_F(Bots, BadFlagsExit2BeforeAnyBotJoins) {
  for (const Flags& flags :
       {Flags{"--bots", "0"}, Flags{"--threshold", "speed<1"}, Flags{"dogfite"},
        Flags{"--html", "/no/such/folder/a.html"}, Flags{"--fingerprint", "x"}}) {
    EXPECT_EQ(run(command(flags)).exit_code, 2) << flags[0];
  }
  EXPECT_EQ(server.metric("homing_connections_total"), 0);
  EXPECT_FALSE(std::filesystem::exists(report_file));
}

TEST_F(Bots, AnUnreachableServerExits1WithTheReason) {
  server.stop();
  const Finished bots = run(command({"--bots", "500", "--duration", "600"}));
  EXPECT_EQ(bots.exit_code, 1);
  EXPECT_SAYS(bots.log, "Connection refused");
  EXPECT_EQ(figure("/bots/connected"), 0);
}

TEST_F(Bots, AFullRoomExits1AfterTheOthersHavePlayed) {
  const Finished bots = run(command({"barrage", "--bots", "66", "--duration", "0.2"}));
  EXPECT_EQ(bots.exit_code, 1);
  EXPECT_SAYS(bots.log, "2 bots could not join (room_full)");
  EXPECT_EQ(figure("/bots/connected"), 64);
}

TEST_F(Bots, ABotDroppedUnaskedExits1WithTheReason) {
  Process bots(command({"barrage", "--bots", "1", "--duration", "600"}));
  wait_for_shots(1);
  server.process().signal(SIGKILL);
  ASSERT_TRUE(bots.wait_for_log("dropped unasked"));
  bots.signal(SIGINT);
  EXPECT_EQ(bots.wait(), 1);
  EXPECT_EQ(figure("/bots/dropped"), 1);
}

TEST_F(Bots, CtrlCStillReports) {
  Process bots(command({"barrage", "--bots", "2", "--duration", "600"}));
  wait_for_shots(10);
  bots.signal(SIGINT);
  EXPECT_EQ(bots.wait(), 0) << bots.log();
  EXPECT_GE(figure("/shots/sent"), 10);
  EXPECT_EQ(report().at("run").at("interrupted"), true);
}

TEST_F(Bots, AFrozenServerShowsInThePercentiles) {
  // At 50 shots a second the client's 64 places fill up, and later shots have to wait.
  Process bots(command({folder.write("fast.lua", R"(
    scenario { duration = 600 }
    group { behaviour = function(bot) bot:fire() bot:wait(0.02) end })")}));
  wait_for_shots(10);
  freeze(server.process(), std::chrono::seconds(2));
  wait_for_shots(150);
  bots.signal(SIGINT);

  EXPECT_EQ(bots.wait(), 0) << bots.log();
  EXPECT_GT(figure("/fire_ack_ms/p99"), 1500);
  EXPECT_GT(figure("/snapshot_gap_ms/p99"), 1500);
  EXPECT_GT(figure("/fire_ack_ms/p50"), 100);
}

// A server that catches up writes several snapshots into one TLS record.
TEST_F(Bots, AGapShowsWhenSeveralSnapshotsComeAtOnce) {
  Process bots(command({"barrage", "--bots", "1", "--transport", "tcp", "--duration", "600"}));
  wait_for_shots(4);
  freeze(server.process(), std::chrono::milliseconds(1200));
  wait_for_shots(server.metric("homing_shots_total") + 20);
  bots.signal(SIGINT);

  EXPECT_EQ(bots.wait(), 0) << bots.log();
  EXPECT_GT(figure("/snapshot_gap_ms/max"), 1000);
}

TEST_F(Bots, BotsThatCannotKeepUpMarkTheReportInvalid) {
  Process bots(command({"barrage", "--bots", "2", "--duration", "600"}));
  wait_for_shots(4);
  freeze(bots, std::chrono::milliseconds(1200));
  wait_for_shots(server.metric("homing_shots_total") + 40);
  bots.signal(SIGINT);

  bots.wait();
  EXPECT_EQ(report().at("valid"), false);
  EXPECT_GT(figure("/fire_ack_ms/max"), 1000);
  EXPECT_SAYS(bots.log(), "the bots themselves fell behind");
}

TEST_F(Bots, RaiseTheSoftDescriptorLimit) {
  const auto lower_soft_limit = [] {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = 64;
    setrlimit(RLIMIT_NOFILE, &limit);
  };
  const Finished bots = run(command({"--spectate", "--bots", "100", "--duration", "0.1"}),
                            {.prepare = lower_soft_limit});
  EXPECT_EQ(bots.exit_code, 0) << bots.log;
  EXPECT_EQ(figure("/bots/connected"), 100);
}

TEST_F(Bots, FailEarlyAndNameTheHardDescriptorLimit) {
  const auto lower_both_limits = [] {
    const rlimit limit{1024, 1024};
    setrlimit(RLIMIT_NOFILE, &limit);
  };
  const Finished bots = run(command({"--bots", "2000"}), {.prepare = lower_both_limits});
  EXPECT_EQ(bots.exit_code, 1);
  EXPECT_SAYS(bots.log, "limit on open files is 1024");
  EXPECT_EQ(server.metric("homing_connections_total"), 0);
}

/// Every option that asks something of a bot.
constexpr const char* kArsenal = R"(
drones = []
arena.size = 200
spawn_points = [{team = "a", position = [0, 0, -15]}, {team = "b", position = [-3, 0, 15]},
                {team = "b", position = [3, 0, 15]}]
rules.teams = ["a", "b"]
classes = [{name = "guard", weapons = ["flare", "gun"]},
           {name = "raider", weapons = ["pair"], strafe_speed = 4, acceleration = 20}]
[[weapons]]
name = "pair"
speed = 10
lifetime = 5
damage = 1
salvo = 2
locks = 2
lock_seconds = 0.3
cooldown = 1
magazine = 2
[[weapons]]
name = "flare"
speed = 1
turn_rate = 0
lifetime = 1
damage = 0
decoy_range = 100
[[weapons]]
name = "gun"
speed = 60
turn_rate = 0
lifetime = 1
radius = 2
damage = 0
lock_angle = 180
intercepts = true
)";

class ArmedBots : public testing::Test {
 protected:
  Finished play(const Flags& flags) {
    Flags all{program("homing-bots"), "--server", server.address()};
    all.insert(all.end(), flags.begin(), flags.end());
    return run(all);
  }

  ServerProcess server{{.toml = kArsenal}};
  ScratchFolder folder;
};

// The script ends the run with an error, as soon as it has seen everything.
TEST_F(ArmedBots, ShareASalvoBetweenLocksAndDefendThemselves) {
  const Finished bots = play({folder.write("armed.lua", R"(
    local seen, missing = {}, 7
    local function note(what)
      if not seen[what] then print("saw " .. what) missing = missing - 1 end
      seen[what] = true
      assert(missing > 0, "all was seen")
    end

    scenario { duration = 120 }
    group { team = "a", class = "raider", behaviour = function(bot)
      while #bot:enemies() < 2 or not bot:ship() do bot:wait(0.1) end
      for _, shot in ipairs { { "flare", "not_carried" }, { "pair", "no_lock" } } do
        bot:fire(bot:enemies()[1], shot[1])
        repeat bot:wait(0.1) until bot:refusal() == shot[2]
        note(shot[2])
      end
      bot:set_locks(bot:enemies())
      while bot:ammunition() > 0 do
        local locks = bot:locks()
        if locks[1].progress + locks[2].progress == 2 and bot:is_ready() then bot:fire(locks[1]) end
        bot:wait(0.1)
      end
      note("empty")
      bot:wait(120)
    end }
    for weapon, event_type in pairs { flare = "decoyed", gun = "intercepted" } do
      group { team = "b", behaviour = function(bot)
        if bot:warnings()[1] then note("a warning before " .. weapon) end
        local threat = bot:threats()[1]
        if threat and bot:is_ready(weapon) then bot:fire(weapon == "gun" and threat or nil, weapon) end
        for _, event in ipairs(bot:events()) do
          if event.type == event_type and event.weapon == "pair" then note(event_type) end
        end
      end }
    end)")});
  EXPECT_SAYS(bots.log, "all was seen");
}

TEST_F(ArmedBots, TheBuiltInScenarioWaitsForLocksInTheClassOfTheFlag) {
  const Finished bots = play({"--class", "raider", "--bots", "2", "--duration", "2", "--threshold",
                              "weapons.pair.missile_hits>0"});
  EXPECT_EQ(bots.exit_code, 0) << bots.output << bots.log;
}

TEST(BotsWithASecret, ShareOneToken) {
  const std::string secret = "auth.secret=" + std::string(40, 's');
  const ServerProcess server({.toml = kQuickArena, .flags = {"--set", secret}});
  Flags bots{program("homing-bots"), "--server", server.address(), "--bots", "3",
             "--duration",           "0.1"};

  const Finished refused = run(bots);
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_SAYS(refused.log, "bad_token");

  const std::string token =
      run({program("homing-server"), "token", "--name", "load", "--set", secret}).output;
  bots.insert(bots.end(), {"--token", token.substr(0, token.find('\n'))});
  EXPECT_EQ(run(bots).exit_code, 0);
}

}  // namespace
}  // namespace homing::test
