#include "arena/collisions.hpp"

#include <gtest/gtest.h>

#include <glm/common.hpp>
#include <map>
#include <random>

#include "motion/simd.hpp"
#include "unit/arena/stage.hpp"

namespace homing {
namespace {

struct Crowd {
  float arena_size;
  int ships;
  float missile_speed;
  float giant_radius;
};

using FirstContacts = std::map<MissileId, std::pair<float, const Ship*>>;

/// Ships and missiles at random, with most missiles near a ship and some very far away.
class RandomScene {
 public:
  RandomScene(const Crowd& crowd, unsigned seed)
      : random_(seed), room_(room_for(crowd)), swarm_(room_.weapons, room_.tick_rate) {
    for (int index = 0; index < crowd.ships; ++index) {
      add_ship(index, index == 0 ? crowd.giant_radius : 0.5F);
    }

    const float nearby = 1 + crowd.missile_speed / 60;
    for (std::uint64_t id = 1; id <= 2000; ++id) {
      const Ship& ship = ships_[random_() % ships_.size()];
      const float scatter = id % 50 == 0 ? 1e12F : nearby + ship.spec.radius;
      swarm_.add({.id = MissileId{id},
                  .owner = ships_[random_() % ships_.size()].entry.id,
                  .pose = pose_facing(to_metres(ship.point) + within(scatter), within(1)),
                  .weapon = static_cast<WeaponIndex>(id % 33 == 0 ? 2 : id % 2)});
    }
    for (std::uint64_t id = 7; id <= 2000; id += 31) {
      swarm_.remove(MissileId{id});
    }
  }

  /// Returns the number of contacts.
  std::size_t compare_with_brute_force() {
    const Obstacles obstacles(room_.level);
    Collisions collisions(room_, obstacles);
    FirstContacts expected;

    collisions.begin(ships_, Tick{1});
    swarm_.fly(Tick{1}, Targets(), [&](const FlownRows& rows) {
      collisions.test(rows);
      test_every_pair(rows, obstacles, expected);
    });

    FirstContacts found;
    for (const Collisions::Contact& contact : collisions.finish()) {
      EXPECT_TRUE(found.try_emplace(contact.missile, contact.share, contact.ship).second);
    }
    EXPECT_EQ(found, expected);
    return found.size();
  }

 private:
  RoomSpec room_for(const Crowd& crowd) {
    RoomSpec room;
    room.level.size = crowd.arena_size;
    // The last has a few missiles that outreach the others' grid.
    room.weapons = {{.speed = crowd.missile_speed},
                    {.speed = 3, .radius = 0.3F},
                    {.speed = 2 * crowd.missile_speed + 100, .radius = 0.5F}};
    for (int index = 0; index < 20; ++index) {
      room.level.spheres.push_back({within(crowd.arena_size / 2), crowd.arena_size / 20});
    }
    return room;
  }

  glm::vec3 within(float extent) {
    glm::vec3 point;
    for (int axis = 0; axis < 3; ++axis) {
      point[axis] = (static_cast<float>(random_() % 2000001) / 1e6F - 1) * extent;
    }
    return point;
  }

  void add_ship(int index, float radius) {
    Ship& ship = ships_.emplace_back();
    ship.entry = {.id = static_cast<ShipId>(index + 1), .alive = index % 10 != 9};
    ship.spec.radius = radius;
    ship.point = to_track(within(room_.level.size / 2));
    ship.step = to_track(within(index % 7 == 1 ? 2.0F : 0.1F));
  }

  void test_every_pair(const FlownRows& rows, const Obstacles& obstacles, FirstContacts& first) {
    for (std::size_t row = 0; row < rows.size; ++row) {
      const auto offer = [&](std::optional<float> share, const Ship* ship) {
        if (share && !rows.removed(row)) {
          auto& best = first.try_emplace(rows.ids[row], *share, ship).first->second;
          best = *share < best.first ? std::pair(*share, ship) : best;
        }
      };

      for (const Ship& ship : ships_) {
        if (ship.entry.alive && ship.entry.id != rows.owners[row]) {
          const float radius = ship.spec.radius + room_.weapons[rows.weapon].radius;
          offer(first_touch(rows.from(row), rows.position(row), ship, radius), &ship);
        }
      }
      offer(obstacles.sweep(rows.from(row), rows.position(row), 0), nullptr);
    }
  }

  std::mt19937 random_;
  RoomSpec room_;
  Swarm swarm_;
  std::vector<Ship> ships_;
};

TEST(Collisions, TheBroadPhaseFindsWhatBruteForceFindsOnEveryInstructionSet) {
  constexpr Crowd kCrowds[] = {{2, 5, 6, 0.5F},       {60, 64, 6, 0.5F},  {60, 64, 600, 0.5F},
                               {200, 2000, 90, 0.5F}, {400, 100, 6, 80},  {16384, 64, 6, 0.01F},
                               {16384, 3, 60, 3000},  {500, 64, 6000, 20}};
  unsigned seed = 0;
  const std::string usual = instruction_set();
  for (const std::string& name : instruction_sets()) {
    ASSERT_TRUE(use_instruction_set(name));
    for (const Crowd& crowd : kCrowds) {
      SCOPED_TRACE(testing::Message() << name << ", seed " << ++seed);
      EXPECT_GT(RandomScene(crowd, seed).compare_with_brute_force(), 20);
    }
  }
  use_instruction_set(usual);
}

TEST(Collisions, FirstTouchIsTheMomentOfEntry) {
  const Ship still{.point = to_track({0, 0, 5})};
  EXPECT_EQ(first_touch({0, 0, 0}, {0, 0, 8}, still, 1), 0.5F);
  EXPECT_EQ(first_touch({0, 0, 5.5F}, {0, 0, 8}, still, 1), 0.0F);
  EXPECT_FALSE(first_touch({0, 0, 0}, {0, 0, 3.9F}, still, 1));
  EXPECT_FALSE(first_touch({0, 0, 7}, {0, 0, 9}, still, 1));
  EXPECT_FALSE(first_touch({1.01F, 0, 0}, {1.01F, 0, 9}, still, 1));
  EXPECT_FALSE(first_touch({0, 0, 0}, {0, 0, 0}, still, 1));

  const Ship rushing{.point = to_track({0, 0, -3}), .step = to_track({0, 0, -8})};
  EXPECT_EQ(first_touch({0, 0, 0}, {0, 0, 0}, rushing, 1), 0.5F);
}

}  // namespace
}  // namespace homing
