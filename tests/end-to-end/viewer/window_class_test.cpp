#include <gtest/gtest.h>

#include "end-to-end/support/server_process.hpp"
#include "end-to-end/viewer/display.hpp"
#include "homing/client.hpp"

namespace homing::test {
namespace {

constexpr WeaponIndex kFlare = 1;

constexpr const char* kTwoClasses = R"(
server.drain_seconds = 0
spheres = []
boxes = []
arena.size = 2000
spawn_points = [{ position = [0, 0, 0], heading = [0, 0, 1] }]
drones = [{ speed = 0, position = [2, 0, 9] }, { speed = 0, position = [-2, 0, 9] }]
weapons = [{ name = "pair", salvo = 2, locks = 2, lock_seconds = 0.2, damage = 0 },
           { name = "flare", turn_rate = 0, decoy_range = 10, damage = 0 }]
classes = [{ name = "plain", weapons = ["pair"] },
           { name = "agile", strafe_speed = 3, boost_speed = 20, boost_seconds = 1 }]
)";

/// Destroys the ship of whoever chats.
constexpr const char* kRules = R"(
function on_message(game, ship) game:destroy(ship.id) end
)";

class ClassWindow : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_FALSE(display.focus_window("default on").empty());
    ASSERT_TRUE(watch_until([](const World& world) { return world.ships.size() == 3; }));
  }

  bool watch_until(const std::function<bool(const World&)>& condition) {
    return eventually([&] {
      spectator.poll();
      return condition(spectator.sample());
    });
  }

  ScratchFolder folder;
  ServerProcess server{
      {.toml = "rules.script = '" + folder.write("rules.lua", kRules) + "'" + kTwoClasses}};
  VirtualDisplay display;
  Process player{{program("homing-client"), "--server", server.address(), "--class", "agile"},
                 display.process_options()};
  Client spectator{{.server = server.address(), .spectate = true}};
};

TEST_F(ClassWindow, TheKeyboardLocksTwoShipsFlaresStrafesAndBoosts) {
  display.xdotool({"keydown", "space"});
  EXPECT_TRUE(watch_until([](const World& world) {
    return world.missiles.size() > 1 && world.missiles[0].launched == world.missiles[1].launched &&
           world.missiles[0].target != world.missiles[1].target;
  }));

  display.xdotool({"keyup", "space", "key", "x"});
  EXPECT_TRUE(watch_until([](const World& world) {
    return std::ranges::count(world.missiles, kFlare, &MissileView::weapon) > 0;
  }));

  display.xdotool({"keydown", "l", "keydown", "i", "key", "shift"});
  EXPECT_TRUE(watch_until([](const World& world) {
    const glm::vec3 velocity = world.ships.back().velocity;
    return velocity.x > 2 && velocity.y > 2 && velocity.z > 19;
  }));
}

TEST_F(ClassWindow, TheMenuChoosesTheClassOfTheNextLife) {
  EXPECT_EQ(spectator.roster().back().ship_class, 2);
  display.xdotool({"key", "m", "1", "Return", "a", "Return"});
  EXPECT_TRUE(watch_until([&](const World& /*world*/) {
    return spectator.roster().back().alive && spectator.roster().back().ship_class == 1;
  }));
}

}  // namespace
}  // namespace homing::test
