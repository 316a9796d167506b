#include "client/replica/compact_source.hpp"

#include "wire/convert.hpp"

namespace homing {
namespace {

/// The provisional replica is flown no further than this past the head.
constexpr int kLongestGapSeconds = 6;

/// The render clock is never further than this behind the head.
constexpr int kLongestDelaySeconds = 3;

std::uint64_t key_of(const Event& event) {
  return static_cast<std::uint64_t>(event.missile) * 2 + (event.type == EventType::launch ? 1 : 0);
}

}  // namespace

CompactSource::CompactSource(const RoomSpec& room, EventQueue& events)
    : room_(room),
      events_(events),
      steps_(room.tick_rate / room.snapshot_rate),
      confirmed_(room),
      provisional_(room) {
  for (const WeaponSpec& weapon : room.weapons) {
    longest_life_ = std::max<std::int64_t>(longest_life_, lifetime_ticks(weapon, room.tick_rate));
  }
}

BlockShape CompactSource::shape_of(Tick last_tick) const {
  return {last_tick, steps_, room_.weapons.size()};
}

bool CompactSource::add(const fb::Fragment& fragment) {
  const Tick tick{fragment.tick()};
  if (!is_plausible(tick) || tick == Tick{} || count(tick) % steps_ != 0) {
    return false;
  }
  if (tick <= head_.tick()) {
    return true;
  }

  const BlockStore::Result result = blocks_.add(fragment);
  if (result == BlockStore::Result::completed) {
    on_block(tick);
  } else if (result == BlockStore::Result::refused) {
    // Its parcel is acknowledged, so it will not come again. Make room, and start over.
    blocks_.clear();
    has_confirmed_ = false;
    checkpoints_.clear();
    restart_.reset();
    broken_ = std::max(broken_, tick);
  }
  return result != BlockStore::Result::refused;
}

void CompactSource::on_block(Tick last_tick) {
  const Tick before = last_tick - steps_;
  newest_ = std::max(newest_, last_tick);
  if (has_provisional_ && before < provisional_.tick()) {
    has_provisional_ = false;
    is_captured_ = false;
  }

  if (block_restarts(blocks_.find(last_tick))) {
    restart_ = before;
    head_ = TrackTable(before);
    broken_ = broken_ < last_tick ? Tick{} : broken_;
  }
  if (restart_) {
    advance_head();
    skip_unwatched_past();
  }
}

void CompactSource::advance_head() {
  for (Tick next = head_.tick() + steps_; !blocks_.find(next).empty(); next = next + steps_) {
    if (!read_block_tracks(blocks_.find(next), shape_of(next), scratch_block_)) {
      broken_ = std::max(broken_, next);
      return;
    }
    scratch_slots_.clear();
    for (int step = 0; step < steps_; step++) {
      if (!head_.step(scratch_block_, step, scratch_slots_)) {
        broken_ = std::max(broken_, next);
      }
    }
    if (checkpoints_.empty() || next - checkpoints_.back().tick() >= room_.tick_rate) {
      checkpoints_.push_back(head_);
    }
  }
}

// Every missile that flew a lifetime ago has ended. So a replica can start from the ships of that
// time alone, and be whole again by now.
void CompactSource::skip_unwatched_past() {
  const Tick horizon = head_.tick() - longest_life_ - kLongestDelaySeconds * room_.tick_rate;
  for (; !checkpoints_.empty() && checkpoints_.front().tick() <= horizon;
       checkpoints_.pop_front()) {
    const TrackTable& checkpoint = checkpoints_.front();
    if (!has_confirmed_ || confirmed_.tick() < checkpoint.tick()) {
      jump_to(checkpoint, checkpoint.tick() + longest_life_);
    }
  }
}

void CompactSource::jump_to(const TrackTable& tracks, Tick verifiable_from) {
  confirmed_.reset(tracks);
  verifiable_from_ = verifiable_from;
  has_confirmed_ = true;
  has_provisional_ = false;
  is_captured_ = false;
  std::erase_if(told_early_, [&](const auto& told) { return told.second <= tracks.tick(); });
  blocks_.forget_through(tracks.tick());
}

Bracket CompactSource::seek(Tick tick) {
  if (restart_ && tick > *restart_ && (!has_confirmed_ || confirmed_.tick() < *restart_)) {
    jump_to(TrackTable(*restart_), *restart_);
  }
  if (is_captured_ && from_.tick == tick) {
    return {&from_, &to_};
  }
  if (!has_confirmed_ || tick < confirmed_.tick()) {
    return {};
  }

  const bool is_before_restart = restart_ && confirmed_.tick() < *restart_;
  const Tick known_through = is_before_restart ? confirmed_.tick() : head_.tick();
  if (tick - known_through > kLongestGapSeconds * room_.tick_rate) {
    return {};
  }

  if (is_captured_ && to_.tick == tick) {
    std::swap(from_, to_);
  } else {
    fly_to(tick).capture(from_);
  }
  Replica& replica = fly_to(tick + 1);
  replica.capture(to_);
  is_captured_ = true;

  ends_.clear();
  std::ranges::copy_if(replica.events(), std::back_inserter(ends_), [](const Event& event) {
    return event.type != EventType::launch && event.type != EventType::left_view;
  });
  std::ranges::sort(ends_, {}, &Event::missile);
  return {&from_, &to_};
}

Replica& CompactSource::fly_to(Tick tick) {
  const auto can_confirm = [&] {
    const Tick next = confirmed_.tick() + steps_;
    return !confirmed_.is_between_blocks() || (next <= head_.tick() && !blocks_.find(next).empty());
  };
  while (confirmed_.tick() < tick && can_confirm()) {
    step_confirmed();
    has_provisional_ = false;
  }
  if (confirmed_.tick() == tick) {
    return confirmed_;
  }

  if (!has_provisional_) {
    provisional_ = confirmed_;
    has_provisional_ = true;
  }
  while (provisional_.tick() < tick) {
    step_provisional();
  }
  return provisional_;
}

void CompactSource::step_confirmed() {
  if (confirmed_.is_between_blocks()) {
    const Tick next = confirmed_.tick() + steps_;
    if (!read_block(blocks_.find(next), shape_of(next), confirmed_.block())) {
      broken_ = std::max(broken_, next);
      confirmed_.tracks().guess(steps_, nullptr, confirmed_.block());
    }
    blocks_.forget_through(next);
  }

  confirmed_.step();
  for (const Event& event : confirmed_.events()) {
    if (event.type == EventType::left_view || told_early_.erase(key_of(event)) == 0) {
      events_.add(event);
    }
  }

  if (confirmed_.tick() >= verifiable_from_ && !confirmed_.matches_checksum()) {
    checksum_failures_++;
    // A restart that is already on its way will mend it.
    if (restart_ && confirmed_.tick() > *restart_) {
      broken_ = std::max(broken_, confirmed_.tick());
    }
  }
}

void CompactSource::step_provisional() {
  if (provisional_.is_between_blocks()) {
    const Tick next = provisional_.tick() + steps_;
    if (!read_block(blocks_.find(next), shape_of(next), provisional_.block())) {
      const Tick after = next + steps_;
      const bool has_after =
          read_block_tracks(blocks_.find(after), shape_of(after), scratch_block_);
      provisional_.tracks().guess(steps_, has_after ? &scratch_block_ : nullptr,
                                  provisional_.block());
    }
  }

  // Only what a block states is certain. A missile that seems to expire may have hit in the gap.
  provisional_.step();
  for (const Event& event : provisional_.events()) {
    const bool is_certain = event.type != EventType::expired && event.type != EventType::left_view;
    if (is_certain && told_early_.emplace(key_of(event), event.tick).second) {
      events_.add(event);
    }
  }
}

const Event* CompactSource::end_of(MissileId missile) const {
  const auto found = std::ranges::lower_bound(ends_, missile, {}, &Event::missile);
  return found != ends_.end() && found->missile == missile ? &*found : nullptr;
}

std::span<const ShipView> CompactSource::newest_ships() {
  if (std::exchange(ships_listed_at_, head_.tick()) != head_.tick()) {
    head_.list(room_.tick_rate, newest_ships_);
  }
  return newest_ships_;
}

}  // namespace homing
