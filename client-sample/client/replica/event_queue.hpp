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

  void add(const Event& event);

  /// Appends those up to `tick` to `due`, oldest first.
  void release(Tick tick, std::vector<Event>& due);

 private:
  std::int64_t memory_;
  Tick swept_at_{};
  std::vector<Event> events_;
};

}  // namespace homing
