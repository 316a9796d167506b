#pragma once

#include <algorithm>
#include <span>

#include "client/replica/swarm_copy.hpp"

namespace homing {

/// One tick of the missiles that a client has flown, in the kernel's own columns.
struct FlownTick {
  Tick tick{};  ///< Of `before`.
  const SwarmCopy* before = nullptr;
  const Swarm* after = nullptr;
  std::span<const ShipId> ships;  ///< By slot, as of `before`.
  std::span<const Event> ends;    ///< Of those that `after` lacks, by missile.

  [[nodiscard]] ShipId ship_in(Slot slot) const {
    return index_of(slot) < ships.size() ? ships[index_of(slot)] : ShipId::none;
  }

  /// Null for a missile that flies on, in view or out of it.
  [[nodiscard]] const Event* end_of(MissileId missile) const {
    const auto found = std::ranges::lower_bound(ends, missile, {}, &Event::missile);
    return found != ends.end() && found->missile == missile ? &*found : nullptr;
  }
};

}  // namespace homing
