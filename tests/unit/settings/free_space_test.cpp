#include "settings/free_space.hpp"

#include <glm/geometric.hpp>
#include <random>

#include "unit/settings/settings_fixtures.hpp"

namespace homing {
namespace {

TEST(FreeSpace, ALevelWithoutAnyIsRefusedAndTheCauseNamed) {
  EXPECT_PRED_FORMAT2(testing::IsSubstring,
                      "game.toml:2: the level has no free space: spheres[1] fills the arena",
                      error_of("[[spheres]]\n[[spheres]]\nradius = 100"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "boxes[0] fills the arena, so a ship of radius 0.5",
                      error_of("arena.size = 60\nboxes = [{size = [59, 59, 59]}]"));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "its spheres and boxes together fill the arena",
                      error_of("boxes = [{position = [-50, 0, 0], size = [102, 99, 99]},"
                               "         {position = [51, 0, 0], size = [100, 99, 99]}]"));
}

TEST(FreeSpace, AGapThatOnlyTheSmallestClassFitsIsEnough) {
  const std::string slot =
      "boxes = [{position = [-47, 0, 0], size = [100, 99, 99]},"
      "         {position = [53.5, 0, 0], size = [100, 99, 99]}]\n";
  EXPECT_THROW(parse_settings(slot), SettingsError);
  EXPECT_NO_THROW(parse_settings(slot + "classes = [{name = 'gnat', radius = 0.25}]"));
}

TEST(FreeSpace, OnePocketAmongThousandsOfSpheresIsFound) {
  for (unsigned seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto part = [&] { return static_cast<float>(random() % 5800) / 100 - 29; };
    const glm::vec3 pocket{part(), part(), part()};

    Level level{.size = 60};
    for (int sphere = 0; sphere < 3000; ++sphere) {
      level.spheres.push_back({{part(), part(), part()}, 10});
    }
    EXPECT_TRUE(has_no_free_space(level, 0.5F));

    for (Sphere& sphere : level.spheres) {
      sphere.radius = std::clamp(glm::distance(sphere.centre, pocket) - 0.5F, 0.0F, sphere.radius);
    }
    std::erase_if(level.spheres, [](const Sphere& sphere) { return sphere.radius == 0; });
    EXPECT_FALSE(has_no_free_space(level, 0.5F));
  }
}

}  // namespace
}  // namespace homing
