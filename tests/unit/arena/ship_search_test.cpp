#include "arena/ship_search.hpp"

#include <gtest/gtest.h>

#include <limits>

#include "unit/arena/stage.hpp"
#include "unit/motion/test_flight.hpp"

namespace homing {
namespace {

/// Shapes of crowd that a grid might get wrong. Whole numbers make many ties.
glm::vec3 place_in_shape(int shape, SeededDraws& draws) {
  switch (shape) {
    case 0:
      return draws.in_cube(100);
    case 1:
      return glm::round(draws.in_cube(6));
    case 2:
      return draws.in_cube(500) * glm::vec3(1, 0, 1);
    case 3:
      return draws.in_cube(5) + (draws.below(2) == 0 ? 8000.0F : -8000.0F);
    case 4:
      return draws.in_cube(draws.below(100) == 0 ? 8000 : 0.5F);
    default:
      return {3, 4, 5};
  }
}

template <typename Accepts>
std::optional<ShipSearch::Key> nearest_by_scan(const std::vector<glm::vec3>& ships,
                                               glm::vec3 centre, float range, Accepts accepts) {
  std::optional<ShipSearch::Key> nearest;
  float least = range * range;
  for (ShipSearch::Key key = 0; key < ships.size(); ++key) {
    const glm::vec3 apart = ships[key] - centre;
    if (glm::dot(apart, apart) < least && accepts(key)) {
      nearest = key;
      least = glm::dot(apart, apart);
    }
  }
  return nearest;
}

TEST(ShipSearch, FindsWhatAScanFindsTiesIncluded) {
  constexpr float kEndless = std::numeric_limits<float>::infinity();
  constexpr std::array kRanges{0.0F, 0.3F, 1.0F, 2.0F, 5.0F, 40.0F, 20000.0F, kEndless};
  ShipSearch search;
  int found = 0;
  for (std::uint32_t seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    SeededDraws draws(seed);
    const auto shape = static_cast<int>(seed % 6);
    std::vector<glm::vec3> ships;
    search.reset(0);

    for (int query = 0; query < 200; ++query) {
      for (int more = draws.below(10) == 0 ? draws.below(100) : 0; more > 0; --more) {
        ships.push_back(place_in_shape(shape, draws));
        search.add(ships.size() - 1, ships.back());
      }
      const glm::vec3 centre =
          draws.below(20) == 0 ? draws.in_cube(1e7F) : place_in_shape(shape, draws);
      const float range = kRanges[draws.below(kRanges.size())];
      const unsigned one_in = 1U << draws.below(9);
      const auto accepts = [&](ShipSearch::Key key) { return (key + query) % one_in == 0; };

      const auto expected = nearest_by_scan(ships, centre, range, accepts);
      ASSERT_EQ(search.nearest(centre, range, accepts), expected) << "query " << query;
      found += expected ? 1 : 0;
    }
  }
  EXPECT_GT(found, 5000);
}

TEST(ShipSearch, AsksAboutFewOfManyShips) {
  SeededDraws draws(1);
  ShipSearch search;
  for (ShipSearch::Key key = 0; key < 4000; ++key) {
    search.add(key, draws.in_cube(100));
  }
  int asked = 0;
  for (int query = 0; query < 100; ++query) {
    search.nearest(draws.in_cube(100), 1000, [&](ShipSearch::Key key) {
      ++asked;
      return key % 2 == 0;
    });
  }
  EXPECT_LT(asked, 100 * 6);
}

TEST(ShipSearch, VacancyFollowsEveryCallOfTheRules) {
  GameSettings settings;
  settings.room.level.size = 30;
  settings.drones = {{.count = 200}};
  Stage stage(settings);
  Game& game = stage.game();
  std::vector<ShipId> ships(game.ships().size());
  std::ranges::transform(game.ships(), ships.begin(), &ShipStatus::id);

  SeededDraws draws(1);
  const auto any_ship = [&] { return ships[draws.below(static_cast<int>(ships.size()))]; };
  const auto any_pose = [&] { return Pose{draws.in_cube(14)}; };
  const std::vector<std::function<void()>> calls{
      [&] { game.spawn(any_ship(), any_pose()); },
      [&] { game.move(any_ship(), any_pose()); },
      [&] { game.destroy(any_ship(), ShipId::none); },
      [&] { game.tune(any_ship(), {.radius = draws.between(0.1F, 4)}); },
      [&] { game.remove_ship(any_ship()); },
      [&] {
        const bool solid = draws.below(4) > 0;
        ships.push_back(game.add_object({.kind = "crate", .pose = any_pose(), .solid = solid}));
      },
      [&] { stage.step(); }};

  int taken = 0;
  for (int call = 0; call < 1000; ++call) {
    calls[draws.below(static_cast<int>(calls.size()))]();
    for (int query = 0; query < 20; ++query) {
      const glm::vec3 centre = draws.in_cube(15);
      const float radius = draws.between(0, 2);
      const ShipId except = any_ship();
      const bool is_taken = std::ranges::any_of(ships, [&](ShipId id) {
        const ShipStatus* ship = game.find(id);
        if (ship == nullptr || !ship->alive || !ship->traits.solid || id == except) {
          return false;
        }
        const glm::vec3 apart = ship->pose.position - centre;
        return glm::dot(apart, apart) < (ship->spec.radius + radius) * (ship->spec.radius + radius);
      });
      ASSERT_NE(game.is_vacant(centre, radius, except), is_taken) << "call " << call;
      taken += is_taken ? 1 : 0;
    }
  }
  EXPECT_GT(taken, 2000);
}

}  // namespace
}  // namespace homing
