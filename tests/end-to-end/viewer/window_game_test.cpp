#include <gtest/gtest.h>

#include "end-to-end/echo_game.hpp"
#include "end-to-end/viewer/display.hpp"
#include "homing/client.hpp"

namespace homing::test {
namespace {

bool is_lettering(Rgb pixel) {
  return pixel.r > 150 && pixel.g > 150 && pixel.b > 150;
}

class GameWindow : public testing::Test {
 protected:
  void SetUp() override {
    window = display.focus_window("default on");
    ASSERT_TRUE(eventually([&] { return has_text({18, 66}, {244, 76}); })) << "no properties";
    ASSERT_TRUE(eventually([&] { return !spectator_sees().ships.empty(); }));
  }

  [[nodiscard]] bool has_text(glm::ivec2 corner, glm::ivec2 size) const {
    return display.count(corner, size, is_lettering) > 60;
  }

  const World& spectator_sees() {
    spectator.poll();
    return spectator.sample();
  }

  std::string next_message() {
    std::vector<GameMessage> messages;
    eventually([&] {
      spectator_sees();
      spectator.take_messages(messages);
      return !messages.empty();
    });
    return messages.size() == 1 ? messages[0].kind + "=" + messages[0].data : "not one message";
  }

  /// From a second player, who stays until the rules have passed it on.
  void tell_rules(const std::string& kind, const std::string& data) {
    const Process teller({program("homing-client"), "--server", server.address(), "--print",
                          "--send", kind + "=" + data});
    ASSERT_EQ(next_message(), kind + "=" + data);
  }

  ServerProcess server{echo_game()};
  VirtualDisplay display;
  Process player{{program("homing-client"), "--server", server.address()},
                 display.process_options()};
  Client spectator{{.server = server.address(), .spectate = true}};
  std::string window;
};

TEST_F(GameWindow, TypingSendsChatAndDoesNotFlyOrQuit) {
  const auto has_chat = [&] { return has_text({18, 482}, {200, 20}); };
  EXPECT_FALSE(has_chat());
  display.xdotool({"key", "Return", "n", "o", "Escape"});
  display.xdotool({"key", "Return", "type", "--delay", "40", "wwww dddd rrrr x"});
  display.xdotool({"key", "BackSpace", "exclam", "Return"});
  EXPECT_EQ(next_message(), "chat=wwww dddd rrrr !");
  EXPECT_TRUE(eventually(has_chat));
  const Pose pose = spectator_sees().ships.back().pose;
  EXPECT_EQ(pose.position, glm::vec3(0));
  EXPECT_GT(std::abs(pose.rotation.w), 0.9999F);

  display.xdotool({"keydown", "w"});
  EXPECT_TRUE(eventually([&] { return spectator_sees().ships.back().pose.position.z > 0.5F; }));
}

TEST_F(GameWindow, AnAnnouncementIsABanner) {
  const auto has_banner = [&] { return has_text({500, 222}, {280, 34}); };
  EXPECT_FALSE(has_banner());
  tell_rules("announce", "Round two");
  EXPECT_TRUE(eventually(has_banner));
}

TEST_F(GameWindow, AWeaponThatARestartTookAwayIsNoLongerChosen) {
  // The chosen weapon's name is white, and one weapon's card lies across the gap between two.
  const auto has_one_chosen_weapon = [&] { return has_text({606, 670}, {44, 20}); };
  display.xdotool({"key", "2"});
  ASSERT_TRUE(eventually([&] { return has_text({672, 670}, {60, 20}); }));
  EXPECT_FALSE(has_one_chosen_weapon());
  tell_rules("mode", "wide");
  EXPECT_TRUE(eventually(has_one_chosen_weapon));
}

TEST_F(GameWindow, AFinishedMatchIsANormalEnd) {
  tell_rules("mode", "brief");
  EXPECT_EQ(display.focus_window("The match is over"), window);
  display.xdotool({"key", "Escape"});
  EXPECT_EQ(player.wait(), 0) << player.log();
}

}  // namespace
}  // namespace homing::test
