#include "client/replica/compact_source.hpp"

#include "motion/stages.hpp"
#include "wire/convert.hpp"
#include "world/enums.hpp"

namespace homing {
namespace {

/// The provisional replica is flown no further than this past the first gap.
constexpr int kLongestGapSeconds = 6;

/// The render clock is never further than this behind the newest block.
constexpr int kLongestDelaySeconds = 3;

std::uint64_t key_of(const Event& event) {
  const int kind = event.type == EventType::launch ? 1 : (event.type == EventType::decoyed ? 2 : 0);
  return static_cast<std::uint64_t>(event.missile) * 4 + kind;
}

/// How long a replica that starts without missiles can be wrong for the lack of them. An
/// interceptor that chases a missing missile is wrong for a life of its own, and so is one that
/// chases that. A longer chain than this fails a checksum, and the stream starts again.
std::int64_t ticks_to_become_whole(const RoomSpec& room) {
  const bool intercepts = std::ranges::any_of(room.weapons, &WeaponSpec::intercepts);
  return longest_family_ticks(room) * (intercepts ? 3 : 1);
}

}  // namespace

CompactSource::CompactSource(const RoomSpec& room, std::uint32_t layout, EventQueue& events)
    : room_(room),
      layout_(layout),
      events_(events),
      steps_(room.tick_rate / room.snapshot_rate),
      longest_life_(ticks_to_become_whole(room)),
      blocks_(steps_) {}

BlockShape CompactSource::shape_of(Tick last_tick) const {
  return {last_tick, steps_, room_.weapons.size(), layout_};
}

bool CompactSource::add(const fb::Fragment& fragment) {
  const Tick tick{fragment.tick()};
  if (!is_plausible(tick) || tick == Tick{} || count(tick) % steps_ != 0) {
    return false;
  }
  if (tick <= gapless_) {
    return true;
  }

  const BlockStore::Result result = blocks_.add(fragment);
  if (result == BlockStore::Result::completed) {
    on_block(tick);
  } else if (result == BlockStore::Result::refused) {
    // Its parcel is acknowledged, so it will not come again. Free the memory, and start over.
    blocks_.clear();
    flight_.reset();
    anchors_.clear();
    restart_.reset();
    broken_ = std::max(broken_, tick);
  }
  return result != BlockStore::Result::refused;
}

void CompactSource::on_block(Tick last_tick) {
  const Tick before = last_tick - steps_;
  newest_ = std::max(newest_, last_tick);
  if (flight_ && flight_->is_guessing() && before < flight_->provisional.tick()) {
    drop_guess();
    flight_->captured.reset();
  }

  if (read_block_flags(blocks_.find(last_tick), shape_of(last_tick)).restarts) {
    restart_ = before;
    gapless_ = before;
    anchors_.clear();
    broken_ = broken_ < last_tick ? Tick{} : broken_;
  }
  if (!restart_) {
    return;
  }

  for (Bytes next; !(next = blocks_.find(gapless_ + steps_)).empty();
       gapless_ = gapless_ + steps_) {
    if (anchors_.empty()) {
      anchors_.push_back({gapless_, gapless_});
    } else if (const auto flags = read_block_flags(next, shape_of(gapless_ + steps_));
               flags.anchors) {
      anchors_.push_back({gapless_, gapless_ + std::int64_t{flags.sweep.blocks} * steps_});
    }
  }
  forget_the_past();
}

// Every missile that flew a lifetime ago has ended. So a replica can start from the ships of that
// time alone, and be whole again by now.
void CompactSource::forget_the_past() {
  const Tick needed_from =
      std::max(gapless_ - longest_life_ - kLongestDelaySeconds * room_.tick_rate,
               flight_ ? flight_->confirmed.tick() - steps_ : Tick{});
  while (anchors_.size() > 1 && anchors_[1].whole_at <= needed_from) {
    anchors_.pop_front();
  }
  // Until the render clock has reached a restart, it draws from the blocks before it.
  blocks_.forget_through(
      std::min(anchors_.front().tick, gapless_ - kLongestDelaySeconds * room_.tick_rate));
}

TrackTable CompactSource::tracks_at(Tick anchor) {
  const Tick next = anchor + steps_;
  if (!read_block_tracks(blocks_.find(next), shape_of(next), scratch_block_)) {
    broken_ = std::max(broken_, next);
    scratch_block_.clear();
  }
  return {anchor, scratch_block_};
}

void CompactSource::skip_to_start(Tick tick) {
  if (anchors_.empty() || tick <= anchors_.front().tick ||
      (flight_ && flight_->confirmed.tick() >= anchors_.front().tick)) {
    return;
  }

  const Tick start = anchors_.front().tick;
  flight_.emplace(Flight{
      .confirmed = Replica(room_),
      .provisional = Replica(room_),
      .verifiable_from = start == restart_ ? start : anchors_.front().whole_at + longest_life_});
  flight_->confirmed.reset(tracks_at(start));
  corrections_++;
  std::erase_if(told_early_, [&](const auto& told) { return told.second <= start; });
}

Bracket CompactSource::seek(Tick tick) {
  skip_to_start(tick);
  if (!flight_) {
    return {};
  }

  if (flight_->captured != tick) {
    const Tick confirmed = flight_->confirmed.tick();
    const Tick known_through = restart_ && confirmed < *restart_ ? confirmed : gapless_;
    if (tick < confirmed || tick - known_through > kLongestGapSeconds * room_.tick_rate) {
      return {};
    }
    capture(tick);
  }
  return {.from = &from_, .to = &to_, .flown = &flown_, .corrections = corrections_};
}

void CompactSource::capture(Tick tick) {
  const Replica& before = fly_to(tick);
  missiles_before_.assign(before.missiles());
  before.tracks().list_by_slot(ships_by_slot_);
  if (flight_->captured == tick - 1) {
    std::swap(from_.ships, to_.ships);
  } else {
    before.tracks().list(room_.tick_rate, from_.ships);
  }

  const Replica& after = fly_to(tick + 1);
  after.tracks().list(room_.tick_rate, to_.ships);
  ends_.clear();
  std::ranges::copy_if(after.events(), std::back_inserter(ends_),
                       [](const Event& event) { return ends_missile(event.type); });
  std::ranges::sort(ends_, {}, &Event::missile);

  flight_->captured = from_.tick = tick;
  to_.tick = tick + 1;
  flown_ = {tick, &missiles_before_, &after.missiles(), ships_by_slot_, ends_};
}

Replica& CompactSource::fly_to(Tick tick) {
  Replica& confirmed = flight_->confirmed;
  Replica& provisional = flight_->provisional;
  const auto can_confirm = [&] {
    const Tick next = confirmed.tick() + steps_;
    return !confirmed.is_between_blocks() || (next <= gapless_ && !blocks_.find(next).empty());
  };
  while (confirmed.tick() < tick && can_confirm()) {
    drop_guess();
    step_confirmed(confirmed);
  }
  if (confirmed.tick() == tick) {
    return confirmed;
  }

  if (!flight_->is_guessing()) {
    provisional = confirmed;
  }
  while (provisional.tick() < tick) {
    step_provisional(provisional);
  }
  return provisional;
}

void CompactSource::drop_guess() {
  if (flight_->is_guessing()) {
    flight_->provisional.reset({});
    corrections_++;
  }
}

void CompactSource::step_confirmed(Replica& confirmed) {
  if (confirmed.is_between_blocks()) {
    const Tick next = confirmed.tick() + steps_;
    if (!read_block(blocks_.find(next), shape_of(next), confirmed.block())) {
      broken_ = std::max(broken_, next);
      confirmed.tracks().guess(steps_, nullptr, confirmed.block());
    }
  }

  confirmed.step();
  for (const Event& event : confirmed.events()) {
    if (event.type == EventType::left_view || told_early_.erase(key_of(event)) == 0) {
      events_.add(event);
    }
  }

  if (confirmed.tick() < flight_->verifiable_from || !confirmed.has_checksum()) {
    return;
  }
  checksums_.compared++;
  if (!confirmed.matches_checksum()) {
    checksums_.failed++;
    // A restart that is already on its way will mend it.
    if (restart_ && confirmed.tick() > *restart_) {
      broken_ = std::max(broken_, confirmed.tick());
    }
  }
}

void CompactSource::step_provisional(Replica& provisional) {
  if (provisional.is_between_blocks()) {
    const Tick next = provisional.tick() + steps_;
    if (!read_block(blocks_.find(next), shape_of(next), provisional.block())) {
      const Tick after = next + steps_;
      const bool has_after =
          read_block_tracks(blocks_.find(after), shape_of(after), scratch_block_);
      provisional.tracks().guess(steps_, has_after ? &scratch_block_ : nullptr,
                                 provisional.block());
    }
  }

  // Only what a block states is certain. A missile that seems to expire may have hit in the gap.
  provisional.step();
  for (const Event& event : provisional.events()) {
    const bool is_certain = event.type != EventType::expired && event.type != EventType::left_view;
    if (is_certain && told_early_.emplace(key_of(event), event.tick).second) {
      events_.add(event);
    }
  }
}

std::span<const ShipView> CompactSource::newest_ships() {
  if (anchors_.empty() || head_.tick() == gapless_) {
    return newest_ships_;
  }

  const bool is_in_sweep = anchors_.size() > 1 && anchors_.back().whole_at > gapless_;
  if (const Tick anchor = anchors_.end()[is_in_sweep ? -2 : -1].tick; head_.tick() <= anchor) {
    head_ = tracks_at(anchor);
  }
  while (head_.tick() < gapless_) {
    const Tick next = head_.tick() + steps_;
    if (!read_block_tracks(blocks_.find(next), shape_of(next), scratch_block_)) {
      broken_ = std::max(broken_, next);
      head_.guess(steps_, nullptr, scratch_block_);
    }
    scratch_slots_.clear();
    for (int step = 0; step < steps_; step++) {
      head_.step(scratch_block_, step, scratch_slots_);
    }
  }
  head_.list(room_.tick_rate, newest_ships_);
  return newest_ships_;
}

}  // namespace homing
