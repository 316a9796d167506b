#include <algorithm>
#include <thread>

#include "script/time_budget.hpp"
#include "unit/scripting/scripted.hpp"

namespace homing {
namespace {

using ScriptLimits = Scripted;

TEST_F(ScriptLimits, AnErrorAbandonsOneCallAndPlayGoesOn) {
  start(R"(function on_message(game, ship, kind, data)
    if kind == "bad" then error(data, 0) end
    print(data) end)");
  ada = match->join("ada", 0);
  match->deliver(ada, {.kind = "bad", .data = "not enough memory"});
  match->deliver(ada, {.kind = "good", .data = "two\nlines"});
  run(1);
  EXPECT_EQ(errors, (folder / "main.lua:2: not enough memory\n").string());
  EXPECT_EQ(printed, "two lines\n");
  EXPECT_FALSE(match->orders().closing_reason);
}

TEST_F(ScriptLimits, AnErrorInEveryTickIsThrottledAndHidesNoOther) {
  start("function on_tick() error('often') end\nfunction on_join() error('rare') end");
  run(100);
  match->join("ada", 0);
  run(210);
  EXPECT_EQ(std::ranges::count(errors, '\n'), 3);
  EXPECT_HAS(errors, "main.lua:2: rare");
  EXPECT_HAS(errors, "often (299 more before it were left out)");
}

TEST_F(ScriptLimits, PrintingIsBounded) {
  run_in_hook("for _ = 1, 1000 do print(('x'):rep(2000)) end");
  EXPECT_EQ(std::ranges::count(printed, '\n'), 200);
  EXPECT_LT(printed.size(), 200U * 1100);
}

TEST_F(ScriptLimits, WorkOfEveryKindRunsOutOfTime) {
  const std::string endless = "setmetatable({}, {__len = function() return 1 << 60 end})";
  for (const std::string& work : std::vector<std::string>{
           "while true do end",
           "while true do pcall(function() while true do end end) end",
           "local function f() return f() end f()",
           "string.find(('a'):rep(200), ('a*'):rep(20) .. 'b')",
           "string.gsub(('a'):rep(200), ('a-'):rep(20) .. 'b', '')",
           "for _ in (('('):rep(500000)):gmatch('%b()') do end",
           "string.gsub(('a'):rep(500000), '()', ('%0'):rep(200000))",
           "local s = ('a'):rep(500000) while true do s:find(s:sub(250000) .. 'b', 1, true) end",
           "while true do (''):rep(1 << 60) end",
           "table.move({}, 1, 1 << 60, 2)",
           "table.insert(" + endless + ", 1, 0)",
           "table.remove(" + endless + ", 1)",
           "table.concat(setmetatable({}, {__index = table.concat}), '', 1, 1 << 60)",
           ("table.sort(setmetatable({}, {__len = function() return 1 << 30 end, "
            "__index = rawlen, __newindex = rawequal}))"),
           "local a, b = ('\\0'):rep(1 << 19), ('\\0'):rep(1 << 19) while a <= b do end",
           "local s = ('é'):rep(400000) while true do utf8.len(s) end",
           "while true do choose_spawn(game, ship) end",
           "game:finish(setmetatable({}, {__pairs = function() while true do end end}))",
       }) {
    run_in_hook(work);
    EXPECT_HAS(stopped, "main.lua:2: the script is out of time") << work << errors;
    ASSERT_TRUE(match->orders().closing_reason) << work;
    EXPECT_EQ(match->orders().closing_reason->find(".lua"), std::string::npos);
  }
}

TEST_F(ScriptLimits, OneCallCannotReadALongStringManyTimesOver) {
  run_in_hook(R"(local s, t = ("0"):rep(1 << 19), {}
    for i = 1, 10000 do t[i] = s end math.max(table.unpack(t)))");
  EXPECT_HAS(errors, "too much text for one call");
}

TEST_F(ScriptLimits, ShortCallsAddUpButAModestScriptRunsForEver) {
  const auto each_tick = [](int rounds) {
    return "function on_tick()\nfor _ = 1, " + std::to_string(rounds) + " do end end";
  };
  start(each_tick(2'000'000));
  run(1000);
  EXPECT_HAS(stopped, "main.lua:2: the script is out of time");

  start(each_tick(5000));
  run(10000);
  EXPECT_EQ(stopped, "");
}

TEST_F(ScriptLimits, TimeWithoutTheProcessorIsFree) {
  on_log = [] { std::this_thread::sleep_for(std::chrono::milliseconds(150)); };
  run_in_hook("print('stalled') for _ = 1, 1000 do end print('again') for _ = 1, 1000 do end");
  EXPECT_EQ(printed + stopped, "stalled\nagain\n");
}

TEST_F(ScriptLimits, AStoppedScriptNeverRunsAgain) {
  start(R"(function on_join() local guard <close> = setmetatable({}, {__close = print})
    while true do end end
    function on_tick() print("tick") end)");
  match->leave(match->join("ada", 0));
  run(100);
  EXPECT_EQ(printed, "");
  EXPECT_EQ(std::ranges::count(stopped, '\n'), 1);
}

TEST_F(ScriptLimits, HoardingStopsTheScriptButGarbageDoesNot) {
  const auto each_second = [](const std::string& place) {
    return "local kept = {} function on_tick(game) if game:tick() % 60 == 0 "
           "then\npcall(function() " +
           place + " = ('x'):rep(1 << 19) end) end end";
  };
  start(each_second("kept[#kept + 1]"));
  run(6000);
  EXPECT_HAS(stopped, "main.lua:2: the script needs more than 32 MB");

  start(each_second("kept[1]"));
  run(6000);
  EXPECT_EQ(stopped, "");

  run_in_hook("local s = 'x' while true do s = s .. s end");
  EXPECT_HAS(stopped, "main.lua:2: a string may take at most 1 MB");
}

TEST_F(ScriptLimits, AMessageThatTakesAllTheTimeCostsItsSenderAndNotTheRoom) {
  start(
      "function on_message(game, ship, kind, data)\n"
      "  print(ship.name, (data:match('^%s*(.-)%s*.-%s*!$')))\n"
      "end");
  const ShipId pest = match->join("pest", 0);
  ada = match->join("ada", 0);
  for (int sent = 0; sent < 4; sent++) {
    match->deliver(pest, {.kind = "chat", .data = std::string(4000, ' ')});
  }
  match->deliver(ada, {.kind = "chat", .data = "hello"});
  match->step();

  EXPECT_EQ(stopped, "");
  EXPECT_HAS(errors, "main.lua:2: the script is out of time");
  EXPECT_HAS(printed, "ada");
  ASSERT_EQ(match->orders().kicks.size(), 1);
  EXPECT_EQ(match->orders().kicks[0].ship, pest);
}

TEST_F(ScriptLimits, MashingButtonsCostsTheMashersPressesAndNotTheRoom) {
  start(R"(function on_press(game, ship, button)
    for _ = 1, 20000 do end
    if ship.name == "ada" then print("heard") end end)");
  std::vector<ShipId> mashers(4);
  for (ShipId& masher : mashers) {
    masher = match->join("masher", 0);
  }
  ada = match->join("ada", 0);
  for (int tick = 0; tick < 300; ++tick) {
    for (const ShipId masher : mashers) {
      match->steer(masher, {.buttons = static_cast<std::uint16_t>(tick % 2 == 0 ? 0xFFFF : 0)});
    }
    match->steer(ada, {.buttons = static_cast<std::uint16_t>(tick % 30 == 0 ? 2 : 0)});
    match->step();
  }
  EXPECT_EQ(stopped, "");
  EXPECT_HAS(errors, "on_press was skipped for masher");
  EXPECT_EQ(std::ranges::count(printed, '\n'), 10);
  EXPECT_TRUE(match->orders().kicks.empty());
}

TEST_F(ScriptLimits, AClassThatThereIsNoTimeToJudgeIsRefused) {
  settings.room.classes = {{"jet", {}, {}}, {"mech", {}, {}}};
  start("function on_join() end\nfunction on_class() for _ = 1, 100000 do end end");
  for (int joins = 0; joins < 5000 && errors.empty(); ++joins) {
    match->leave(ada);
    ada = match->join("ada", 0, ValueTable{}, ShipId::none, 2);
  }
  run(1);
  EXPECT_EQ(stopped, "");
  EXPECT_HAS(errors, "on_class was skipped for ada");
  EXPECT_EQ(match->arena().find(ada)->entry.ship_class, 1);
}

TEST_F(ScriptLimits, WhatTheRoomMustHoldIsLimitedToo) {
  run_in_hook("for score = 1, 40000 do game:set_score(1, score) end");
  EXPECT_HAS(stopped, "main.lua:2: the script ");
  EXPECT_LT(match->commands().size(), 33000U);

  // A built-in hook counts as a change to every ship.
  settings.drones = {{.count = 200, .speed = 0}};
  run_in_hook("for _ = 1, 200 do standard.on_tick(game) end");
  EXPECT_HAS(stopped, "main.lua:2: the script makes more than 32768 changes");
}

TEST_F(ScriptLimits, EndlessRoundsWithinOneAnotherEnd) {
  settings.respawn_seconds = 0;
  start(
      "function on_new_round(game) standard.end_round(game) standard.on_tick(game) end\n"
      "function on_start(game) standard.end_round(game) end");
  run(1);
  EXPECT_HAS(errors, "stack overflow");
}

TEST(TimeBudget, PardonsOneStallOfTheMachineButNotASecond) {
  script::TimeBudget budget;
  budget.earn(std::chrono::milliseconds(50), std::chrono::milliseconds(50));
  budget.start();
  for (const bool is_second : {false, true}) {
    for (const std::clock_t end = std::clock() + CLOCKS_PER_SEC / 10; std::clock() < end;) {
    }
    EXPECT_EQ(budget.is_spent(), is_second);
  }
}

}  // namespace
}  // namespace homing
