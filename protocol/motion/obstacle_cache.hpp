#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "motion/obstacles.hpp"

namespace homing {

/// Lets rooms with equal levels share one index, which can take megabytes and many ticks' time to
/// build. Any thread may call it.
class ObstacleCache {
 public:
  /// A level that is new here displaces those that nobody uses any more. So the cache never holds
  /// more levels than were once in use together.
  Obstacles index_of(const Level& level);

 private:
  [[nodiscard]] std::optional<Obstacles> find(const Level& level) const;

  std::mutex mutex_;
  std::vector<Obstacles> indexes_;
};

}  // namespace homing
