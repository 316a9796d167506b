#include "client/scene/smoother.hpp"

#include <bit>
#include <glm/geometric.hpp>

#include "client/replica/by_id.hpp"
#include "client/replica/dead_reckoning.hpp"

namespace homing {
namespace {

// How fast a thing may be moved off its own course, as a share of its speed.
constexpr float kShipGlide = 0.5F;
constexpr float kMissileGlide = 0.8F;

/// An error that would take longer than this to glide away is jumped.
constexpr float kLongestGlideSeconds = 2;

constexpr double kHitMarginSeconds = 0.05;
constexpr float kFadeInSeconds = 0.25F;

inline glm::vec3 glide(glm::vec3 expected, glm::vec3 wanted, float speed, float seconds) {
  const float error = glm::distance(expected, wanted);
  if (error <= speed * seconds || error > speed * kLongestGlideSeconds) {
    return wanted;
  }
  return expected + (wanted - expected) * (speed * seconds / error);
}

/// How near the origin a straight path comes.
float nearest_approach(glm::vec3 from, glm::vec3 to) {
  const glm::vec3 path = to - from;
  const float along = -glm::dot(from, path) / std::max(glm::dot(path, path), 1e-12F);
  return glm::length(from + path * std::clamp(along, 0.0F, 1.0F));
}

}  // namespace

Smoother::Smoother(const RoomSpec& room, const RosterBook& roster) : room_(room), roster_(roster) {
  for (const WeaponSpec& weapon : room.weapons) {
    widest_weapon_ = std::max(widest_weapon_, weapon.radius);
  }
}

void Smoother::forget() {
  ships_.clear();
  missiles_.clear();
  others_flew_on_ = false;
}

void Smoother::rename(MissileId from, MissileId to) {
  if (DrawnMissile* drawn = find_by_id(missiles_, from)) {
    const DrawnMissile moved{to, drawn->position, drawn->opacity, drawn->hidden_until};
    missiles_.erase(missiles_.begin() + (drawn - missiles_.data()));
    missiles_.insert(std::ranges::lower_bound(missiles_, to, {}, &DrawnMissile::id), moved);
  }
}

void Smoother::expect_correction(std::span<const MissileView> missiles) {
  if (std::exchange(others_flew_on_, false)) {
    remember(missiles);
  }
}

void Smoother::expect_ends(std::span<const MissileView> missiles, std::span<const Event> ends) {
  if (!others_flew_on_) {
    return;
  }
  ending_.clear();
  auto next = missiles.begin();
  for (const Event& end : ends) {
    const MissileView* missile =
        end.type != EventType::expired ? take_id(next, missiles.end(), end.missile) : nullptr;
    if (missile != nullptr) {
      ending_.push_back(*missile);
    }
  }
  remember(ending_);
}

void Smoother::remember(std::span<const MissileView> missiles) {
  next_missiles_.clear();
  merge_by_id(missiles_, missiles, [&](const DrawnMissile* known, const MissileView* missile) {
    if (known != nullptr) {
      next_missiles_.push_back(*known);
    } else {
      DrawnMissile& drawn = next_missiles_.emplace_back();
      drawn.id = missile->id;
      drawn.position = missile->pose.position;
    }
  });
  std::swap(missiles_, next_missiles_);
}

void Smoother::smooth_ships(const Frame& frame, World& world) {
  merge_by_id(ships_, world.ships, [&](const ShipView* last, ShipView* ship) {
    if (last != nullptr && ship != nullptr && last->life == ship->life) {
      const glm::vec3 expected =
          last->pose.position + ship->velocity * static_cast<float>(frame.render_seconds);
      const float speed = kShipGlide * std::max(glm::length(ship->velocity), room_.ship.speed) +
                          glm::distance(ship->velocity, last->velocity);
      ship->pose.position =
          glide(expected, ship->pose.position, speed, static_cast<float>(frame.seconds));
    }
  });
  ships_ = world.ships;
}

void Smoother::smooth_missiles(const Frame& frame, std::span<const MissileClocks::Ahead> ahead,
                               World& world) {
  const bool awaits_server = frame.render > time_of(frame.settled);
  const std::size_t targets = awaits_server ? world.missiles.size() : ahead.size();
  hulls_.assign(std::bit_ceil(std::min(world.ships.size() + 1, targets)), {});
  next_missiles_.clear();

  auto last = missiles_.begin();
  auto early = ahead.begin();
  const auto end = world.missiles.end();
  for (auto missile = world.missiles.begin(); missile != end;) {
    // Passes over those that need nothing.
    const MissileId next = std::min(last != missiles_.end() ? last->id : kHighestMissile,
                                    early != ahead.end() ? early->id : kHighestMissile);
    if (awaits_server) {
      while (missile != end && missile->id < next && !is_near_target(*missile, frame, world)) {
        ++missile;
      }
    } else if (early != ahead.end() && early->id == next && early->in(world.missiles) != nullptr) {
      missile =
          std::max(missile, world.missiles.begin() + static_cast<std::ptrdiff_t>(early->index));
    } else {
      missile = skip_to_id(missile, end, next);
    }
    if (missile == end) {
      break;
    }

    const DrawnMissile* known = take_id(last, missiles_.end(), missile->id);
    const MissileClocks::Ahead* clock = take_id(early, ahead.end(), missile->id);
    const glm::vec3 wanted = missile->pose.position;
    DrawnMissile drawn{.id = missile->id, .position = wanted};
    if (known != nullptr || was_drawn(*missile, frame)) {
      drawn =
          known != nullptr
              ? *known
              : DrawnMissile{missile->id, reckoned(*missile, -frame.render_seconds).pose.position};
      smooth(*missile, clock != nullptr ? clock->time : frame.render, drawn, frame, world);
    }
    if (clock != nullptr || drawn.position != wanted || drawn.opacity < 1) {
      next_missiles_.push_back(drawn);
    }
    ++missile;
  }
  std::swap(missiles_, next_missiles_);
  others_flew_on_ = true;
}

/// For one that is not remembered.
bool Smoother::was_drawn(const MissileView& missile, const Frame& frame) const {
  const TickTime last_frame = frame.render - frame.render_seconds * room_.tick_rate;
  return others_flew_on_ && time_of(missile.launched) <= last_frame;
}

/// Takes `drawn` from the last frame to this one, and makes `missile` agree with it.
void Smoother::smooth(MissileView& missile, TickTime time, DrawnMissile& drawn, const Frame& frame,
                      const World& world) {
  const auto seconds = static_cast<float>(frame.seconds);
  const bool was_seen = drawn.opacity > 0;
  if (was_seen) {
    const glm::vec3 expected =
        drawn.position + velocity_of(missile) * static_cast<float>(frame.render_seconds);
    const float speed = std::max(missile.speed, room_.weapons[missile.weapon].speed);
    missile.pose.position = glide(expected, missile.pose.position, kMissileGlide * speed, seconds);
  }

  const TickTime heard = std::min(frame.render, time_of(frame.settled));
  if (time > heard && was_seen &&
      touches(missile, time, drawn.position, hull_of(missile.target, frame, world))) {
    drawn.opacity = 0;
    drawn.hidden_until = time + kHitMarginSeconds * room_.tick_rate;
  } else if (drawn.opacity < 1 && heard >= drawn.hidden_until) {
    drawn.opacity = std::min(drawn.opacity + seconds / kFadeInSeconds, 1.0F);
  }

  drawn.position = missile.pose.position;
  missile.opacity = std::min(missile.opacity, drawn.opacity);
}

inline const Smoother::Hull& Smoother::hull_of(ShipId ship, const Frame& frame,
                                               const World& world) {
  Hull& hull = hulls_[static_cast<std::size_t>(ship) & (hulls_.size() - 1)];
  if (hull.id != ship) {
    hull = find_hull(ship, frame, world);
  }
  return hull;
}

Smoother::Hull Smoother::find_hull(ShipId ship, const Frame& frame, const World& world) const {
  const ShipView* view = find_by_id(world.ships, ship);
  const RosterEntry* entry = view != nullptr ? roster_.find(ship) : nullptr;
  if (entry == nullptr || !entry->traits.solid) {
    return {.id = ship};
  }
  const glm::vec3 was = reckoned(*view, -frame.seconds).pose.position;
  return {.id = ship,
          .position = view->pose.position,
          .reach = entry->radius + widest_weapon_ + glm::distance(was, view->pose.position),
          .was = was,
          .entry = entry};
}

/// False only if a missile on its course cannot have touched its target in this frame.
inline bool Smoother::is_near_target(const MissileView& missile, const Frame& frame,
                                     const World& world) {
  const Hull& hull = hull_of(missile.target, frame, world);
  const glm::vec3 line = missile.pose.position - hull.position;
  const float reach =
      hull.reach + std::abs(missile.speed) * static_cast<float>(frame.render_seconds);
  return glm::dot(line, line) <= reach * reach;
}

bool Smoother::touches(const MissileView& missile, TickTime time, glm::vec3 was,
                       const Hull& hull) const {
  return hull.entry != nullptr &&
         nearest_approach(was - hull.was, missile.pose.position - hull.position) <=
             hull.entry->radius + room_.weapons[missile.weapon].radius &&
         !passes_through(missile, *hull.entry, time);
}

bool Smoother::passes_through(const MissileView& missile, const RosterEntry& ship,
                              TickTime time) const {
  const WeaponSpec& weapon = room_.weapons[missile.weapon];
  const int unarmed = arming_ticks(weapon, room_.tick_rate);
  if (unarmed > 0 && time <= time_of(missile.launched + unarmed)) {
    return true;
  }
  const RosterEntry* owner = weapon.passes_teammates ? roster_.find(missile.owner) : nullptr;
  return owner != nullptr && owner->team != 0 && owner->team == ship.team;
}

}  // namespace homing
