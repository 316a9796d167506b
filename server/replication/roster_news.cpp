#include "replication/roster_news.hpp"

namespace homing {

void RosterNews::record(const Arena& arena, const IntervalLog& log) {
  changed_.clear();
  removed_.clear();
  standings_.clear();
  otherwise_changed_.clear();

  for (const ShipId id : log.roster_changes()) {
    const Ship* ship = arena.find(id);
    if (ship == nullptr) {
      removed_.push_back(id);
      entries_.erase(id);
      continue;
    }

    RosterEntry& entry = entries_[id];
    entry.health = ship->entry.health;
    entry.score = ship->entry.score;
    entry.alive = ship->entry.alive;
    if (entry == ship->entry) {
      standings_.emplace_back(static_cast<std::uint32_t>(id), entry.health, entry.score,
                              entry.alive);
    } else {
      entry = ship->entry;
      otherwise_changed_.push_back(&entry);
    }
    changed_.push_back(&entry);
  }
}

Parcels RosterNews::pack(ParcelPacker& packer, Tick tick, bool with_standings) const {
  return with_standings ? packer.pack_roster(tick, false, otherwise_changed_, removed_, standings_)
                        : packer.pack_roster(tick, false, changed_, removed_);
}

}  // namespace homing
