// Lua rules in a real server, played by Lua bots.

#include <gtest/gtest.h>

#include "end-to-end/support/server_process.hpp"

namespace homing::test {
namespace {

#define EXPECT_SAYS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

class LuaGame : public testing::Test {
 protected:
  /// Its first mode has the weapon `dart`, and the mode `next` has `lance` and a floor.
  void serve(const std::string& rules) {
    folder.write("floor.obj", "v -9 -9 -9\nv 0 -9 9\nv 9 -9 -9\nf 1 2 3\n");
    const std::string next = folder.write(
        "next.toml", "weapons = [{ name = 'lance' }]\nmeshes = [{ file = 'floor.obj' }]\n");
    const std::string toml =
        "drones = []\nweapons = [{ name = 'dart', cooldown = 0 }]\n"
        "ship.speed = 12\nship.turn_rate = 360\narena.size = 20\n"
        "modes.next = '" +
        next +
        "'\n"
        "rules.script = '" +
        folder.write("rules.lua", rules) + "'\n";
    server.emplace(ServerSetup{.toml = toml});
  }

  std::vector<std::string> bots(const std::string& name, const std::string& scenario) const {
    return {
        program("homing-bots"), "--server",    server->address(),     "--threshold",
        "shots.unanswered==0",  "--threshold", "shots.duplicated==0", folder.write(name, scenario)};
  }

  ScratchFolder folder;
  std::optional<ServerProcess> server;
};

TEST_F(LuaGame, ABotTalksFetchesAndPlaysThroughARestartToTheFinish) {
  serve(R"(
    local pickup
    function on_start(game)
      pickup = game:find(game:add_object { kind = "pickup", position = { 3, 2, 1 } })
      game:set_property("goal", game.mode)
    end
    function on_fire(game) return game.mode == "next", "no ammunition" end
    function on_message(game, ship, kind, data)
      if kind == "echo" then game:send(ship, kind, data) end
      if kind == "take" then
        game:set_ship_property(ship, "near", ship.position:distance(pickup.position) < 8, "owner")
      end
      if kind == "restart" then game:change_mode("next") end
      if kind == "finish" then game:finish() end
    end)");
  folder.write("patience.lua", R"(
    return function(bot, get)
      local value, more = get()
      while value == nil do bot:wait(0.02) value, more = get() end
      return value, more
    end)");

  const Finished played = run(bots("mine.lua", R"(
    local await = require "patience"
    scenario { duration = 1000 }
    group { net = "latency=20,loss=5", behaviour = function(bot)
      assert(bot:receive(0.05) == nil)
      for number = 1, 20 do assert(bot:send("echo", number .. "\0")) end
      for number = 1, 20 do assert(select(2, bot:receive(50)) == number .. "\0") end

      local pickup = await(bot, function() return bot:objects("pickup")[1] end)
      print("sees", pickup.position, pickup.lockable, #bot:enemies(), bot:property("goal"))
      repeat until bot:fly_to(pickup.position)
      bot:send("take")
      print("near", (await(bot, function() return bot:property("near", bot:status().ship) end)))
      bot:fire()
      print(await(bot, function() return bot:refusal() end))

      bot:send("restart")
      while bot:status().restarts == 0 do bot:fire(nil, "dart") bot:wait(0.05) end
      await(bot, function() return bot:ship() end)
      print(bot:status().mode, bot:fire(nil, "dart"), bot:fire(nil, "lance"))
      bot:send("finish")
      while true do bot:fire() bot:wait(0.02) end
    end })"));
  EXPECT_EQ(played.exit_code, 0) << played.output << played.log << server->log();
  for (const char* line : {"sees (3, 2, 1) false 0 default\n", "near true\n",
                           "forbidden no ammunition\n", "next false true\n"}) {
    EXPECT_SAYS(played.log, line);
  }
}

TEST_F(LuaGame, AScriptThatLoopsOrHoardsClosesOnlyItsOwnRoom) {
  serve(R"(local kept = {}
    function on_tick(game)
      if game.room == "loop" then while true do end end
      if game.room == "slow" then for _ = 1, 2000000 do end end
      if game.room == "hoard" and game:tick() % 8 == 0 then kept[#kept + 1] = ("x"):rep(1e6) end
    end
    function on_message(game) game:finish() end)");
  Process calm(bots("calm.lua", R"(
    scenario { duration = 1000 }
    group { room = "calm", mode = "next",
            behaviour = function(bot) print(bot:status().mode) bot:wait(1000) end })"));
  ASSERT_TRUE(calm.wait_for_log("next"));

  const Finished others = run(bots("others.lua", R"(
    scenario { duration = 1000 }
    for _, room in ipairs { "loop", "slow", "hoard" } do
      group { room = room, behaviour = function() end }
    end)"));
  EXPECT_EQ(others.exit_code, 1);
  EXPECT_SAYS(others.log, "the game's rules failed");
  EXPECT_EQ(others.log.find("rules.lua"), std::string::npos);
  for (const char* fault :
       {"rules.lua:3: the script is out of time", "rules.lua:4: the script is out of time",
        "rules.lua:5: the script needs more than 32 MB"}) {
    EXPECT_TRUE(server->wait_for_log(fault)) << server->log();
  }

  Process closer(
      bots("closer.lua", "group { room = 'calm', behaviour = function(bot) bot:send('end') end }"));
  EXPECT_EQ(calm.wait(), 0) << calm.log();
}

}  // namespace
}  // namespace homing::test
