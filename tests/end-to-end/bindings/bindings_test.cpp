// Runs the clients that are written in other languages against a real server.

#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "end-to-end/echo_game.hpp"
#include "homing/homing.h"

namespace homing::test {
namespace {

constexpr const char* kFiringRange = HOMING_TESTS_DIR "/end-to-end/bindings/firing_range.toml";

constexpr const char* kRamp = "meshes=[{file='" HOMING_TESTS_DIR "/end-to-end/bindings/ramp.obj'}]";

/// The examples must turn round, and then hold a lock.
ServerSetup drone_astern() {
  return {.flags = {"--set", "drones.0.position=[6,3,-8]", "--set", "weapons.0.lock_seconds=0.2",
                    "--set", kRamp},
          .config = kFiringRange};
}

ServerSetup combat() {
  return {.config = HOMING_TESTS_DIR "/end-to-end/bindings/combat.toml"};
}

bool mentions(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

TEST(CApi, AProgramInCJoinsFiresAndHits) {
  ServerProcess server({.config = kFiringRange});
  const Finished test = run({HOMING_C_TEST, server.address()});
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(CApi, AProgramInCLocksBoostsInterceptsAndChangesClass) {
  ServerProcess server(combat());
  const Finished test = run({HOMING_C_COMBAT_TEST, server.address()});
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(CApi, AProgramInCTalksToAGamesRulesAndFollowsARestart) {
  ServerProcess server(echo_game());
  const Finished test = run({HOMING_C_GAME_TEST, server.address()});
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(CApi, AProgramInCFollowsALevelsDownloadAndFindsItInItsCache) {
  // Rubble, which packs badly.
  constexpr int kTriangles = 8000;
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> metres(10, 20);
  std::ostringstream obj;
  for (int corner = 1; corner <= 3 * kTriangles; ++corner) {
    obj << "v " << metres(random) << ' ' << -metres(random) << ' ' << metres(random) << '\n';
    obj << (corner % 3 == 0 ? "f -3 -2 -1\n" : "");
  }
  const ScratchFolder folder;
  ServerProcess server({.toml = "limits.bytes_per_second = 150000\n[[meshes]]\nfile = '" +
                                folder.write("rubble.obj", obj.str()) + "'"});
  const Finished test = run({HOMING_C_LEVEL_TEST, server.address(), folder.path() / "уровни"});
  EXPECT_EQ(test.output, std::to_string(kTriangles)) << test.log;
}

// A field that began inside release 1's sizes would be read from an old program's padding.
TEST(CApi, NewFieldsBeginWhereRelease1sStructsEnded) {
  constexpr std::size_t kPointer = sizeof(void*);
  EXPECT_EQ(offsetof(homing_options, reserved), 7 * kPointer + 32);
  EXPECT_EQ(offsetof(homing_status, mode), 2 * kPointer + 48);
  EXPECT_EQ(offsetof(homing_roster_entry, kind), 2 * kPointer + 32);
  EXPECT_EQ(offsetof(homing_shot_news, reason), 32U);
  EXPECT_EQ(offsetof(homing_weapon, law), kPointer + 32);
  EXPECT_EQ(offsetof(homing_missile, launched), 64U);
}

TEST(CApi, TheLibraryHasASonameAndExportsOnlyItsOwnSymbols) {
  EXPECT_TRUE(mentions(run({"readelf", "-d", HOMING_C_LIBRARY}).output, "[libhoming-client.so.1]"));

  const std::string symbols = run({"nm", "-D", "--defined-only", "-j", HOMING_C_LIBRARY}).output;
  EXPECT_TRUE(mentions(symbols, "homing_connect"));
  std::istringstream lines(symbols);
  for (std::string symbol; lines >> symbol;) {
    EXPECT_TRUE(symbol.starts_with("homing_") || symbol == "HOMING_1") << symbol;
  }
}

// They launch upward, so only a missile that homes can hit.
TEST(Manual, ItsProgramsInCAndCppHitInTheDefaultArena) {
  for (const char* snippet : {HOMING_C_SNIPPET, HOMING_CPP_SNIPPET}) {
    const Finished finished = run({snippet, ServerProcess().address()});
    EXPECT_EQ(finished.exit_code, 0) << snippet << ": " << finished.log;
    EXPECT_TRUE(mentions(finished.output, "hit ship")) << snippet << ": " << finished.output;
  }
}

#ifdef HOMING_CSHARP_DIR

Finished run_mono(const std::string& assembly, const std::string& argument) {
  const std::string libraries = std::filesystem::path(HOMING_C_LIBRARY).parent_path();
  return run({"mono", HOMING_CSHARP_DIR "/" + assembly, argument},
             {.environment = {"LD_LIBRARY_PATH=" + libraries}});
}

Finished run_mono(const std::string& assembly, const ServerProcess& server) {
  return run_mono(assembly, server.address());
}

#ifdef HOMING_HAS_EMBED
TEST(CSharp, AnEmbeddedRoomAndItsClientPlayOverALossyLink) {
  const Finished test = run_mono("EmbeddingTest.exe", "");
  EXPECT_EQ(test.exit_code, 0) << test.log;
}
#endif

TEST(CSharp, TheExampleJoinsFiresAndSeesItsHit) {
  const Finished example = run_mono("FirstHit.exe", ServerProcess(drone_astern()));
  EXPECT_EQ(example.exit_code, 0) << example.log;
  EXPECT_TRUE(mentions(example.output, "hit ship 1")) << example.output;
}

TEST(CSharp, TheBindingTalksToAGamesRulesAndFollowsARestart) {
  const Finished test = run_mono("GameTest.exe", ServerProcess(echo_game()));
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(CSharp, TheBindingLocksBoostsInterceptsAndChangesClass) {
  const Finished test = run_mono("CombatTest.exe", ServerProcess(combat()));
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(CSharp, AFrameAllocatesNothingAndDoesNotCopyTheLevel) {
  const Finished test = run_mono("BindingTest.exe", ServerProcess({.config = kFiringRange}));
  EXPECT_EQ(test.exit_code, 0) << test.log;
}

TEST(CSharp, TheBindingMirrorsEveryStructFunctionAndConstantOfTheHeaders) {
  const std::string header =
      read_file(HOMING_TESTS_DIR "/../client-sample/client/include/homing/homing.h") +
      read_file(HOMING_TESTS_DIR "/../embed/include/homing/embed.h");
  const auto check = [](const std::string& text) {
    const ScratchFolder folder;
    return run_mono("MirrorTest.exe", folder.write("homing.h", text));
  };
  const Finished test = check(header);
  EXPECT_EQ(test.exit_code, 0) << test.output << test.log;

  for (const auto& [sound, spoiled] : {
           std::pair("float progress;", "float progress; uint32_t more;"),
           {"float x, y, z, w;", "float w, x, y, z;"},
           {"int64_t launched;", "int32_t launched;"},
           {"uint32_t pause_ms)", "uint64_t pause_ms)"},
           {"HOMING_VALUE_FLAG,", ""},
           {"HOMING_OWN_SHIP = 256", "HOMING_OWN_SHIP = 255"},
       }) {
    std::string text = header;
    EXPECT_EQ(check(text.replace(text.find(sound), std::strlen(sound), spoiled)).exit_code, 1)
        << sound;
  }
}

TEST(Manual, ItsProgramInCSharpHitsInTheDefaultArena) {
  const Finished snippet = run_mono("Snippet.exe", ServerProcess());
  EXPECT_EQ(snippet.exit_code, 0) << snippet.log;
  EXPECT_TRUE(mentions(snippet.output, "hit ship")) << snippet.output;
}

TEST(Unity, TheManualsScriptAndTheSampleHitOnAStandInForTheEngine) {
  const Finished snippet = run_mono("UnitySnippet.exe", ServerProcess({.config = kFiringRange}));
  EXPECT_EQ(snippet.output, "hit; background True, meshes 2, missiles True\n") << snippet.log;

  // The sample flies, so it must not reach the drone before its lock is complete.
  const ServerProcess server(
      {.flags = {"--set", "weapons.0.lock_seconds=0.2", "--set", "ship.speed=0.01", "--set", kRamp},
       .config = kFiringRange});
  const Finished sample = run_mono("Dogfight.exe", server);
  EXPECT_EQ(sample.output, "hit; background True, meshes 3, missiles True\n") << sample.log;
}

#endif

class Godot : public testing::Test {
 protected:
  void SetUp() override {
    if (std::strlen(HOMING_GODOT) == 0) {
      GTEST_SKIP() << "The add-on was not built: it needs godot on the PATH, and no sanitizer.";
    }
    const auto whole = std::filesystem::copy_options::recursive;
    std::filesystem::copy(HOMING_GODOT_PROJECT, project_.path(), whole);
    std::filesystem::copy(HOMING_TESTS_DIR "/end-to-end/bindings/godot", project_.path(), whole);
    std::filesystem::copy(HOMING_GODOT_SNIPPET, project_.path());
    const Finished imported = run_godot({"--import"}, "");
    ASSERT_EQ(imported.exit_code, 0) << imported.log;
  }

  /// Godot plays on after a script's error or warning, so its log must be empty too.
  void expect_to_pass(std::vector<std::string> arguments, const std::string& servers) {
    const Finished test = run_godot(std::move(arguments), servers);
    EXPECT_TRUE(mentions(test.output, "finished")) << test.output;
    EXPECT_EQ(test.log, "");
    EXPECT_EQ(test.exit_code, 0);
  }

 private:
  Finished run_godot(std::vector<std::string> arguments, const std::string& servers) {
    arguments.insert(arguments.begin(), {HOMING_GODOT, "--headless", "--path", project_.path()});
    const std::string home = home_.path();
    return run(arguments, {.environment = {"SERVERS=" + servers, "XDG_DATA_HOME=" + home,
                                           "XDG_CONFIG_HOME=" + home, "XDG_CACHE_HOME=" + home,
                                           "GODOT_SILENCE_ROOT_WARNING=1"}});
  }

  ScratchFolder project_;
  ScratchFolder home_;
};

TEST_F(Godot, TheAddOnPlaysInGodotsAxesAndTheDemoAndTheManualsScriptHit) {
  expect_to_pass({"-s", "addon_test.gd"},
                 ServerProcess(combat()).address() + " " + ServerProcess(echo_game()).address());

  const ScratchFolder folder;
  const std::string chat = folder.write("chat.lua", R"(
    function on_message(game, ship, kind, text) game:send(nil, kind, ship.name .. ": " .. text) end)");
  const ServerProcess server({.flags = {"--set", "rules.script=" + chat, "--set",
                                        "weapons.0.lock_seconds=0.2", "--set", kRamp},
                              .config = kFiringRange});
  expect_to_pass({"-s", "demo_test.gd", "--", "--server=" + server.address()}, "");

  expect_to_pass({"-s", "snippet_test.gd"}, ServerProcess({.config = kFiringRange}).address());
}

#ifdef HOMING_HAS_NPM

void expect_chat_to_work(const std::string& script) {
  ServerProcess server(echo_game());
  const std::string long_line(4096, 'x');
  std::string input = long_line + "\n" + long_line + "x\n";
  std::string echoes = "message 'chat' '" + long_line + "'\n";
  // More than the server takes at once, so that some must be repeated.
  for (int i = 0; i < 100; ++i) {
    input += "/count " + std::to_string(i) + "\n";
    echoes += "message 'count' '" + std::to_string(i) + "'\n";
  }
  const ScratchFolder folder;
  const std::string pipe = folder.path() / "input";
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRWXU), 0);
  std::fstream keyboard(pipe);
  Process chat(
      {"sh", "-c", R"(exec node "$0" "$1" "" wide < "$2")", script, server.address(), pipe});
  const auto prints = [&](const std::string& text) {
    return eventually([&] { return mentions(chat.output(), text.c_str()); });
  };

  ASSERT_TRUE(
      prints("room Map(4) { 'flag' => true, 'number' => 1.5, 'text' => 'a\\x00b', "
             "'whole' => 9007199254740993n }, ship Map(1) { 'ammo' => 3n }"))
      << chat.output() << chat.log();
  ASSERT_TRUE(prints("message 'welcome' 'typescript'"));
  keyboard << input << "/mode brief\n" << std::flush;
  EXPECT_EQ(chat.wait(), 0) << chat.log();

  const std::string output = chat.output();
  EXPECT_TRUE(output.starts_with("mode 'wide'\n")) << output;
  const std::size_t restart = output.find("mode 'brief'\n");
  ASSERT_NE(restart, std::string::npos) << output;
  EXPECT_TRUE(mentions(output.substr(restart), "'ammo' => 3n")) << output;
  std::string messages;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    messages += line.starts_with("message") ? line + "\n" : "";
  }
  const std::string welcome = "message 'welcome' 'typescript'\n";
  EXPECT_EQ(messages, welcome + echoes + "message 'mode' 'brief'\n" + welcome);
  EXPECT_TRUE(mentions(chat.log(), "at most 4096 bytes")) << chat.log();
}

TEST(TypeScript, OneExampleSeesItsHitAndTheOtherTalksToAGamesRules) {
  // Built in a copy, so that testing leaves nothing in the checkout.
  const ScratchFolder copy;
  const std::string folder = copy.path() / "client-sample/examples/typescript";
  for (const char* part : {"protocol/schema", "client-sample/examples/typescript",
                           "client-sample/examples/typescript/src"}) {
    std::filesystem::create_directories(copy.path() / part);
    std::filesystem::copy(std::filesystem::path(HOMING_TESTS_DIR) / ".." / part,
                          copy.path() / part);
  }
  const Finished installed = run(
      {"npm", "ci", "--prefix", folder, "--prefer-offline", "--no-audit", "--no-update-notifier"});
  ASSERT_EQ(installed.exit_code, 0) << installed.log;
  const Finished built = run({"npm", "run", "build", "--prefix", folder, "--no-update-notifier"});
  ASSERT_EQ(built.exit_code, 0) << built.output << built.log;

  ServerProcess server(drone_astern());
  const std::string script = folder + "/dist/src/first-hit.js";
  const Finished example = run({"node", script, server.address(), server.fingerprint()});
  EXPECT_EQ(example.exit_code, 0) << example.log;
  EXPECT_TRUE(mentions(example.output, "is chasing ship 1")) << example.output;
  EXPECT_TRUE(mentions(example.output, "hit ship 1")) << example.output;

  const Finished misled = run({"node", script, server.address(), std::string(64, '0')});
  EXPECT_EQ(misled.exit_code, 1);
  EXPECT_TRUE(mentions(misled.log, "another fingerprint")) << misled.log;

  expect_chat_to_work(folder + "/dist/src/chat.js");
}

#endif

}  // namespace
}  // namespace homing::test
