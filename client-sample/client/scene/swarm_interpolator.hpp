#pragma once

#include <vector>

#include "client/replica/by_id.hpp"
#include "client/replica/flown_tick.hpp"

namespace homing {

/// The missiles that a ship fired or that chase it, by rising id.
struct InvolvedMissiles {
  ShipId ship = ShipId::none;        ///< None involves no missiles.
  std::vector<MissileView> before;   ///< As they were at the start of the tick.
  std::vector<MissilePlace> places;  ///< In the list of all.
};

/// Lists flown missiles as they are part of the way through a tick, in which each flies straight.
///
/// This is most of the work of a crowded frame. So it reads the kernel's own columns, blends a tile
/// of them at a time while that is in the cache, and writes each MissileView once.
class SwarmInterpolator {
 public:
  /// `room` must outlive it.
  explicit SwarmInterpolator(const RoomSpec& room);
  ~SwarmInterpolator();

  /// Replaces `missiles` with those of `flown.before`, by rising id. A `share` of 0 keeps their
  /// bits.
  /// `involved` is filled on the way.
  void list(const FlownTick& flown, float share, std::vector<MissileView>& missiles,
            InvolvedMissiles& involved);

 private:
  class Cursor;

  struct Head {
    MissileId id = MissileId::none;
    Cursor* cursor = nullptr;
  };

  const RoomSpec& room_;

  // Scratch space.
  std::vector<Cursor> cursors_;
  std::vector<Head> heads_;
};

}  // namespace homing
