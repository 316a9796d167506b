#pragma once

#include <span>
#include <vector>

#include "world/track.hpp"

namespace homing {

/// Where the ships are at one tick, as missiles see them.
class Targets {
 public:
  /// A vector that one 16-byte load fetches.
  struct alignas(16) Padded : glm::vec3 {
    float padding = 0;
  };

  struct Entry {
    Padded position{glm::vec3(0)};
    Padded velocity{glm::vec3(0)};
  };

  /// Grows the table as needed. `slot` is below kMaxSlots.
  void set(Slot slot, glm::vec3 position, glm::vec3 velocity) {
    if (index_of(slot) >= kMaxSlots) {
      return;
    }
    if (index_of(slot) + 2 > entries_.size()) {
      entries_.resize(index_of(slot) + 2);
    }
    entries_[index_of(slot)] = {{position}, {velocity}};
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
