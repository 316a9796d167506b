#include "client/replica/plain_source.hpp"

#include <ranges>

#include "client/replica/by_id.hpp"
#include "client/replica/dead_reckoning.hpp"
#include "wire/convert.hpp"
#include "wire/message.hpp"
#include "world/enums.hpp"

namespace homing {
namespace {

constexpr int kSnapshotsKeptSeconds = 3;
constexpr int kLongestPlainGapSeconds = 2;
constexpr std::size_t kMaxGatheredEntities = 4 << 20;
constexpr std::size_t kMaxKnownEnds = 1 << 20;

std::size_t entities_in(const World& world) {
  return world.ships.size() + world.missiles.size();
}

template <typename View>
void sort_and_keep_first(std::vector<View>& views) {
  std::ranges::stable_sort(views, {}, &View::id);
  views.erase(std::ranges::unique(views, {}, &View::id).begin(), views.end());
}

}  // namespace

bool PlainSource::add(const fb::Snapshot& part) {
  const Tick tick{part.tick()};
  if (!is_plausible(tick)) {
    return false;
  }
  if (tick <= from_.world.tick) {
    return true;
  }

  Gathering& gathering = gatherings_[tick];
  World& world = gathering.world;
  world.tick = tick;
  gathering.parts = part.parts();
  gathering.parts_received++;
  entities_ -= entities_in(world);

  bool sound = true;
  for_each_struct(part.ships(), [&](const fb::ShipState& s) {
    const ShipView ship{ShipId{s.id()},
                        s.life(),
                        {from_wire(s.position()), from_wire(s.rotation())},
                        from_wire(s.velocity())};
    sound = sound && is_plausible(ship.pose) && is_plausible(ship.velocity);
    if (sound) {
      world.ships.push_back(ship);
    }
  });
  const std::size_t first_missile = world.missiles.size();
  for_each_struct(part.missiles(), [&](const fb::MissileState& m) {
    const MissileView missile{.id = MissileId{m.id()},
                              .owner = ShipId{m.owner()},
                              .target = ShipId{m.target()},
                              .pose = {from_wire(m.position()), from_wire(m.rotation())},
                              .speed = m.speed(),
                              .launched = tick - m.age(),
                              .weapon = m.weapon()};
    sound = sound && is_plausible(missile.pose) && is_plausible(missile.speed) &&
            missile.weapon < weapons_;
    if (sound) {
      world.missiles.push_back(missile);
    }
  });
  std::size_t linked = first_missile;
  for_each_struct(part.missile_links(), [&](const fb::MissileLinks& links) {
    if (linked < world.missiles.size()) {
      world.missiles[linked].target_missile = MissileId{links.target_missile()};
      world.missiles[linked++].ancestor = MissileId{links.ancestor()};
    }
  });
  entities_ += entities_in(world);

  // Parts are paced, so a snapshot with holes is only given up on once the next one has begun.
  const auto position = gatherings_.find(tick);
  if (gathering.is_whole()) {
    newest_ = std::max(newest_, tick);
  } else if (position != gatherings_.begin()) {
    newest_ = std::max(newest_, std::prev(position)->first);
  }
  forget_old();
  return sound;
}

void PlainSource::note(const Event& event) {
  if (ends_missile(event.type) && ends_.size() < kMaxKnownEnds) {
    ends_.emplace(event.missile, event);
    to_.parts_received = 0;  // It may be carrying that missile on.
  }
}

void PlainSource::forget_old() {
  const Tick oldest = newest_ - kSnapshotsKeptSeconds * tick_rate_;
  while (!gatherings_.empty() &&
         (gatherings_.begin()->first < oldest || entities_ > kMaxGatheredEntities)) {
    entities_ -= entities_in(gatherings_.begin()->second.world);
    gatherings_.erase(gatherings_.begin());
  }

  if (newest_ - ends_swept_at_ >= tick_rate_) {
    ends_swept_at_ = newest_;
    std::erase_if(ends_, [&](const auto& end) {
      return oldest - end.second.tick > kLongestPlainGapSeconds * tick_rate_;
    });
  }
}

Bracket PlainSource::seek(Tick tick) {
  while (!gatherings_.empty()) {
    auto& [next_tick, next] = *gatherings_.begin();
    if (to_.world.tick != next_tick || to_.parts_received != next.parts_received) {
      entities_ -= entities_in(next.world);
      fill(next, to_);
      entities_ += entities_in(next.world);
    }
    if (next_tick > tick) {
      break;
    }
    std::swap(from_, to_);
    entities_ -= entities_in(next.world);
    gatherings_.erase(gatherings_.begin());
  }

  // Across a longer gap the ends of its missiles may have been forgotten.
  if (from_.world.tick == Tick{} ||
      tick - from_.world.tick > kLongestPlainGapSeconds * tick_rate_) {
    return {};
  }
  // Between snapshots every missile is a guess, so any bracket may correct the last.
  return {.from = &from_.world,
          .to = gatherings_.empty() ? nullptr : &to_.world,
          .corrections = ++seeks_};
}

void PlainSource::fill(Gathering& gathering, Moment& moment) const {
  const Tick tick = gathering.world.tick;
  const double seconds = static_cast<double>(tick - from_.world.tick) / tick_rate_;
  moment.world.tick = tick;
  moment.parts_received = gathering.parts_received;

  const auto fill_kind = [&](auto World::* list, std::vector<Tick> Moment::* heard, auto is_over) {
    const auto& before = from_.world.*list;
    sort_and_keep_first(gathering.world.*list);
    (moment.world.*list).clear();
    (moment.*heard).clear();

    merge_by_id(before, gathering.world.*list, [&](const auto* old, const auto* fresh) {
      const Tick last_heard = fresh != nullptr ? tick : (from_.*heard)[old - before.data()];
      const bool is_carried = !gathering.is_whole() && tick - last_heard <= tick_rate_ / 2;
      if (fresh != nullptr || (is_carried && !is_over(*old))) {
        (moment.world.*list).push_back(fresh != nullptr ? *fresh : reckoned(*old, seconds));
        (moment.*heard).push_back(last_heard);
      }
    });
  };

  fill_kind(&World::ships, &Moment::ships_heard, [](const ShipView&) { return false; });
  fill_kind(&World::missiles, &Moment::missiles_heard, [&](const MissileView& missile) {
    const Event* end = end_of(missile.id);
    return end != nullptr && end->tick <= tick;
  });
}

const Event* PlainSource::end_of(MissileId missile) const {
  const auto found = ends_.find(missile);
  return found != ends_.end() ? &found->second : nullptr;
}

std::span<const ShipView> PlainSource::newest_ships() {
  newest_ships_.clear();
  for (const auto& [tick, gathering] : std::views::reverse(gatherings_)) {
    if (newest_ - tick > tick_rate_ / 2) {
      break;
    }
    newest_ships_.insert(newest_ships_.end(), gathering.world.ships.begin(),
                         gathering.world.ships.end());
    if (gathering.is_whole()) {
      break;
    }
  }
  if (newest_ships_.empty()) {
    newest_ships_ = from_.world.ships;
  }
  sort_and_keep_first(newest_ships_);
  return newest_ships_;
}

}  // namespace homing
