#pragma once

#include <deque>
#include <span>
#include <vector>

#include "homing/world.hpp"
#include "schema/homing_generated.h"

namespace homing {

struct Standing {
  ShipId id = ShipId::none;
  float health = 0;
  std::int32_t score = 0;
  bool alive = false;
};

struct RosterChange {
  Tick tick{};
  bool fresh = false;
  std::vector<RosterEntry> changed;
  std::vector<ShipId> removed;
  std::vector<Standing> standings{};
};

RosterChange read_roster(const fb::Roster& roster);

/// The scoreboard. Changes wait for their tick, so that health falls when the hit is drawn.
class RosterBook {
 public:
  /// In the order that the server sent them.
  void add(RosterChange change);
  void apply_through(Tick tick);

  [[nodiscard]] std::span<const RosterEntry> entries() const { return entries_; }
  [[nodiscard]] const RosterEntry* find(ShipId ship) const;

 private:
  void apply_oldest();

  std::deque<RosterChange> waiting_;
  std::vector<RosterEntry> entries_;
};

}  // namespace homing
