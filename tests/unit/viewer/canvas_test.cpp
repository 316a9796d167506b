#include "viewer/draw/canvas.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <limits>
#include <random>

#include "viewer/draw/fonts.hpp"
#include "viewer/draw/haze.hpp"

namespace homing::viewer {
namespace {

constexpr std::array<glm::vec2, 4> kLeftHalf{{{0, 0}, {8, 0}, {8, 16}, {0, 16}}};

TEST(Canvas, LightSaturatesOneChannelAtATime) {
  EXPECT_EQ(added(0xF01020, 0x802040), 0xFF3060U);
  EXPECT_EQ(added(0x10F0F0, 0x10F0F0), 0x20FFFFU);
}

TEST(Canvas, ASolidHidesWhatIsBehindItForOneFrame) {
  Canvas canvas({16, 16});
  const auto draw_far_line = [&] {
    canvas.line({{0, 4.5F}, 1, 1, 0.1F}, {{16, 4.5F}, 1, 1, 0.1F}, 0xFE0000, Blend::add);
  };
  canvas.polygon(kLeftHalf, {0, 0, 0.5F}, 0x000080);
  canvas.polygon(kLeftHalf, {0, 0, 0.2F}, 0x008000);
  draw_far_line();
  EXPECT_EQ(canvas.row(4)[7], 0x000080U);
  EXPECT_EQ(canvas.row(4)[8], 0xFE0000U);

  canvas.start_frame({16, 16});
  draw_far_line();
  EXPECT_EQ(canvas.row(4)[7], 0xFE0080U);
}

// The sanitizer builds see any write outside the picture.
TEST(Canvas, AnyCoordinatesAreClipped) {
  constexpr float kHuge = std::numeric_limits<float>::infinity();
  constexpr std::array kValues{-kHuge, -1e30F, -3.0F, 0.0F,
                               0.5F,   7.3F,   15.5F, 15.499999F,
                               16.0F,  1e9F,   kHuge, std::numeric_limits<float>::quiet_NaN()};
  std::minstd_rand random;
  const auto point = [&] {
    return glm::vec2{kValues[random() % kValues.size()], kValues[random() % kValues.size()]};
  };

  Canvas canvas({16, 16});
  for (int i = 0; i < 5000; ++i) {
    canvas.polygon(std::array{point(), point(), point()}, {0, 0, 1}, 0x808080);
    canvas.line({point()}, {point(), 1, static_cast<float>(1 + i % 2)}, 0xFFFFFF, Blend::add);
    canvas.glow(point(), 5, 2, 0xFFFFFF);
    canvas.spark(point(), 2, 0xFFFFFF);
  }
  EXPECT_LE(std::ranges::max(canvas.pixels()), 0xFFFFFFU);
  EXPECT_GT(std::ranges::max(canvas.pixels()), 0U);
}

TEST(Haze, CoversACanvasOfAnySize) {
  for (const glm::ivec2 size : {glm::ivec2(2, 2), glm::ivec2(16, 8), glm::ivec2(61, 47)}) {
    Canvas canvas(size);
    Haze haze;
    haze.fill(size, [](glm::vec2) { return Colour(1, 0, 0.2F); });
    haze.draw(canvas, Blend::cover);
    EXPECT_EQ(std::ranges::count(canvas.pixels(), 0xFF0033U), size.x * size.y);
  }
}

TEST(Haze, BloomSpreadsLightButNotAroundTheEdge) {
  Canvas canvas({203, 101});
  canvas.rectangle({190, 40}, {13, 16}, 0xFFFFFF, 1);
  Haze haze;
  haze.bloom_from(canvas);
  haze.draw(canvas, Blend::add);
  EXPECT_GT(canvas.row(48)[180], 0U);
  EXPECT_EQ(canvas.row(48)[0], 0U);
}

TEST(Fonts, DrawOtherScriptsAndSurviveBrokenText) {
  Fonts fonts;
  const Mask cyrillic = fonts.render("Зоя", 16, false);
  EXPECT_NE(cyrillic.coverage, fonts.render("Ада", 16, false).coverage);
  EXPECT_GT(fonts.render("a\xFF\xE6", 16, false).size.x, 0);
  EXPECT_TRUE(fonts.render("", 16, false).coverage.empty());
}

}  // namespace
}  // namespace homing::viewer
