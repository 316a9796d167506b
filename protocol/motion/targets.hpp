#pragma once

#include <span>
#include <vector>

#include "world/track.hpp"

namespace homing {

/// Where the ships are at one tick, as missiles see them.
class Targets {
 public:
  /// Each vector is padded to four floats, so that one load fetches it.
  struct Entry {
    glm::vec3 position{0};
    float after_position = 0;
    glm::vec3 velocity{0};
    float after_velocity = 0;
  };

  /// Grows the table as needed. `slot` is below kMaxSlots.
  void set(Slot slot, glm::vec3 position, glm::vec3 velocity) {
    if (index_of(slot) >= kMaxSlots) {
      return;
    }
    if (index_of(slot) + 2 > entries_.size()) {
      entries_.resize(index_of(slot) + 2);
    }
    entries_[index_of(slot)] = {.position = position, .velocity = velocity};
  }

  /// By slot. The last entry is at rest at the origin, and stands for every slot from there on.
  [[nodiscard]] std::span<const Entry> entries() const {
    static const Entry origin;
    return entries_.empty() ? std::span(&origin, 1) : std::span(entries_);
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace homing
