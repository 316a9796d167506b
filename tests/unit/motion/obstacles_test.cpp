#include "motion/obstacles.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "motion/solid.hpp"
#include "unit/motion/test_level.hpp"

namespace homing {
namespace {

TEST(Obstacles, SweepFindsTheFirstTouch) {
  const Obstacles obstacles({.spheres = {{{0, 0, 8}, 1}, {{0, 0, 5}, 1}}});
  EXPECT_NEAR(obstacles.sweep({0, 0, 0}, {0, 0, 10}, 0.5F).value(), 0.35, 1e-5);
  EXPECT_EQ(obstacles.sweep({0, 0, 5}, {0, 9, 5}, 0), 0);
  EXPECT_FALSE(obstacles.sweep({0, 0, 0}, {0, 0, 3.4F}, 0.5F));
  EXPECT_FALSE(obstacles.sweep({1.51F, 0, 0}, {1.51F, 0, 10}, 0.5F));
  EXPECT_TRUE(obstacles.sweep({1.49F, 0, 0}, {1.49F, 0, 10}, 0.5F));
  EXPECT_FALSE(Obstacles({}).sweep({0, 0, 0}, {0, 0, 10}, 5));
}

TEST(Obstacles, ABoxIsTurnedByItsRotation) {
  const glm::quat turn = glm::angleAxis(glm::radians(45.0F), glm::vec3(0, 1, 0));
  const Obstacles obstacles({.boxes = {{{0, 0, 0}, {0.2F, 2, 10}, turn}}});
  EXPECT_TRUE(obstacles.overlaps({3, 0, 3}, 0));
  EXPECT_FALSE(obstacles.overlaps({-3, 0, 3}, 0));
}

TEST(Obstacles, ABallRoundsTheEdgeOfABox) {
  const Obstacles obstacles({.boxes = {{.size = {2, 2, 2}}}});
  EXPECT_FALSE(obstacles.sweep({1.4F, 1.4F, -5}, {1.4F, 1.4F, 5}, 0.5F));
  EXPECT_TRUE(obstacles.sweep({1.3F, 1.3F, -5}, {1.3F, 1.3F, 5}, 0.5F));
}

TEST(Obstacles, NothingTunnelsThroughAThinWall) {
  SeededDraws draws(1);
  for (int i = 0; i < 500; ++i) {
    const Box wall{draws.in_cube(8000), {50, 50, 0.001F}, draws.rotation()};
    const glm::vec3 half_way = draws.direction() * draws.between(1, 5000);
    const auto share = Obstacles({.size = kMaxArenaSize, .boxes = {wall}})
                           .sweep(wall.centre - half_way, wall.centre + half_way, 0);
    ASSERT_NEAR(share.value(), 0.5, 0.1);
  }
}

TEST(Obstacles, TheIndexFindsWhatTestingEverySolidFinds) {
  EXPECT_TRUE(rc::check([](std::uint32_t seed) {
    SeededDraws draws(seed);
    const int obstacle_count = 2 + draws.below(200);
    const Level level = scattered_level(draws, 60, obstacle_count, draws.between(1, 30));
    const Obstacles obstacles(level);
    std::vector<Solid> solids(level.spheres.begin(), level.spheres.end());
    for (const Box& box : level.boxes) {
      solids.emplace_back(box);
    }

    for (int i = 0; i < 200; ++i) {
      const glm::vec3 from = draws.in_cube(45);
      const glm::vec3 to = from + draws.in_ball(i % 2 == 0 ? 2 : 200);
      const float radius = i % 3 == 0 ? 0 : draws.between(0, 3);
      std::optional<float> first;
      for (const Solid& solid : solids) {
        if (const auto contact = solid.sweep(from, glm::dvec3(to) - glm::dvec3(from), radius)) {
          first = std::min(first.value_or(1), static_cast<float>(contact->share));
        }
      }
      RC_ASSERT(obstacles.sweep(from, to, radius) == first);
      if (first > 0) {
        RC_ASSERT(std::abs(clearance_in(level, glm::mix(from, to, *first)) - radius) < 1e-4);
      }
    }
  }));
}

TEST(Obstacles, SweepingATileFindsWhatSweepingEachMissileFinds) {
  SeededDraws draws(2);
  const Obstacles obstacles(scattered_level(draws, 100, 1000, 6));
  for (const WeaponSpec& weapon : {WeaponSpec{}, {.speed = 50, .radius = 0.2F}, {.speed = 900}}) {
    Swarm swarm({&weapon, 1}, 60);
    for (std::uint64_t id = 1; id <= 20003; ++id) {
      swarm.add({.id = MissileId{id}, .pose = {draws.in_cube(60), draws.rotation()}});
    }
    for (std::uint64_t id = 1; id <= 20003; id += 31) {
      swarm.remove(MissileId{id});
    }

    std::vector<RowContact> found;
    std::vector<RowContact> expected;
    swarm.fly(Tick{1}, {}, [&](const FlownRows& rows) {
      obstacles.sweep(rows, weapon.radius, found);
      for (std::size_t row = 0; row < rows.size; ++row) {
        const auto share = obstacles.sweep(rows.from(row), rows.position(row), weapon.radius);
        if (share && !rows.removed(row)) {
          expected.push_back({row, *share});
        }
      }
    });
    EXPECT_GT(expected.size(), 100U);
    EXPECT_TRUE(std::ranges::equal(found, expected, {}, &RowContact::row, &RowContact::row));
  }
}

TEST(Obstacles, TenThousandThatFillTheLevelAreStillIndexed) {
  const Obstacles obstacles({.spheres = std::vector<Sphere>(10000, {{0, 0, 0}, 29})});
  EXPECT_NEAR(obstacles.sweep({0, 0, 39}, {0, 0, 19}, 0).value(), 0.5, 1e-5);
}

TEST(Obstacles, ThoseOutsideTheWallsStopMissilesToo) {
  const Obstacles obstacles({.spheres = {{{0, 0, 0}, 1}, {{500, 0, -900}, 1}}});
  EXPECT_TRUE(obstacles.sweep({500, 0, -902}, {500, 0, -900}, 0));
  EXPECT_TRUE(obstacles.sweep({-1e30F, 0, 0}, {0, 0, 0}, 0));
}

}  // namespace
}  // namespace homing
