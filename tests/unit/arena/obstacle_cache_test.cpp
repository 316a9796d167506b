#include "motion/obstacle_cache.hpp"

#include <gtest/gtest.h>

#include <array>
#include <thread>

#include "unit/arena/stage.hpp"

namespace homing {
namespace {

bool share_an_index(const Obstacles& one, const Obstacles& other) {
  return &one.level() == &other.level();
}

TEST(ObstacleCache, MatchesShareTheirSettingsAndTheIndexOfTheirLevel) {
  ObstacleCache cache;
  const auto settings = std::make_shared<const GameSettings>(busy_settings());
  const Match one(settings, {}, {}, cache.index_of(settings->room.level));
  const Match other(busy_settings(), {}, {}, cache.index_of(busy_settings().room.level));

  EXPECT_TRUE(share_an_index(one.arena().obstacles(), other.arena().obstacles()));
  EXPECT_EQ(&one.arena().room(), &settings->room);
  EXPECT_EQ(&other.arena().room(), &other.settings().room);
}

TEST(ObstacleCache, LevelsThatDifferInAnyPartHaveTheirOwnIndex) {
  ObstacleCache cache;
  const Obstacles original = cache.index_of(busy_settings().room.level);
  for (const auto change : std::initializer_list<void (*)(Level&)>{
           [](Level& l) { l.size += 1; }, [](Level& l) { l.spheres[0].centre.y += 1; },
           [](Level& l) { l.spheres[0].radius += 1; }, [](Level& l) { l.boxes[0].centre.x += 1; },
           [](Level& l) { l.boxes[0].size.z += 1; }, [](Level& l) { l.boxes.clear(); },
           [](Level& l) { l.boxes[0].rotation = Box{}.rotation; }}) {
    Level level = busy_settings().room.level;
    change(level);
    EXPECT_FALSE(share_an_index(cache.index_of(level), original));
  }
  EXPECT_TRUE(share_an_index(cache.index_of(busy_settings().room.level), original));
}

TEST(ObstacleCache, ThreadsThatAskAtOnceGetOneIndex) {
  ObstacleCache cache;
  const Level level{.spheres = std::vector<Sphere>(2000)};
  std::array<std::optional<Obstacles>, 4> indexes;
  {
    std::vector<std::jthread> threads;
    threads.reserve(indexes.size());
    for (std::optional<Obstacles>& index : indexes) {
      threads.emplace_back([&] { index = cache.index_of(level); });
    }
  }
  for (const std::optional<Obstacles>& index : indexes) {
    EXPECT_TRUE(share_an_index(*index, *indexes[0]));
  }
}

}  // namespace
}  // namespace homing
