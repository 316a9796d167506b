#include <gtest/gtest.h>

#include "bots/script/bot_methods.hpp"
#include "unit/bots/scripts.hpp"
#include "unit/scripting/annotations.hpp"

namespace homing::bots {
namespace {

TEST(Scenario, ReadsEveryDeclaration) {
  const Scenario scenario = load_text(R"(
    scenario { seed = 9, stages = { { duration = 1.5, target = 6.0 } }, thresholds = { "valid==true" } }
    group { name = "far", count = 3, room = "r", rooms = 2, mode = "m", team = "red", token = "t",
            transport = "tcp", encoding = "plain", net = "latency=75,loss=5", behaviour = print }
    group { spectate = true })");

  EXPECT_EQ(scenario.seed, 9U);
  EXPECT_EQ(scenario.stages, (std::vector<Stage>{{1.5, 6}}));
  EXPECT_EQ(scenario.thresholds.at(0).key, "valid");
  const Group& far = scenario.groups.at(0);
  EXPECT_EQ(std::tie(far.name, far.count, far.rooms), std::make_tuple("far", 3, 2));
  EXPECT_EQ(far.options.room + far.options.mode + far.options.team + far.options.token, "rmredt");
  EXPECT_EQ(far.options.transport, Transport::tcp);
  EXPECT_EQ(far.options.encoding, Encoding::plain);
  EXPECT_EQ(far.options.net.latency_ms, 75);
  EXPECT_TRUE(scenario.groups.at(1).options.spectate);
}

TEST(Scenario, AWrongDeclarationNamesItsLineAndWhatIsAllowed) {
  const std::pair<const char*, const char*> cases[] = {
      {"group { behavior = print }", "unknown key \"behavior\"; the keys are name, count"},
      {"group { count = 2 }", "needs a behaviour"},
      {"group { count = 0 }", "count must be a whole number from 1 to 100000, not 0"},
      {"group { count = 1.5 }", "not 1.5"},
      {"group { count = '3' }", "not a string"},
      {"group { transport = 'quic' }", "one of auto, udp, tcp"},
      {"group { net = 'loss=200' }", "loss must be a number from 0 to 100"},
      {"group { print }", "a value has no key"},
      {"group()", "expected a table"},
      {"scenario { duration = 0/0 }", "duration must be a number"},
      {"scenario { stages = { duration = 1, target = 1 } }", "stages must be a list"},
      {"scenario { stages = { { target = 1 } } }", "needs both"},
      {"scenario { stages = { { duration = 1, target = 0 } } }", "no stage has any bots"},
      {"scenario { duration = 1, stages = { { duration = 1, target = 1 } } }", "either"},
      {"scenario { thresholds = { 'rtt_ms.p95<1' } }", "it has rtt_ms.p50, rtt_ms.p99"},
      {"scenario {} scenario {}", "only one"},
  };
  for (const auto& [text, fault] : cases) {
    const std::string error = error_of(std::string("\n") + text);
    EXPECT_HAS(error, "test.lua:2: ");
    EXPECT_HAS(error, fault);
  }
  EXPECT_HAS(error_of(""), "declares no group");
}

TEST(Scenario, ReadsFilesAsWindowsEditorsSaveThem) {
  const std::string text = "-- 説明\r\ngroup {\r\n name = 'ミサイル', behaviour = print }\r\n";
  EXPECT_EQ(load_text("\xEF\xBB\xBF" + text + "\x1A").groups.at(0).name, "ミサイル");
  EXPECT_HAS(error_of("\xEF\xBB\xBF" + text + "oops()"), "test.lua:4: ");
  EXPECT_HAS(error_of(std::string("\xFF\xFEg\0r\0", 6)), "UTF-16");
  EXPECT_HAS(error_of(std::string("g\0r\0", 4)), "UTF-16");
}

TEST(Scenario, MayStartWithAnInterpreterLine) {
  EXPECT_HAS(error_of("#!/usr/bin/env homing-bots\noops()"), "test.lua:2: ");
}

TEST(Scenario, EveryMethodAndKeyHasItsAnnotation) {
  const std::set<std::string> annotated = annotated_names("bots.lua");
  for (const auto methods : {sense_methods(), action_methods(), weapon_methods()}) {
    for (const luaL_Reg& method : methods) {
      EXPECT_TRUE(annotated.contains("Bot." + std::string(method.name))) << method.name;
    }
  }

  // The error for a wrong argument lists the keys.
  for (const auto& [call, owner] : {std::pair("group()", "Group."), {"scenario()", "Scenario."}}) {
    const std::string error = error_of(call);
    std::istringstream keys(error.substr(error.find("the keys ")).substr(9));
    for (std::string key; std::getline(keys >> std::ws, key, ',');) {
      EXPECT_TRUE(annotated.contains(owner + key)) << key;
    }
  }
}

TEST(Scenario, BuiltInsAreOrdinaryFiles) {
  for (const std::string name : {"dogfight", "barrage", "churn"}) {
    const std::string path = HOMING_TESTS_DIR "/../client-sample/bots/scenarios/" + name + ".lua";
    EXPECT_EQ(read_scenario(name).text, read_scenario(path).text);
    EXPECT_EQ(error_of(read_scenario(name).text), "");
  }
}

}  // namespace
}  // namespace homing::bots
