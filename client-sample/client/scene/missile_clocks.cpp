#include "client/scene/missile_clocks.hpp"

#include <cassert>
#include <glm/geometric.hpp>

#include "client/replica/by_id.hpp"
#include "client/replica/dead_reckoning.hpp"
#include "client/scene/blend.hpp"
#include "world/enums.hpp"

namespace homing {
namespace {

/// A missile's clock runs this much fast or slow at most, which leaves the render clock a little
/// slew of its own within 0.5 to 1.5 times real time.
constexpr double kFastestEasing = 0.4;
constexpr double kSlowestEasing = 0.1;

/// Shares of the speed at which a missile pulls away from the player: what easing always takes, and
/// the most that it may.
constexpr double kLeastPullLost = 0.15;
constexpr double kMostPullLost = 0.8;

/// A missile should be on its target's clock this long before it arrives.
constexpr double kSettledSeconds = 0.3;

/// What its clock has not made up this long before it arrives is made up in space.
constexpr double kNearSeconds = 1.5;

constexpr double kLongestLeadSeconds = 3;

/// After a lost plain snapshot, a split's children appear later than its event.
constexpr int kBequestSeconds = 1;

}  // namespace

MissileClocks::MissileClocks(const RoomSpec& room, ShipId own_id, const Obstacles& obstacles)
    : room_(room), own_id_(own_id), obstacles_(obstacles), stepper_(room) {}

void MissileClocks::predict(ShotId shot, const MissileView& missile, double lead) {
  assert(missile.weapon < room_.weapons.size());
  if (timed_.size() >= kMaxPredicted) {
    return;
  }
  const bool is_same_salvo = !timed_.empty() && timed_.back().base.shot == shot;
  const int salvo_index = is_same_salvo ? timed_.back().salvo_index + 1 : 0;
  Timed& timed = timed_.emplace_back(Timed{.id = next_predicted_,
                                           .lead = lead,
                                           .base = missile,
                                           .base_tick = missile.launched,
                                           .is_local = true,
                                           .salvo_index = salvo_index});
  timed.base.shot = shot;
  next_predicted_ = next_predicted_ + 1;

  // Only a faulty server names a missile with an id this high.
  if (timed_.size() > 1 && timed_[timed_.size() - 2].id > timed.id) {
    sort_by_id(timed_);
  }
}

void MissileClocks::on_answer(const ShotNews& news,
                              std::vector<std::pair<MissileId, MissileId>>& renamed) {
  const auto is_of_shot = [&](const Timed& timed) {
    return timed.base.shot == news.shot && timed.id >= kFirstPredictedMissile;
  };
  std::erase_if(timed_, [&](const Timed& timed) {
    return is_of_shot(timed) &&
           (timed.salvo_index >= news.missiles ||
            std::ranges::count(ended_unnamed_, news.first_missile + timed.salvo_index) > 0);
  });
  for (Timed& timed : timed_) {
    if (is_of_shot(timed)) {
      renamed.emplace_back(timed.id, news.first_missile + timed.salvo_index);
      timed.id = renamed.back().second;
    }
  }
  sort_by_id(timed_);
}

void MissileClocks::on_shot_end(ShotId shot, Tick tick) {
  for (Timed& timed : timed_) {
    if (timed.base.shot == shot) {
      timed.shot_ended = tick;
    }
  }
}

void MissileClocks::list_missing(std::span<const MissileView> missiles,
                                 std::vector<MissileId>& ids) const {
  ids.clear();
  merge_by_id(timed_, missiles, [&](const Timed* timed, const MissileView* missile) {
    if (missile == nullptr) {
      ids.push_back(timed->id);
    }
  });
}

void MissileClocks::forget() {
  timed_.clear();
  bequests_.clear();
  ahead_.clear();
}

void MissileClocks::apply(const FrameClocks& clocks, const OwnShip& own_ship, World& world) {
  assert(clocks.base != nullptr);
  hide_unnamed(world);
  note_splits(world);
  adopt_children(world);
  follow(clocks, own_ship.at(clocks.predicted).velocity, world);
  fly_ahead(clocks, own_ship, world);

  ahead_.clear();
  unshown_.clear();
  for (Timed& timed : timed_) {
    (timed.shown != nullptr ? *timed.shown : unshown_.emplace_back()) =
        draw(timed, clocks, own_ship, world);
    const auto index = timed.shown != nullptr ? timed.shown - world.missiles.data() : 0;
    ahead_.push_back({{timed.id, static_cast<std::size_t>(index)}, clocks.render + timed.lead});
  }
  insert_by_id(world.missiles, unshown_);
}

// When an answer is late, the server's missile would otherwise fly beside the predicted one.
void MissileClocks::hide_unnamed(World& world) {
  const auto oldest = std::ranges::lower_bound(timed_, kFirstPredictedMissile, {}, &Timed::id);
  if (oldest == timed_.end()) {
    ended_unnamed_.clear();
    return;
  }

  // Ids rise with time, so the latest launches are at the end.
  const auto later =
      std::ranges::lower_bound(world.missiles, oldest->base.launched, {}, &MissileView::launched);
  const auto is_unnamed = [&](const MissileView& missile) {
    return missile.owner == own_id_ && missile.shot == ShotId::none;
  };
  world.missiles.erase(std::remove_if(later, world.missiles.end(), is_unnamed),
                       world.missiles.end());
  for (const Event& event : world.events) {
    if (event.by == own_id_ && removes_missile(event.type)) {
      ended_unnamed_.push_back(event.missile);
    }
  }
  const auto excess =
      std::max<std::ptrdiff_t>(std::ssize(ended_unnamed_) - std::ptrdiff_t{kMaxPredicted}, 0);
  ended_unnamed_.erase(ended_unnamed_.begin(), ended_unnamed_.begin() + excess);
}

void MissileClocks::note_splits(const World& world) {
  std::erase_if(bequests_, [&](const Bequest& bequest) {
    return world.tick - bequest.tick > kBequestSeconds * room_.tick_rate;
  });
  for (const Event& event : world.events) {
    const Timed* parent =
        event.type == EventType::split ? find_by_id(timed_, event.missile) : nullptr;
    if (parent != nullptr && bequests_.size() < kMaxPredicted) {
      const MissileId ancestor = parent->base.ancestor;
      bequests_.push_back({ancestor != MissileId::none ? ancestor : parent->id, event.tick,
                           parent->lead, parent->approach});
    }
  }
}

/// In the first frame that shows them, which under `plain` is before any snapshot that holds them.
void MissileClocks::adopt_children(const World& world) {
  const std::size_t known = timed_.size();
  const auto fresh = std::ranges::upper_bound(world.missiles, newest_drawn_, {}, &MissileView::id);
  for (const MissileView& child : std::span(fresh, world.missiles.end())) {
    newest_drawn_ = child.id;
    const auto bequest = std::ranges::find_if(bequests_, [&](const Bequest& candidate) {
      return candidate.fired == child.ancestor && candidate.tick == child.launched;
    });
    if (bequest != bequests_.end() && !find_by_id(std::span(timed_).first(known), child.id)) {
      timed_.push_back({.id = child.id,
                        .lead = bequest->lead,
                        .approach = bequest->approach,
                        .base = reckoned(child, -double{world.fraction} / room_.tick_rate),
                        .base_tick = world.tick,
                        .is_local = true});
    }
  }
  if (timed_.size() > known) {
    sort_by_id(timed_);
  }
}

void MissileClocks::follow(const FrameClocks& clocks, glm::vec3 own_velocity, World& world) {
  followed_.clear();
  auto next_place = clocks.places.begin();
  merge_by_id(timed_, clocks.base->missiles, [&](const Timed* known, const MissileView* base) {
    if (known == nullptr && base->target != own_id_) {
      return;
    }

    Timed timed = known != nullptr ? *known : Timed{.id = base->id};
    const MissilePlace* place = take_id(next_place, clocks.places.end(), timed.id);
    timed.shown = place != nullptr ? place->in(world.missiles) : nullptr;
    if (timed.shown == nullptr) {
      timed.shown = find_by_id(world.missiles, timed.id);
    }
    if (base != nullptr) {
      if (timed.shown == nullptr) {
        return;
      }
      timed.base = *base;
      timed.base.shot = timed.shown->shot;
      timed.base_tick = clocks.base->tick;
      timed.is_local = false;
    } else if (!timed.is_local || is_over(timed, clocks, world)) {
      return;
    }

    ease(timed, clocks, own_velocity);
    if (timed.is_local || timed.lead > 0 || timed.base.target == own_id_) {
      followed_.push_back(timed);
    }
  });
  std::swap(timed_, followed_);
}

bool MissileClocks::is_over(const Timed& local, const FrameClocks& clocks,
                            const World& world) const {
  const auto ends_it = [&](const Event& event) {
    return event.missile == local.id && removes_missile(event.type);
  };
  const int lifetime = lifetime_ticks(room_.weapons[local.base.weapon], room_.tick_rate);
  return std::abs(clocks.render - time_of(local.base_tick)) >
             kLongestLeadSeconds * room_.tick_rate ||
         world.tick - local.base.launched > lifetime ||
         (local.shot_ended && world.tick >= *local.shot_ended) ||
         std::ranges::any_of(world.events, ends_it);
}

void MissileClocks::ease(Timed& timed, const FrameClocks& clocks, glm::vec3 own_velocity) const {
  const double longest = kLongestLeadSeconds * room_.tick_rate;
  const bool is_incoming = timed.base.target == own_id_;
  double wanted = is_incoming ? std::clamp(clocks.predicted - clocks.render, 0.0, longest) : 0;
  if (timed.base.target_missile != MissileId::none) {
    const Timed* chased = find_by_id(timed_, timed.base.target_missile);
    wanted = chased != nullptr ? chased->lead : 0;
  }

  const double rate =
      is_incoming || wanted > 0 ? kFastestEasing : rate_of_easing_back(timed, clocks, own_velocity);
  const double most = rate * clocks.render_step;
  timed.lead += std::clamp(wanted - timed.lead, -most, most);
  timed.lead =
      std::clamp(timed.lead, std::min(time_of(timed.base_tick) - clocks.render, longest), longest);
}

/// A slowed clock is most plain just after launch, and from a fast ship: 180 m/s less 10% pulls
/// away from 150 at under half its true rate. So the easing starts gently, and grows evenly over
/// the flight that remains.
double MissileClocks::rate_of_easing_back(const Timed& timed, const FrameClocks& clocks,
                                          glm::vec3 own_velocity) const {
  const float following = glm::dot(own_velocity, nose_of(timed.base.pose.rotation));
  const double pull = std::clamp(1 - following / std::max(timed.base.speed, 1e-3F), 0.0F, 1.0F);
  const double age = std::max(clocks.render + timed.lead - time_of(timed.base.launched), 0.0);
  const double left = std::max(timed.approach.ticks_left - kSettledSeconds * room_.tick_rate, 1.0);
  const double needed = timed.lead / left * (2 * age / (2 * age + left));
  return std::clamp(needed, pull * kLeastPullLost,
                    std::clamp(pull * kMostPullLost, kSlowestEasing, kFastestEasing));
}

void MissileClocks::fly_ahead(const FrameClocks& clocks, const OwnShip& own_ship,
                              const World& world) {
  if (timed_.empty()) {
    return;
  }

  Tick first = timed_.front().base_tick;
  Tick last = first;
  stops_.clear();
  chased_.clear();
  chased_missiles_.clear();
  for (Timed& timed : timed_) {
    timed.target = place_of_target(timed.base, world);
    timed.speed = timed.base.speed;
    timed.before = timed.after = timed.base.pose;
    // Our own base flies on through an obstacle. The server's shows that there was none so far.
    if (!timed.is_local || timed.ends_at > time_of(timed.base_tick)) {
      timed.ends_at = kNever;
    }
    // Most chase the player.
    if (chased_.empty() || chased_.back() != timed.target) {
      chased_.push_back(timed.target);
    }
    stops_.push_back({timed.base_tick, tick_before(clocks.render + timed.lead), timed.is_local});
    first = std::min(first, timed.base_tick);
    last = std::max(last, stops_.back().before + 1);
  }
  std::ranges::sort(chased_);
  chased_.erase(std::unique(chased_.begin(), chased_.end()), chased_.end());

  Tick tick = std::max(first, last - static_cast<int>(3 * kLongestLeadSeconds) * room_.tick_rate);
  const auto move_targets = [&](Targets& targets) {
    place_targets(tick, clocks, own_ship, world, targets);
  };
  const MissileStepper::Hooks hooks{
      .move_targets = std::cref(move_targets),  // A copy would be allocated.
      .find_contacts = [&](const FlownRows& rows) { note_blocked(tick, rows); }};

  stepper_.clear();
  for (; tick <= last; tick = tick + 1) {
    stepper_.step(tick, {}, hooks);
    note_expired(tick, clocks);
    note_poses(tick, clocks);
  }
}

/// A chased missile is flown at as if it were one more ship, which holds its course.
Slot MissileClocks::place_of_target(const MissileView& missile, const World& world) {
  std::ptrdiff_t place = kMaxSlots;
  if (const ShipView* ship = find_by_id(world.ships, missile.target)) {
    place = ship - world.ships.data();
  } else if (const MissileView* chased = find_by_id(world.missiles, missile.target_missile)) {
    place = std::ssize(world.ships) + std::ssize(chased_missiles_);
    chased_missiles_.push_back(*chased);
  }
  return place < kMaxSlots ? static_cast<Slot>(place) : Slot::none;
}

void MissileClocks::place_targets(Tick tick, const FrameClocks& clocks, const OwnShip& own_ship,
                                  const World& world, Targets& targets) const {
  for (const Slot slot : chased_) {
    if (index_of(slot) < world.ships.size()) {
      const ShipView ship = ship_at(world.ships[index_of(slot)], time_of(tick), clocks, own_ship);
      targets.set(slot, ship.pose.position, ship.velocity);
    } else if (slot != Slot::none) {
      const MissileView missile = reckoned(chased_missiles_[index_of(slot) - world.ships.size()],
                                           (time_of(tick) - clocks.render) / room_.tick_rate);
      targets.set(slot, missile.pose.position, velocity_of(missile));
    }
  }
}

// A blocked missile is hidden but flies on, so that it returns in the right place if it got past.
void MissileClocks::note_blocked(Tick tick, const FlownRows& rows) {
  blocked_.clear();
  find_blocked(obstacles_, rows, blocked_);
  for (const RowContact& contact : blocked_) {
    Timed& timed = *find_by_id(timed_, rows.ids[contact.row]);
    timed.ends_at = std::min(timed.ends_at, time_of(tick - 1) + contact.share);
  }
}

void MissileClocks::note_expired(Tick tick, const FrameClocks& clocks) {
  for (const EndedMissile& ended : stepper_.ended()) {
    Timed& timed = *find_by_id(timed_, ended.missile.id);
    timed.ends_at = std::min(timed.ends_at, time_of(tick));
    const std::int64_t side = tick - tick_before(clocks.render + timed.lead);
    timed.before = side <= 0 ? ended.missile.pose : timed.before;
    timed.after = side <= 1 ? ended.missile.pose : timed.after;
  }
}

/// Starts each missile at its base, and keeps its poses on either side of its own time.
void MissileClocks::note_poses(Tick tick, const FrameClocks& clocks) {
  for (std::size_t index = 0; index < stops_.size(); ++index) {
    const Stops& stops = stops_[index];
    Timed& timed = timed_[index];
    if (stops.start == tick) {
      const Missile start{.id = timed.id,
                          .launched = timed.base.launched,
                          .owner = timed.base.owner,
                          .target = timed.target,
                          .pose = timed.base.pose,
                          .weapon = timed.base.weapon,
                          .speed = timed.base.speed};
      stepper_.add({&start, 1});
    }
    const std::int64_t side = tick - stops.before;
    const bool is_new_base = stops.is_local && tick == clocks.base->tick;
    if (side != 0 && side != 1 && !is_new_base) {
      continue;
    }
    const std::optional<Missile> missile = stepper_.missiles().find(timed.id);
    if (!missile) {
      continue;
    }
    timed.before = side == 0 ? missile->pose : timed.before;
    timed.after = side == 1 ? missile->pose : timed.after;
    const WeaponSpec& weapon = room_.weapons[missile->weapon];
    timed.speed = side == 1 ? speed_of(*missile, weapon, room_.tick_rate, tick) : timed.speed;
    if (is_new_base) {
      timed.base.pose = missile->pose;
      timed.base.speed = stores_speed(weapon) ? missile->speed : timed.base.speed;
      timed.base_tick = tick;
    }
  }
}

ShipView MissileClocks::ship_at(const ShipView& drawn, TickTime time, const FrameClocks& clocks,
                                const OwnShip& own_ship) const {
  return drawn.id == own_id_ ? own_ship.at(time)
                             : reckoned(drawn, (time - clocks.render) / room_.tick_rate);
}

MissileView MissileClocks::draw(Timed& timed, const FrameClocks& clocks, const OwnShip& own_ship,
                                const World& world) const {
  const TickTime time = clocks.render + timed.lead;
  const float share = fraction_of(time);
  const WeaponSpec& weapon = room_.weapons[timed.base.weapon];

  MissileView missile = timed.base;
  missile.id = timed.id;
  missile.pose = {timed.before.position + (timed.after.position - timed.before.position) * share,
                  blend(timed.before.rotation, timed.after.rotation, share)};
  missile.speed = timed.speed;
  if (time >= timed.ends_at) {
    missile.opacity = 0;
  }

  auto& [is_near, farthest, ticks_left] = timed.approach;
  ticks_left = time_of(missile.launched + lifetime_ticks(weapon, room_.tick_rate)) - time;

  // At close range its clock cannot reach its target's in time. What is left of the difference is
  // made up in space, more and more as it closes in.
  if (index_of(timed.target) < world.ships.size()) {
    const ShipView& drawn = world.ships[index_of(timed.target)];
    const ShipView target = ship_at(drawn, time, clocks, own_ship);
    const glm::vec3 then = target.pose.position;
    const RosterEntry* entry = find_by_id(clocks.roster, drawn.id);
    const float reach = (entry != nullptr ? entry->radius : room_.ship.radius) + weapon.radius;
    const float distance = std::max(glm::distance(then, missile.pose.position) - reach, 0.0F);
    const glm::vec3 line = then - missile.pose.position;
    const float closing =
        glm::dot(velocity_of(missile) - target.velocity, line) / std::max(glm::length(line), 1e-3F);
    if (closing > 0) {
      ticks_left = std::min(ticks_left, double{distance / closing} * room_.tick_rate);
    }
    is_near = is_near || drawn.id == own_id_ || ticks_left < kNearSeconds * room_.tick_rate;
    farthest = is_near ? std::max(farthest, distance) : distance;
    const float closeness = 1 - distance / std::max(farthest, 1e-3F);
    missile.pose.position += (drawn.pose.position - then) * closeness;
  }
  return missile;
}

}  // namespace homing
