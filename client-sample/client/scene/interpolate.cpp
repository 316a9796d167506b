#include "client/scene/interpolate.hpp"

#include "client/replica/by_id.hpp"
#include "client/replica/dead_reckoning.hpp"
#include "client/scene/blend.hpp"

namespace homing {
namespace {

/// Where `time` lies in a bracket.
struct Moment {
  Moment(const Bracket& bracket, TickTime when, int tick_rate)
      : time(when),
        from(time_of(bracket.from->tick)),
        since((time - from) / tick_rate),
        length(bracket.to != nullptr ? (time_of(bracket.to->tick) - from) / tick_rate : 1),
        share(static_cast<float>(since / length)) {}

  TickTime time;
  TickTime from;
  double since;   ///< Seconds.
  double length;  ///< Seconds.
  float share;
};

template <typename View>
Pose hermite(const View& from, const View& to, const Moment& moment) {
  const float t = moment.share;
  const auto length = static_cast<float>(moment.length);
  const glm::vec3 position = from.pose.position +
                             (to.pose.position - from.pose.position) * (t * t * (3 - 2 * t)) +
                             velocity_of(from) * (length * t * (1 - t) * (1 - t)) -
                             velocity_of(to) * (length * t * t * (1 - t));
  return {position, blend(from.pose.rotation, to.pose.rotation, t)};
}

void interpolate_ships(const Bracket& bracket, const Moment& moment, std::vector<ShipView>& ships) {
  if (moment.time == moment.from) {
    ships = bracket.from->ships;
    return;
  }

  ships.clear();
  const std::span<const ShipView> later =
      bracket.to != nullptr ? bracket.to->ships : std::span<const ShipView>();
  merge_by_id(bracket.from->ships, later, [&](const ShipView* from, const ShipView* to) {
    if (from == nullptr) {
      return;
    }
    // A respawn is a jump, not a flight.
    if (to == nullptr || to->life != from->life) {
      ships.push_back(reckoned(*from, moment.since));
      return;
    }
    ships.push_back({from->id, from->life, hermite(*from, *to, moment),
                     from->velocity + (to->velocity - from->velocity) * moment.share});
  });
}

void interpolate_missiles(const Bracket& bracket, const WorldSource& source, const Moment& moment,
                          std::vector<MissileView>& missiles) {
  missiles.clear();
  if (moment.time == moment.from) {
    // A plain snapshot with holes may carry on a missile whose end came later.
    std::ranges::copy_if(bracket.from->missiles, std::back_inserter(missiles),
                         [&](const MissileView& missile) {
                           const Event* end = source.end_of(missile.id);
                           return end == nullptr || end->tick > bracket.from->tick;
                         });
    return;
  }

  const std::span<const MissileView> later =
      bracket.to != nullptr ? bracket.to->missiles : std::span<const MissileView>();
  merge_by_id(bracket.from->missiles, later, [&](const MissileView* from, const MissileView* to) {
    if (from == nullptr) {
      if (time_of(to->launched) <= moment.time) {
        missiles.push_back(reckoned(*to, moment.since - moment.length));
      }
    } else if (to != nullptr) {
      missiles.emplace_back(*from).pose = hermite(*from, *to, moment);
    } else if (const Event* end = source.end_of(from->id); end == nullptr) {
      missiles.push_back(reckoned(*from, moment.since));
    } else if (moment.time < time_of(end->tick)) {
      const auto share =
          static_cast<float>((moment.time - moment.from) / (time_of(end->tick) - moment.from));
      missiles.emplace_back(*from).pose.position += (end->position - from->pose.position) * share;
    }
  });
}

}  // namespace

void Interpolator::interpolate(const Bracket& bracket, const WorldSource& source, TickTime time,
                               World& world) {
  world.tick = tick_before(time);
  world.fraction = fraction_of(time);
  if (bracket.from == nullptr) {
    world.ships.clear();
    world.missiles.clear();
    return;
  }

  const Moment moment(bracket, time, tick_rate_);
  interpolate_ships(bracket, moment, world.ships);
  if (bracket.flown != nullptr) {
    swarm_.list(*bracket.flown, world.fraction, world.missiles, own_);
  } else {
    interpolate_missiles(bracket, source, moment, world.missiles);
  }
}

}  // namespace homing
