#include <gtest/gtest.h>

#include "unit/bots/scripts.hpp"

namespace homing::bots {
namespace {

TEST(Sandbox, ErrorsNameTheFileAndLine) {
  EXPECT_HAS(error_of("\n\nlocal x = = 1"), "test.lua:3: unexpected symbol");
  EXPECT_HAS(error_of("\nlocal x = nil\nx.y = 1"), "test.lua:3: attempt to index");
  EXPECT_HAS(error_of("\nerror({})"), "test.lua:2: error with a table value");
  EXPECT_HAS(error_of("\nerror('bare', 0)"), "test.lua:2: bare");
  EXPECT_HAS(error_of("\nlocal function f() return 1 + f() end f()"), "test.lua:2: stack overflow");
}

TEST(Sandbox, ALongPathIsNotCutShort) {
  const std::string path = std::string(100, 'd') + "/test.lua";
  Interpreter interpreter({path, "error('x')"});
  try {
    load_scenario(interpreter);
    FAIL();
  } catch (const ScriptError& error) {
    EXPECT_EQ(error.what(), path + ":1: x");
  }
}

TEST(Sandbox, StopsAndNamesAnEndlessLoop) {
  EXPECT_HAS(error_of("\nwhile true do end"), "test.lua:2: endless loop");
}

TEST(Sandbox, PcallDoesNotEscapeTheLimits) {
  EXPECT_HAS(error_of("while true do pcall(function()\nwhile true do end\nend) end"),
             "test.lua:2: endless loop");
  EXPECT_HAS(error_of("\npcall(string.rep, 'x', 1 << 30)\n" + kOneGroup),
             "test.lua:2: the script needs more than 256 MB");
}

TEST(Sandbox, AClosingVariableDoesNotEscapeTheLimits) {
  EXPECT_HAS(error_of(R"(
    local function spin() while true do end end
    pcall(function() local guard <close> = setmetatable({}, {__close = spin}) spin() end))"),
             "test.lua:2: endless loop");
}

TEST(Sandbox, PcallStillCatchesOrdinaryErrors) {
  EXPECT_EQ(error_of(R"(
    local ok, why = pcall(error, "no")
    assert(ok == false and why == "no")
    local fine, a, b = pcall(function(x) return x, 2 end, 1)
    assert(fine and a == 1 and b == 2) )" +
                     kOneGroup),
            "");
}

TEST(Sandbox, LimitsMemoryButNotGarbage) {
  // 8 MB a turn: under ThreadSanitizer, all 320 MB in one turn would meet the time limit first.
  const auto error_of_forty_turns = [](const std::string& place) -> std::string {
    Interpreter interpreter({"test.lua", ""});
    Dice dice(0);
    const auto run = [&](const std::string& text) {
      interpreter.for_turn(dice).run({"test.lua", text});
    };
    run("kept = {}");
    try {
      for (int turn = 0; turn < 40; ++turn) {
        run("\n" + place + " = ('x'):rep(1 << 10):rep(1 << 13)");
      }
    } catch (const ScriptError& error) {
      return error.what();
    }
    return "";
  };
  EXPECT_HAS(error_of_forty_turns("kept[#kept + 1]"),
             "test.lua:2: the script needs more than 256 MB");
  EXPECT_EQ(error_of_forty_turns("local dropped"), "");
}

TEST(Sandbox, OffersNothingThatReachesOutOrRunsUnwatched) {
  for (const std::string name : {"io", "os", "package", "debug", "load", "loadfile", "dofile",
                                 "coroutine", "xpcall", "collectgarbage"}) {
    EXPECT_EQ(error_of("assert(" + name + " == nil) " += kOneGroup), "") << name;
  }
  EXPECT_HAS(error_of("setmetatable({}, {__gc = print})"), "__gc is not available");
  EXPECT_HAS(error_of("\x1bLua"), "binary chunk");
}

TEST(Sandbox, StopsAndNamesALoopInsideALibraryCall) {
  EXPECT_HAS(error_of("\nstring.find(('a'):rep(200), ('a*'):rep(20) .. 'b')"),
             "test.lua:2: endless loop: 3 s of work");
}

TEST(Sandbox, RandomNumbersCoverExactlyTheirRange) {
  EXPECT_EQ(error_of(R"(
    local seen = {}
    for _ = 1, 1000 do
      local share = math.random()
      assert(share >= 0 and share < 1)
      seen[math.random(3)] = true
      seen[math.random(4, 6)] = true
    end
    assert(#seen == 6 and not seen[0]) )" +
                     kOneGroup),
            "");
}

TEST(Dice, DependOnTheSeedAndTheBot) {
  EXPECT_EQ(Dice(7, 1).share(), Dice(7, 1).share());
  EXPECT_NE(Dice(7, 1).share(), Dice(7, 2).share());
  EXPECT_NE(Dice(7, 1).share(), Dice(8, 1).share());
}

}  // namespace
}  // namespace homing::bots
