#include "replication/roster_feed.hpp"

#include <iterator>
#include <utility>

#include "wire/convert.hpp"

namespace homing {
namespace {

constexpr double kRosterShare = 1.0 / 6;
constexpr double kRosterBurstSeconds = 2;
constexpr double kRosterEntryBytes = 64;

/// So that a parcel's overhead is spread over a few entries.
constexpr double kLeastRosterParcelBytes = 4 * kRosterEntryBytes;

double wire_bytes_of(Parcels parcels) {
  double bytes = 0;
  for (const SharedParcel& parcel : parcels) {
    bytes += static_cast<double>(parcel->wire_bytes);
  }
  return bytes;
}

}  // namespace

void RosterFeed::post(Broadcast& broadcast, ShipId own, bool afresh, double budget,
                      Outbox& outbox) {
  const double share = budget * kRosterShare;
  const double burst = share * kRosterBurstSeconds * broadcast.room().snapshot_rate;
  credit_ = afresh ? burst : std::min(credit_ + share, burst);
  if (afresh) {
    changed_.clear();
  }

  if (!changed_.empty() || !post_shared(broadcast, afresh, outbox)) {
    // Ships that came and went unsent would pile up for ever.
    note_changes(broadcast, afresh || changed_.size() > 2 * kMaxSlots);
    post_some_changes(broadcast, own, outbox);
    post_own_events(broadcast, own, outbox);
  }
}

bool RosterFeed::post_shared(Broadcast& broadcast, bool afresh, Outbox& outbox) {
  const Parcels whole = afresh ? broadcast.whole_roster() : Parcels();
  const Parcels news = broadcast.common_news(reads_standings_);
  const double bytes = wire_bytes_of(whole) + wire_bytes_of(news);
  if (bytes > credit_) {
    return false;
  }
  credit_ -= bytes;
  owes_fresh_ = false;
  outbox.post(whole);
  outbox.post(news);
  return true;
}

void RosterFeed::note_changes(const Broadcast& broadcast, bool afresh) {
  ids_.clear();
  if (afresh) {
    owes_fresh_ = true;
    for (const Ship& ship : broadcast.arena().ships()) {
      ids_.push_back(ship.entry.id);
    }
  } else {
    std::ranges::set_union(changed_, broadcast.log().roster_changes(), std::back_inserter(ids_));
  }
  std::swap(changed_, ids_);
}

void RosterFeed::post_some_changes(Broadcast& broadcast, ShipId own, Outbox& outbox) {
  if (credit_ < kLeastRosterParcelBytes) {
    return;
  }

  entries_.clear();
  ids_.clear();
  const auto take = [&](std::vector<ShipId>::iterator id) {
    if (const Ship* ship = broadcast.arena().find(*id)) {
      entries_.push_back(&ship->entry);
    } else {
      ids_.push_back(*id);
    }
    credit_ -= kRosterEntryBytes;
    changed_.erase(id);
  };

  if (const auto mine = std::ranges::find(changed_, own); mine != changed_.end()) {
    take(mine);
  }
  while (!changed_.empty() && credit_ >= kRosterEntryBytes) {
    auto next = std::ranges::upper_bound(changed_, turn_);
    next = next != changed_.end() ? next : changed_.begin();
    turn_ = *next;
    take(next);
  }

  outbox.post(packer_.pack_roster(broadcast.arena().tick(), std::exchange(owes_fresh_, false),
                                  entries_, ids_));
}

void RosterFeed::post_own_events(const Broadcast& broadcast, ShipId own, Outbox& outbox) {
  events_.clear();
  for (const Event& event : broadcast.log().ship_events()) {
    const bool is_own = own != ShipId::none && (event.ship == own || event.by == own);
    if (is_own || event.type == EventType::won || event.type == EventType::draw) {
      events_.push_back(to_wire(event));
    }
  }
  outbox.post(packer_.pack(events_));
}

}  // namespace homing
