#include "viewer/draw/canvas.hpp"

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <random>

#include "unit/viewer/unseen_window.hpp"
#include "viewer/draw/fonts.hpp"
#include "viewer/scene/solid.hpp"

namespace homing::viewer {
namespace {

class Drawing : public testing::Test, protected UnseenWindow {};

TEST_F(Drawing, LightSaturatesOneChannelAtATime) {
  canvas.rectangle({0, 0}, {8, 8}, Ink(0xF0, 0x10, 0x20, 0) / 255.0F);
  canvas.rectangle({0, 0}, {8, 8}, Ink(0x80, 0x20, 0x40, 0) / 255.0F);
  EXPECT_EQ(pixel({4, 4}), Pixel(0xFF, 0x30, 0x60));
}

TEST_F(Drawing, ASolidHidesWhatIsBehindItForOneFrame) {
  const auto draw_far_light = [&] {
    const Ink red(1, 0, 0, 0);
    canvas.triangle({{0, 0, 0.001F}, red}, {{3000, 0, 0.001F}, red}, {{0, 3000, 0.001F}, red});
  };
  const Camera camera({}, canvas.size());
  Solid cube(cube_model());
  cube.add(camera, {{0, 0, 5}}, glm::vec3(1), Colour(1));
  use_solid_shader(build_solid_shader(), camera, {});
  cube.draw();
  const Pixel stone = pixel({640, 360});
  draw_far_light();
  EXPECT_NE(stone, Pixel(0));
  EXPECT_EQ(pixel({640, 360}), stone);
  EXPECT_EQ(pixel({100, 360}), Pixel(255, 0, 0));

  clear();
  draw_far_light();
  EXPECT_EQ(pixel({640, 360}), Pixel(255, 0, 0));
}

TEST_F(Drawing, AnyCoordinatesAreSafe) {
  constexpr float kHuge = std::numeric_limits<float>::infinity();
  constexpr std::array kValues{-kHuge, -1e30F, -3.0F, 0.0F,
                               0.5F,   7.3F,   15.5F, 15.499999F,
                               16.0F,  1e9F,   kHuge, std::numeric_limits<float>::quiet_NaN()};
  std::minstd_rand random;
  const auto point = [&] {
    return Spot{kValues[random() % kValues.size()], kValues[random() % kValues.size()], 1};
  };

  canvas.start_frame({16, 16});
  for (int i = 0; i < 5000; ++i) {
    canvas.triangle({point(), Ink(0.5F)}, {point(), Ink(0.5F)}, {point(), Ink(0.5F)});
    canvas.line({point(), Ink(1)}, {point(), Ink(1), static_cast<float>(1 + i % 2)});
    canvas.glow(point(), 5, Colour(1));
  }
  EXPECT_GT(drawn(), 0);
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

TEST_F(Drawing, AGlowSpreadsLightButNotAroundTheEdge) {
  canvas.glow({1275, 48, 1}, 30, Colour(1));
  EXPECT_GT(pixel({1260, 48}).r, 0);
  EXPECT_EQ(drawn({1240, 15}, {40, 66}), drawn());
}

TEST_F(Drawing, FontsDrawOtherScriptsAndSurviveBrokenText) {
  Fonts fonts;
  const auto picture_of = [&](const std::string& text) {
    clear();
    const Lettering& lettering = fonts.render(text, 16, false);
    canvas.stamp(lettering.texture, {0, 0}, lettering.size, Ink(1));
    return window.pixels();
  };
  EXPECT_TRUE(picture_of("Зоя") != picture_of("Ада"));
  EXPECT_GT(fonts.render("a\xFF\xE6", 16, false).size.x, 0);
  EXPECT_EQ(fonts.render("", 16, false).size.x, 0);
}

}  // namespace
}  // namespace homing::viewer
