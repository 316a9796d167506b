#include "replication/feed.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace homing {
namespace {

// What is left of a budget for news, after seals and tables.
constexpr double kPayloadShare = 0.8;
constexpr double kBytesPerUpdate = 160;
constexpr double kLeastPayloadShare = 0.15;

/// Below the 1 at which a client leaves the Broadcast, so that it does not go back and forth.
constexpr double kShareToRejoinBroadcast = 0.8;

}  // namespace

void Feed::set_versions(const Versions& versions) {
  assert(is_starting());
  versions_ = versions;
  roster_.set_versions(versions);
  encoder_ = versions.is_compact() ? make_compact_encoder(versions.layout, packer_)
                                   : make_plain_encoder(versions.protocol, packer_);
}

const PlainSnapshot* Feed::post(Broadcast& broadcast, const Ration& ration, ViewScratch& scratch,
                                Outbox& outbox) {
  const Arena& arena = broadcast.arena();
  const Plan plan = make_plan(broadcast, ration);

  const bool starts = mode_ == Mode::starting;
  if (starts) {
    const bool fits = view_radius_ == 0 && plan.whole_room_share <= 1;
    if (fits && !encoder_->is_incremental()) {
      mode_ = Mode::whole;
    } else {
      begin_view(broadcast);
      choose_if_due(broadcast, plan, scratch);
    }
  }
  roster_.post(broadcast, ship_, starts, ration.bytes_per_second / broadcast.room().snapshot_rate,
               outbox);

  const bool restarts = std::exchange(owes_restart_, false);
  if (starts || restarts) {
    started_ = arena.tick();
  }
  const PlainSnapshot* snapshot = nullptr;
  // The room's checksum is of no use to a client that is still catching up.
  const bool may_share = encoder_->is_incremental() && view_radius_ == 0 &&
                         plan.whole_room_share <= 1 && !restarts && !broadcast.is_turn(1);
  if (mode_ == Mode::whole || (may_share && view_.follow_whole_block(broadcast.log(), scratch))) {
    snapshot = encoder_->post_whole(broadcast, outbox);
  } else {
    view_.follow(arena, broadcast.log(), viewpoint(arena), plan.capacity, plan.allowance, scratch);
    scratch.news.block.restarts = restarts;
    snapshot = encoder_->post_view(broadcast, view_, scratch, outbox);
  }
  prepare_next(broadcast, plan, scratch);
  return snapshot;
}

Plan Feed::make_plan(Broadcast& broadcast, const Ration& ration) {
  const double budget = ration.bytes_per_second / broadcast.room().snapshot_rate;
  const double payload =
      std::max((budget - kBytesPerUpdate) * kPayloadShare, budget * kLeastPayloadShare);
  const Plan plan = encoder_->plan(broadcast, view_, payload, ration.backlog_bytes);
  // Sharing the Broadcast costs the server less than even a small view does.
  if (!ration.view_share || (view_radius_ == 0 && plan.whole_room_share <= 1)) {
    return plan;
  }

  // Less than one datagram would save the server nothing.
  const double cut = std::max(std::min(plan.whole_room_share, 1.0) * payload * *ration.view_share,
                              double{kMaxParcelPayloadBytes});
  return encoder_->plan(broadcast, view_, std::min(cut, payload), ration.backlog_bytes);
}

void Feed::begin_view(Broadcast& broadcast) {
  mode_ = Mode::view;
  view_.reset();
  view_.look_for_ships();
  owes_restart_ = true;
  owes_rotation_ = true;
  book_choice(broadcast);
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

void Feed::prepare_next(Broadcast& broadcast, const Plan& plan, ViewScratch& scratch) {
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
             (!encoder_->is_incremental() || view_.has_everything(arena, broadcast.log()))) {
    mode_ = Mode::whole;
    view_ = {};
    choice_due_.reset();
    return;
  }

  const bool has_no_choice = view_radius_ == 0 && view_.ships().size() <= plan.capacity.ships &&
                             view_.missiles().size() <= plan.capacity.missiles &&
                             view_.has_everything(arena, broadcast.log());
  if (chooses && !has_no_choice) {
    owes_rotation_ = owes_rotation_ || broadcast.is_turn(1);
    book_choice(broadcast);
  }
  choose_if_due(broadcast, plan, scratch);

  // In a crowd the choice may be seconds away. A view that is far too large cannot wait for it.
  const bool waits = choice_due_ && *choice_due_ - arena.tick() > broadcast.room().tick_rate / 2;
  if (waits && view_.ships().size() > 2 * plan.capacity.ships) {
    begin_view(broadcast);
  } else if (choice_due_ && chooses) {
    view_.look_for_ships();
  }
}

// A choice is taken to cost what the last one did.
void Feed::book_choice(Broadcast& broadcast) {
  if (!choice_due_) {
    const Arena& arena = broadcast.arena();
    const std::size_t last = view_.looks_of_last_choice();
    choice_due_ = broadcast.choice_queue().book(
        arena.tick(), last > 0 ? last : arena.ships().size() + arena.missiles().size() / 4,
        arena.missiles().size());
  }
}

void Feed::choose_if_due(Broadcast& broadcast, const Plan& plan, ViewScratch& scratch) {
  const Arena& arena = broadcast.arena();
  if (choice_due_ && *choice_due_ <= arena.tick()) {
    choice_due_.reset();
    view_.choose(arena, broadcast.index(), viewpoint(arena), plan.capacity,
                 std::exchange(owes_rotation_, false), scratch);
  }
}

}  // namespace homing
