#pragma once

#include <vector>

#include "homing/world.hpp"

namespace homing {

/// Holds events until the render clock reaches them.
class EventQueue {
 public:
  static constexpr std::size_t kMaxEvents = 1 << 20;

  /// An event that is still here `memory` ticks after its own is forgotten: nobody is drawing.
  explicit EventQueue(std::int64_t memory) : memory_(memory) {}

  /// `parcel` is the number of the parcel that brought it, if one did. Parcels may come in any
  /// order, and only their numbers tell which of two ships' events in one tick came first.
  void add(const Event& event, std::uint64_t parcel = 0);

  /// Appends those up to `tick` to `due`, in the order in which they happened.
  void release(Tick tick, std::vector<Event>& due);

 private:
  struct Queued {
    Event event;
    std::uint64_t parcel = 0;
  };

  std::int64_t memory_;
  Tick swept_at_{};
  std::vector<Queued> events_;
  std::vector<Queued> released_;  ///< Scratch space.
};

}  // namespace homing
