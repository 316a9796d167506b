#include "client/replica/roster_book.hpp"

#include <algorithm>

#include "client/replica/by_id.hpp"
#include "wire/convert.hpp"
#include "wire/message.hpp"

namespace homing {
namespace {

constexpr std::size_t kMaxWaitingChanges = 4096;
constexpr std::size_t kMaxRosterEntries = 4 * kMaxSlots;

}  // namespace

RosterChange read_roster(const fb::Roster& roster) {
  RosterChange change{.tick = Tick{roster.tick()}, .fresh = roster.fresh()};
  const auto magnitude = [](float value) { return is_plausible(value) ? value : 0; };
  if (roster.changed() != nullptr) {
    for (const fb::RosterEntry* e : *roster.changed()) {
      change.changed.push_back(
          {ShipId{e->id()},
           std::string(text_of(e->name())),
           e->team(),
           e->is_player(),
           magnitude(e->radius()),
           e->full_health(),
           e->health(),
           e->score(),
           e->alive(),
           {std::string(text_of(e->kind())), e->lockable(), e->solid(), e->listed()},
           e->ship_class()});
    }
  }
  if (roster.removed() != nullptr) {
    for (const std::uint32_t id : *roster.removed()) {
      change.removed.push_back(ShipId{id});
    }
  }
  if (roster.standings() != nullptr) {
    for (const fb::Standing* s : *roster.standings()) {
      change.standings.push_back({ShipId{s->id()}, s->health(), s->score(), s->alive()});
    }
  }
  return change;
}

void RosterBook::add(RosterChange change) {
  waiting_.push_back(std::move(change));
  if (waiting_.size() > kMaxWaitingChanges) {
    apply_oldest();
  }
}

void RosterBook::apply_through(Tick tick) {
  while (!waiting_.empty() && waiting_.front().tick <= tick) {
    apply_oldest();
  }
}

void RosterBook::apply_oldest() {
  RosterChange& change = waiting_.front();
  if (change.fresh) {
    entries_.clear();
  }
  for (const ShipId id : change.removed) {
    const auto found = std::ranges::equal_range(entries_, id, {}, &RosterEntry::id);
    entries_.erase(found.begin(), found.end());
  }
  for (RosterEntry& entry : change.changed) {
    const auto place = std::ranges::lower_bound(entries_, entry.id, {}, &RosterEntry::id);
    if (place != entries_.end() && place->id == entry.id) {
      *place = std::move(entry);
    } else if (entries_.size() < kMaxRosterEntries) {
      entries_.insert(place, std::move(entry));
    }
  }
  for (const Standing& standing : change.standings) {
    if (RosterEntry* entry = find_by_id(std::span(entries_), standing.id)) {
      entry->health = standing.health;
      entry->score = standing.score;
      entry->alive = standing.alive;
    }
  }
  waiting_.pop_front();
}

const RosterEntry* RosterBook::find(ShipId ship) const {
  return find_by_id(entries_, ship);
}

}  // namespace homing
