// Runs the clients that are written in other languages against a real server.

#include <gtest/gtest.h>

#include <sstream>

#include "end-to-end/support/server_process.hpp"
#include "homing/homing.h"

namespace homing::test {
namespace {

constexpr const char* kFiringRange = R"(
[arena]
size = 50

[[spawn_points]]
position = [0, 0, 0]
heading = [0, 0, 1]

[[weapons]]
name = "dart"
speed = 12

[[weapons]]
name = "cloud"
salvo = 64
spread = 20
cooldown = 0.05
speed = 0.1
lifetime = 120

[[drones]]
speed = 0
position = [4, 2, 12]

[[spheres]]
position = [-20, 0, 0]
radius = 2

[[boxes]]
position = [0, -20, 0]
size = [1, 2, 3]
)";

/// The examples must turn round before they can lock.
ServerSetup drone_astern() {
  return {.toml = kFiringRange, .flags = {"--set", "drones.0.position=[6,3,-8]"}};
}

bool mentions(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

TEST(CApi, AProgramInCJoinsFiresAndHits) {
  ServerProcess server({.toml = kFiringRange});
  const Finished test = run({HOMING_C_TEST, server.address()});
  EXPECT_EQ(test.exit_code, 0) << test.log;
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

#ifdef HOMING_CSHARP_DIR

Finished run_mono(const std::string& assembly, const ServerProcess& server) {
  const std::string libraries = std::filesystem::path(HOMING_C_LIBRARY).parent_path();
  return run({"mono", HOMING_CSHARP_DIR "/" + assembly, server.address()},
             {.environment = {"LD_LIBRARY_PATH=" + libraries}});
}

TEST(CSharp, TheExampleJoinsFiresAndSeesItsHit) {
  const Finished example = run_mono("FirstHit.exe", ServerProcess(drone_astern()));
  EXPECT_EQ(example.exit_code, 0) << example.log;
  EXPECT_TRUE(mentions(example.output, "hit ship 1")) << example.output;
}

TEST(CSharp, TheBindingMatchesTheHeaderAndAllocatesNothingInAFrame) {
  const Finished test = run_mono("BindingTest.exe", ServerProcess({.toml = kFiringRange}));
  ASSERT_EQ(test.exit_code, 0) << test.log;

  std::istringstream sizes(test.output);
  for (const std::size_t expected :
       {sizeof(homing_options), sizeof(homing_status), sizeof(homing_room), sizeof(homing_weapon),
        sizeof(homing_sphere), sizeof(homing_box), sizeof(homing_roster_entry), sizeof(homing_ship),
        sizeof(homing_missile), sizeof(homing_event), sizeof(homing_shot_news)}) {
    std::size_t size = 0;
    sizes >> size;
    EXPECT_EQ(size, expected) << test.output;
  }
}

#endif

#ifdef HOMING_HAS_NPM

TEST(TypeScript, TheExampleJoinsFiresAndSeesItsHit) {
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
}

#endif

}  // namespace
}  // namespace homing::test
