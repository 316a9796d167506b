#include "replication/feed.hpp"

#include <cmath>

#include "wire/convert.hpp"

namespace homing {
namespace {

constexpr int kChoicesPerSecond = 4;

// What is left of a budget for news, after seals and tables.
constexpr double kPayloadShare = 0.8;
constexpr double kBytesPerUpdate = 160;
constexpr double kLeastPayloadShare = 0.15;

/// When not everything fits, ships may take this much of the payload.
constexpr double kShipsShare = 0.6;

/// Below the 1 at which a client leaves the Broadcast, so that it does not go back and forth.
constexpr double kShareToRejoinBroadcast = 0.8;

// Estimates, each with a part of the missile's end. The pacer holds the real limit.
constexpr double kCompactLaunchBytes = 10;
constexpr double kCompactFullStateBytes = 35;

/// Even without a budget a view fills no faster than this, to spare the client's socket buffer.
constexpr double kMaxFillBytesPerSecond = 1'000'000;

/// Plain missiles leave this much of their part of the payload to events.
constexpr double kPlainEventsShare = 0.2;

constexpr std::size_t kUnlimitedMissiles = std::size_t{1} << 30U;

std::size_t how_many(double bytes, double bytes_each, std::size_t at_least) {
  return std::max(static_cast<std::size_t>(std::max(bytes / bytes_each, 0.0)), at_least);
}

double intervals_per_choice(const RoomSpec& room) {
  return std::ceil(static_cast<double>(room.snapshot_rate) / kChoicesPerSecond);
}

}  // namespace

const PlainSnapshot* Feed::post(Broadcast& broadcast, double bytes_per_second, Outbox& outbox) {
  const Arena& arena = broadcast.arena();
  const double budget = bytes_per_second / broadcast.room().snapshot_rate;
  const double payload =
      std::max((budget - kBytesPerUpdate) * kPayloadShare, budget * kLeastPayloadShare);
  const auto backlog = static_cast<double>(outbox.waiting_bytes());
  const Plan plan = compact_ ? plan_compact(broadcast, payload, backlog)
                             : plan_plain(broadcast, payload, backlog);

  const bool starts = mode_ == Mode::starting;
  if (starts) {
    started_ = arena.tick();

    view_.reset();
    view_.choose(arena, broadcast.index(), viewpoint(arena), plan.capacity, true);
    const bool plain_fits = !compact_ && view_radius_ == 0 && plan.whole_room_share <= 1;
    mode_ = plain_fits ? Mode::whole : Mode::view;
  }
  roster_.post(broadcast, ship_, starts, budget, outbox);

  const PlainSnapshot* snapshot = nullptr;
  if (mode_ == Mode::whole) {
    outbox.post(compact_ ? broadcast.whole_block() : broadcast.whole_missile_events());
    snapshot = compact_ ? nullptr : &broadcast.whole_snapshot();
  } else {
    view_.follow(arena, broadcast.log(), viewpoint(arena), plan.capacity, plan.allowance,
                 broadcast.scratch().news);
    if (compact_) {
      post_view_block(broadcast, starts, outbox);
    } else {
      post_view_events(broadcast, outbox);
      fill_view_snapshot(broadcast);
      snapshot = &snapshot_;
    }
  }

  prepare_next(broadcast, plan);
  return snapshot;
}

// A compact missile costs bytes only when it enters the view and when it ends.
Feed::Plan Feed::plan_compact(Broadcast& broadcast, double payload, double backlog) const {
  const double per_track = broadcast.bytes_per_track();
  const double whole_share = broadcast.whole_block_bytes() / payload;
  const std::size_t ships =
      whole_share <= 1 ? kMaxSlots : how_many(payload * kShipsShare, per_track, 2);

  const double tracks = static_cast<double>(view_.ships().size()) * per_track;
  const double most =
      broadcast.whole_block_bytes() * 2 + kMaxFillBytesPerSecond / broadcast.room().snapshot_rate;
  const double for_missiles = std::min(payload - tracks, most);
  return {.capacity = {.ships = ships,
                       .missiles = kUnlimitedMissiles,
                       .newcomers = how_many(for_missiles * intervals_per_choice(broadcast.room()),
                                             kCompactFullStateBytes, 2)},
          .allowance = {for_missiles - backlog / 2, kCompactLaunchBytes, kCompactFullStateBytes},
          .whole_room_share = whole_share};
}

// A plain missile costs its pose in every snapshot, and an event to enter the view and to leave it.
Feed::Plan Feed::plan_plain(Broadcast& broadcast, double payload, double backlog) const {
  constexpr double kPerShip = sizeof(fb::ShipState);
  constexpr double kPerMissile = sizeof(fb::MissileState);
  constexpr double kPerEvent = sizeof(fb::Event);

  const auto all_ships = static_cast<double>(broadcast.log().block().runs.size());
  const auto all_missiles = static_cast<double>(broadcast.arena().missiles().size());
  const double whole_share = (all_ships * kPerShip + all_missiles * kPerMissile +
                              broadcast.missile_events_per_interval() * kPerEvent) /
                             payload;
  const std::size_t ships =
      whole_share <= 1 ? kMaxSlots : how_many(payload * kShipsShare, kPerShip, 2);

  const double for_missiles = payload - static_cast<double>(view_.ships().size()) * kPerShip;
  const std::size_t missiles = how_many(for_missiles * (1 - kPlainEventsShare), kPerMissile, 2);
  const double unspent = for_missiles - static_cast<double>(view_.missiles().size()) * kPerMissile;
  return {.capacity = {.ships = ships, .missiles = missiles, .newcomers = missiles},
          .allowance = {unspent - backlog / 2, 2 * kPerEvent, kPerEvent},
          .whole_room_share = whole_share};
}

Viewpoint Feed::viewpoint(const Arena& arena) const {
  Viewpoint viewpoint{.ship = ship_};
  if (const Ship* ship = arena.find(ship_)) {
    viewpoint.slot = ship->slot;
    viewpoint.position = ship->pose.position;
  }
  if (view_radius_ > 0) {
    viewpoint.radius = view_radius_;
  }
  return viewpoint;
}

void Feed::post_view_block(Broadcast& broadcast, bool restarts, Outbox& outbox) {
  Broadcast::Scratch& scratch = broadcast.scratch();
  Block& block = scratch.news.block;
  block.restarts = restarts;
  if (view_.missiles().size() == broadcast.arena().missiles().size()) {
    broadcast.whole_block();
    block.checksum = broadcast.log().block().checksum;
  } else if (broadcast.is_turn(1)) {
    block.checksum = 0;
    for (const MissileId id : view_.missiles()) {
      *block.checksum += checksum(*broadcast.arena().missiles().find(id));
    }
  }

  write_block(block, broadcast.log().shape(), scratch.bytes);
  scratch.parcels.clear();
  broadcast.packer().pack_block(broadcast.arena().tick(), scratch.bytes, scratch.parcels);
  outbox.post(scratch.parcels);
}

void Feed::post_view_events(Broadcast& broadcast, Outbox& outbox) {
  Broadcast::Scratch& scratch = broadcast.scratch();
  const IntervalLog& log = broadcast.log();
  const Tick first_tick = log.shape().last_tick - (log.shape().steps - 1);

  scratch.events.clear();
  for (const MissileId id : scratch.news.block.evictions) {
    scratch.events.push_back(
        to_wire(Event{.type = EventType::left_view, .tick = first_tick, .missile = id}));
  }
  for (const BlockLaunch& launch : scratch.news.block.launches) {
    scratch.events.push_back(to_wire(log.event_of(launch)));
  }
  for (const Event& end : scratch.news.missile_ends) {
    scratch.events.push_back(to_wire(end));
  }

  scratch.parcels.clear();
  broadcast.packer().pack(scratch.events, scratch.parcels);
  outbox.post(scratch.parcels);
}

void Feed::fill_view_snapshot(const Broadcast& broadcast) {
  const Arena& arena = broadcast.arena();
  snapshot_.begin(arena.tick());
  for (const Ship& ship : arena.ships()) {
    if (view_.ships().contains(ship.slot)) {
      snapshot_.add(view_of(ship, broadcast.room().tick_rate));
    }
  }
  for (const MissileId id : view_.missiles()) {
    snapshot_.add(arena.view_of(*arena.missiles().find(id)));
  }
}

void Feed::prepare_next(Broadcast& broadcast, const Plan& plan) {
  const Arena& arena = broadcast.arena();
  bool chooses = broadcast.is_turn(kChoicesPerSecond);

  if (mode_ == Mode::whole) {
    if (plan.whole_room_share <= 1) {
      return;
    }
    mode_ = Mode::view;
    chooses = true;
    // Naming every missile that leaves a plain view could cost more than the budget has.
    if (arena.missiles().size() <= 2 * plan.capacity.missiles) {
      view_.assume_whole(arena, broadcast.index());
    } else {
      view_.reset();
    }
  } else if (view_radius_ == 0 && plan.whole_room_share <= kShareToRejoinBroadcast &&
             (!compact_ || view_.has_everything(arena, broadcast.log()))) {
    mode_ = Mode::whole;
    view_ = {};
    return;
  }

  const bool has_no_choice = view_radius_ == 0 && view_.ships().size() <= plan.capacity.ships &&
                             view_.missiles().size() <= plan.capacity.missiles &&
                             view_.has_everything(arena, broadcast.log());
  if (chooses && !has_no_choice) {
    view_.choose(arena, broadcast.index(), viewpoint(arena), plan.capacity, broadcast.is_turn(1));
  }
}

}  // namespace homing
