#include <gtest/gtest.h>
#include <png.h>
#include <sys/socket.h>

#include <csignal>

#include "end-to-end/support/server_process.hpp"
#include "end-to-end/viewer/display.hpp"
#include "homing/client.hpp"
#include "viewer/scene/camera.hpp"

namespace homing::test {
namespace {

constexpr glm::vec3 kDronePosition{5, 4, 6};

constexpr const char* kOneStillDrone = R"(
[server]
drain_seconds = 0

[[spawn_points]]
position = [0, 0, 0]
heading = [0, 0, 1]

[[weapons]]
speed = 4
turn_rate = 75
damage = 0

[[weapons]]
name = "short"
lock_range = 1

[[drones]]
speed = 0
position = [5, 4, 6]
)";

bool is_flame(Rgb pixel) {
  return pixel.r > 130 && pixel.r > pixel.b + 60;
}

bool is_green(Rgb pixel) {
  return pixel.g > 200 && pixel.r < 130 && pixel.b < 180;
}

bool is_white(Rgb pixel) {
  return pixel.r > 170 && pixel.g > 170 && pixel.b > 170;
}

/// Where a point is in the window of a player who has not moved.
glm::ivec2 pixel_of(glm::vec3 point) {
  return *viewer::Camera(viewer::chase_pose({}, 0.5F), VirtualDisplay::kSize).project(point);
}

class ClientWindow : public testing::Test {
 protected:
  void SetUp() override {
    window = display.focus_window("default on");
    ASSERT_TRUE(eventually([&] { return shows_near(kDronePosition, 30, is_flame); }));
    ASSERT_TRUE(watch_until([](const World& world) { return world.ships.size() == 2; }));
  }

  bool shows_near(glm::vec3 point, int reach, bool (*test)(Rgb)) const {
    return display.count(pixel_of(point) - reach, glm::ivec2(2 * reach), test) > 0;
  }

  bool watch_until(const std::function<bool(const World&)>& condition) {
    return eventually([&] {
      spectator.poll();
      return condition(spectator.sample());
    });
  }

  ServerProcess server{{.toml = kOneStillDrone}};
  VirtualDisplay display;
  ScratchFolder folder;
  std::string screenshot = folder.path() / "last.png";
  Process player{
      {program("homing-client"), "--server", server.address(), "--screenshot", screenshot},
      display.process_options()};
  Client spectator{{.server = server.address(), .spectate = true}};
  std::string window;
};

TEST_F(ClientWindow, AClickOnADroneSendsAMissileCurvingIntoIt) {
  // The server's word: the missile swings wide of the straight line, and then hits.
  display.click(pixel_of(kDronePosition));
  const glm::vec3 straight = glm::normalize(kDronePosition);
  const auto on_straight_line = [&](glm::vec3 point) {
    return straight * glm::dot(point, straight);
  };
  const auto swing = [&](glm::vec3 point) { return glm::distance(point, on_straight_line(point)); };
  glm::vec3 widest(0);
  ASSERT_TRUE(watch_until([&](const World& world) {
    for (const MissileView& missile : world.missiles) {
      widest = swing(missile.pose.position) > swing(widest) ? missile.pose.position : widest;
    }
    return std::ranges::any_of(world.events, [](const Event& event) {
      return event.type == EventType::hit && glm::distance(event.position, kDronePosition) < 1;
    });
  }));
  EXPECT_GT(swing(widest), 0.7F);

  // The window's: a held trigger sends more along that curve, and none along the straight line.
  display.xdotool({"keydown", "space"});
  EXPECT_TRUE(eventually([&] { return shows_near(widest, 4, is_flame); }));
  EXPECT_FALSE(shows_near(on_straight_line(widest), 4, is_flame));
  EXPECT_TRUE(eventually([&] { return shows_near(kDronePosition, 70, is_green); }))
      << "no lock marker";
}

TEST_F(ClientWindow, ARefusedShotIsExplained) {
  const auto is_explained = [&] { return display.count({500, 628}, {280, 20}, is_flame) > 100; };
  EXPECT_FALSE(is_explained());
  display.xdotool({"key", "2"});
  EXPECT_TRUE(eventually([&] {
    display.click(pixel_of(kDronePosition));
    return is_explained();
  }));
}

TEST_F(ClientWindow, TheKeyboardFliesTheShip) {
  display.xdotool({"keydown", "w", "keydown", "d", "keydown", "Up"});
  EXPECT_TRUE(watch_until([](const World& world) {
    return std::ranges::any_of(world.ships, [](const ShipView& ship) {
      return ship.velocity.x > 1 && ship.velocity.y > 1 && ship.velocity.z > 1;
    });
  }));
}

TEST_F(ClientWindow, ThePictureFollowsAResizeAndIsSavedOnQuitting) {
  const auto has_health_bar = [&] { return display.count({0, 440}, {200, 60}, is_green) > 100; };
  EXPECT_FALSE(has_health_bar());
  display.xdotool({"windowsize", window, "801", "503"});
  ASSERT_TRUE(eventually(has_health_bar));

  display.xdotool({"key", "Escape"});
  ASSERT_EQ(player.wait(), 0) << player.log();
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_file(&image, screenshot.c_str()));
  EXPECT_EQ(glm::ivec2(image.width, image.height), glm::ivec2(801, 503));
  png_image_free(&image);
}

TEST_F(ClientWindow, SaysWhyTheConnectionEnded) {
  const auto has_reason = [&] { return display.count({240, 350}, {800, 20}, is_white) > 150; };
  EXPECT_FALSE(has_reason());
  spectator.leave();
  server.process().signal(SIGTERM);
  EXPECT_EQ(display.focus_window("Disconnected from"), window);
  EXPECT_TRUE(eventually(has_reason));
}

TEST(ClientWithoutDisplay, SavesAPictureOfTheLevelsMesh) {
  const ScratchFolder folder;
  const std::string floor =
      folder.write("floor.obj", "v -99 -2 -99\nv 99 -2 -99\nv 0 -2 99\nf 1 2 3\n");
  const ServerProcess server({.toml = "meshes = [{ file = '" + floor + "' }]" + kOneStillDrone});
  const std::string screenshot = folder.path() / "last.png";
  const Finished client =
      run({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", program("homing-client"), "--server",
           server.address(), "--duration", "0.5", "--screenshot", screenshot},
          {.environment = {"XDG_CACHE_HOME=" + folder.path().string()}});
  ASSERT_EQ(client.exit_code, 0) << client.log;

  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_file(&image, screenshot.c_str()));
  image.format = PNG_FORMAT_RGB;
  std::vector<glm::u8vec3> pixels(std::size_t{image.width} * image.height);
  ASSERT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  const Rgb grass = pixels.at(600 * image.width + 350);
  EXPECT_GT(grass.g, std::max(grass.r, grass.b) + 10);
}

TEST(ClientWithoutServer, SaysInItsWindowWhyItCouldNotJoin) {
  const Descriptor not_listening = bind_socket(SOCK_STREAM);
  const std::string address = "127.0.0.1:" + std::to_string(local_port(not_listening));
  const VirtualDisplay display;
  Process player({program("homing-client"), "--server", address}, display.process_options());

  EXPECT_FALSE(display.focus_window("Could not join " + address).empty());
  EXPECT_TRUE(eventually([&] { return display.count({240, 350}, {800, 20}, is_white) > 150; }));
  display.xdotool({"key", "Escape"});
  EXPECT_EQ(player.wait(), 1);
  EXPECT_NE(player.log().find("refused"), std::string::npos) << player.log();
}

}  // namespace
}  // namespace homing::test
