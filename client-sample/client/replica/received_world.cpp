#include "client/replica/received_world.hpp"

#include <algorithm>
#include <utility>

#include "client/replica/compact_source.hpp"
#include "client/replica/plain_source.hpp"
#include "motion/stages.hpp"

namespace homing {
namespace {

constexpr std::size_t kMaxRememberedShots = 1 << 16;
constexpr int kBreakMemorySeconds = 60;

void forget_before(Tick oldest, std::deque<ReceivedWorld::TimedShotNews>& shots) {
  while (!shots.empty() && (shots.front().tick < oldest || shots.size() >= kMaxRememberedShots)) {
    shots.pop_front();
  }
}

}  // namespace

ReceivedWorld::ReceivedWorld(const RoomSpec& room, const Welcome& welcome)
    : room_(room),
      own_ship_(welcome.ship),
      restarted_(welcome.restarted),
      shot_memory_(longest_family_ticks(room) + kMemorySeconds * room.tick_rate),
      events_(kMemorySeconds * room_.tick_rate) {
  follow(welcome.versions);
}

void ReceivedWorld::follow(const Versions& versions) {
  if (source_ && versions == versions_) {
    return;
  }
  earlier_checksums_ = source_ ? checksums() : ChecksumCounts{};
  versions_ = versions;
  if (versions.is_compact()) {
    source_ = std::make_unique<CompactSource>(room_, versions.layout, events_);
  } else {
    source_ = std::make_unique<PlainSource>(room_);
  }
}

void ReceivedWorld::apply_through(Tick tick) {
  roster_.apply_through(tick);
  properties_.apply_through(tick);
}

// A server too old to grant the wish for plain snapshots sends none, and nothing changes.
bool ReceivedWorld::add(const fb::Snapshot& part) {
  if (wants_plain()) {
    follow({.protocol = versions_.protocol});
  }
  return source_->add(part);
}

void ReceivedWorld::add(const Event& event, std::uint64_t parcel) {
  events_.add(event, parcel);
  source_->note(event);
}

void ReceivedWorld::add(const ShotNews& news, Tick tick) {
  forget_before(tick - kMemorySeconds * room_.tick_rate, undrawn_shot_news_);
  undrawn_shot_news_.push_back({news, tick});
  if (news.kind == ShotNews::Kind::accepted) {
    remember_accepted({news, tick});
  }
}

void ReceivedWorld::remember_accepted(const TimedShotNews& shot) {
  forget_before(shot.tick - shot_memory_, accepted_);

  // Answers come nearly in order, so the place is found from the back.
  auto place = accepted_.end();
  while (place != accepted_.begin() &&
         std::prev(place)->news.first_missile > shot.news.first_missile) {
    --place;
  }
  accepted_.insert(place, shot);
}

ShotId ReceivedWorld::shot_of(MissileId missile) const {
  const auto after = std::ranges::upper_bound(
      accepted_, missile, {}, [](const TimedShotNews& shot) { return shot.news.first_missile; });
  if (after == accepted_.begin()) {
    return ShotId::none;
  }
  const ShotNews& news = std::prev(after)->news;
  const std::uint64_t place =
      static_cast<std::uint64_t>(missile) - static_cast<std::uint64_t>(news.first_missile);
  return place < static_cast<std::uint64_t>(news.missiles) ? news.shot : ShotId::none;
}

void ReceivedWorld::finish_update(Tick tick, bool has_gaps) {
  if (!has_gaps) {
    gapless_tick_ = std::max(gapless_tick_, tick);
  }
  count_breaks(tick);
}

void ReceivedWorld::count_breaks(Tick tick) {
  const bool was_broken = std::exchange(is_broken_, source_->broken_block() != Tick{});
  if (is_broken_ && !was_broken && !wants_plain()) {
    std::erase_if(breaks_,
                  [&](Tick old) { return tick - old > kBreakMemorySeconds * room_.tick_rate; });
    breaks_.push_back(tick);
  }
}

ChecksumCounts ReceivedWorld::checksums() const {
  return earlier_checksums_ + source_->checksums();
}

Tick ReceivedWorld::settled_tick() const {
  return std::min(source_->settled_tick(), gapless_tick_);
}

}  // namespace homing
