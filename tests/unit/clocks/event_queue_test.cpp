#include "client/replica/event_queue.hpp"

#include <gtest/gtest.h>

namespace homing {
namespace {

constexpr Tick kTick{5};
constexpr ShipId kShip{1};
constexpr glm::vec3 kHere{1, 0, 0};
constexpr glm::vec3 kThere{2, 0, 0};

Event of_ship(EventType type, glm::vec3 position = kHere, ShipId ship = kShip) {
  return {.type = type, .tick = kTick, .ship = ship, .position = position};
}

Event of_missile(EventType type, std::uint64_t id, glm::vec3 position = kHere) {
  return {.type = type, .tick = kTick, .missile = MissileId{id}, .by = kShip, .position = position};
}

/// Adds the missiles' events last to first, and the ships' each in a parcel, the last parcel first.
void expect_order_restored(const std::vector<Event>& happened) {
  EventQueue queue(100);
  for (std::size_t index = happened.size(); index-- > 0;) {
    queue.add(happened[index], happened[index].missile == MissileId::none ? index + 1 : 0);
  }
  std::vector<Event> due;
  queue.release(kTick, due);
  EXPECT_TRUE(due == happened);
}

TEST(EventQueue, HoldsAnEventUntilItsTickAndGivesItOnce) {
  EventQueue queue(100);
  queue.add({.type = EventType::spawned, .tick = kTick + 1});
  queue.add({.type = EventType::launch, .tick = kTick});

  std::vector<Event> due;
  queue.release(kTick - 1, due);
  EXPECT_TRUE(due.empty());
  queue.release(kTick + 1, due);
  queue.release(kTick + 2, due);
  ASSERT_EQ(due.size(), 2);
  EXPECT_EQ(due[0].tick, kTick);
}

TEST(EventQueue, KeepsTheOrderOfShipsEventsWithinAParcel) {
  std::vector<Event> happened;
  EventQueue queue(100);
  for (std::uint32_t ship = 40; ship > 0; --ship) {
    for (const EventType type : {EventType::destroyed, EventType::won, EventType::spawned}) {
      queue.add(happened.emplace_back(of_ship(type, kHere, ShipId{ship})), 7);
      queue.add(of_missile(EventType::expired, ship));
    }
  }
  std::vector<Event> due;
  queue.release(kTick, due);
  due.resize(happened.size());
  EXPECT_TRUE(due == happened);
}

TEST(EventQueue, GivesATicksEventsInTheOrderOfItsPhases) {
  expect_order_restored({of_missile(EventType::left_view, 6), of_ship(EventType::destroyed),
                         of_ship(EventType::won), of_ship(EventType::spawned),
                         of_missile(EventType::detonated, 5), of_missile(EventType::blocked, 3),
                         of_missile(EventType::hit, 4), of_missile(EventType::expired, 1),
                         of_missile(EventType::launch, 7), of_missile(EventType::launch, 8)});
}

TEST(EventQueue, PutsALaunchBeforeTheEndOfTheLifeThatFiredIt) {
  const Event launch = of_missile(EventType::launch, 1);
  expect_order_restored({launch, of_missile(EventType::launch, 2), of_ship(EventType::destroyed)});
  expect_order_restored(
      {launch, of_ship(EventType::spawned, kThere), of_missile(EventType::launch, 2, kThere)});
  expect_order_restored({of_ship(EventType::spawned), launch, of_ship(EventType::destroyed),
                         of_ship(EventType::spawned, kThere)});
  expect_order_restored({of_ship(EventType::destroyed, kHere, ShipId{2}), launch});
}

}  // namespace
}  // namespace homing
