#pragma once

#include <algorithm>
#include <span>
#include <tuple>

#include "homing/world.hpp"

namespace homing {

/// Oldest first, and the same within a tick whether they came from a block, a parcel or a replay.
inline void sort_events(std::span<Event> events) {
  std::ranges::sort(events, {}, [](const Event& event) {
    return std::tuple(event.tick, event.type, event.missile, event.ship);
  });
}

}  // namespace homing
