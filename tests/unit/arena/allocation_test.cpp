#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "unit/arena/stage.hpp"

namespace {
std::size_t allocations = 0;
}

// Not inlined, or the compiler would see a pointer from new reach free, and warn.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) {
    return memory;
  }
  throw std::bad_alloc();
}

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size);
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}

namespace homing {
namespace {

TEST(Allocation, AWarmMatchAllocatesNothing) {
  const std::size_t at_start = allocations;
  Match match(busy_settings());
  const ShipId player = match.join("a name too long for a small string", 0);

  int wins = 0;
  const auto play = [&](int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      match.steer(player, {.yaw = static_cast<std::int8_t>(tick), .throttle = 255});
      match.fire({player, ShotId{1}, 0, kForward, static_cast<ShipId>(tick % 17)});
      wins += std::ranges::count(match.step().ship_events, EventType::won, &Event::type);
    }
  };

  play(12000);
  const std::size_t when_warm = allocations;
  wins = 0;
  play(3600);

  EXPECT_EQ(allocations, when_warm);
  EXPECT_GT(when_warm, at_start);
  EXPECT_GT(wins, 0);
}

}  // namespace
}  // namespace homing
