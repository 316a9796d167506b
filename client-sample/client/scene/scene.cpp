#include "client/scene/scene.hpp"

#include "client/replica/by_id.hpp"
#include "motion/muzzle.hpp"
#include "wire/convert.hpp"

namespace homing {
namespace {

/// When the buffer runs dry the world flies on for this long, and then stands still.
constexpr double kLongestExtrapolationSeconds = 0.25;

/// After a longer frame there is no motion left to keep smooth.
constexpr double kLongestSmoothFrameSeconds = 0.25;

/// How much of a stall is made up to a snapshot listener, and how old an event may be drawn.
constexpr int kListenerCatchUpSeconds = ReceivedWorld::kMemorySeconds - 1;
constexpr int kOldestEventSeconds = 1;

}  // namespace

Scene::Scene(ReceivedWorld& received, const Arrivals& arrivals, Prediction& prediction,
             ClientStats& stats)
    : received_(received),
      arrivals_(arrivals),
      prediction_(prediction),
      stats_(stats),
      room_(received.room()),
      interval_(room_.tick_rate / room_.snapshot_rate),
      own_id_(received.own_ship()),
      render_clock_(room_.tick_rate),
      interpolator_(room_, own_id_),
      missile_clocks_(room_, own_id_, prediction.obstacles()),
      smoother_(room_, received.roster()) {}

bool Scene::is_being_drawn(Time now) const {
  return render_clock_.is_running() && now - sampled_at_ < std::chrono::milliseconds(500);
}

Tick Scene::seen_tick(Time now) const {
  return is_being_drawn(now) ? tick_before(render_clock_.time() + 0.5)
                             : received_.source().settled_tick();
}

void Scene::predict_shot(ShotId shot, const FireCommand& command, std::span<const ShipId> targets,
                         std::uint64_t earlier_shots, Time now) {
  const bool is_flyable =
      !targets.empty() && is_plausible(command.aim) && command.aim != glm::vec3(0);
  if (!prediction_.ship().is_predicted() || !is_being_drawn(now) || !is_flyable) {
    return;
  }
  const WeaponSpec& weapon = room_.weapons[command.weapon];
  const Tick tick = prediction_.tick();
  const Pose pose = prediction_.ship().at(time_of(tick)).pose;
  const glm::vec3 step = pose.position - prediction_.ship().at(time_of(tick - 1)).pose.position;
  Launch launch{.owner = own_id_,
                .origin = to_track(pose.position),
                .weapon = command.weapon,
                .launcher_step = to_track(step),
                .target_missile = command.target_missile};

  // The render clock was last read a frame ago, and must be compared as of now.
  const TickTime render = render_clock_.time() + to_seconds(now - sampled_at_) * room_.tick_rate;
  for (int i = 0; i < weapon.salvo; i++) {
    launch.aim = salvo_aim(weapon, to_aim(command.aim), i);
    launch.muzzle = unblocked_muzzle(
        launch.origin, muzzle_offset(weapon, earlier_shots * weapon.salvo + i, pose.rotation),
        prediction_.obstacles());
    const Missile missile = missile_of(launch, weapon, room_.tick_rate, tick);
    MissileView view = view_of(missile, targets[i % targets.size()], room_, tick);
    view.speed = stores_speed(weapon) ? missile.speed : weapon.speed;
    missile_clocks_.predict(shot, view, prediction_.time() - render);
  }
}

const World& Scene::sample(Time now, const SnapshotListener& listener,
                           std::optional<TickTime> render) {
  world_.events.clear();
  take_shot_news();
  if (arrivals_.newest_snapshot() == Tick{}) {
    return world_;
  }

  // A spectator that listens is keeping a record, so it waits for a late snapshot.
  const Smoother::Frame frame =
      advance_render_clock(now, !listener || own_id_ != ShipId::none, render);
  const Tick tick = tick_before(frame.render);
  if (listener) {
    pass_snapshot_ticks(listener);
  }

  const Bracket bracket = received_.source().seek(tick);
  if (std::exchange(corrections_, bracket.corrections) != bracket.corrections) {
    smoother_.expect_correction(world_.missiles);
  } else if (bracket.flown != nullptr) {
    smoother_.expect_ends(world_.missiles, bracket.flown->ends);
  }
  interpolator_.interpolate(bracket, received_.source(), frame.render, world_);
  release_events(tick, listener != nullptr);
  received_.apply_through(tick + interval_);
  reached_ = tick;
  label_own_missiles(bracket);

  smoother_.smooth_ships(frame, world_);
  draw_ahead(frame, base_of(bracket));
  smoother_.smooth_missiles(frame, missile_clocks_.ahead(), world_);
  place_events_on_ships();
  return world_;
}

void Scene::take_shot_news() {
  renamed_.clear();
  for (const auto& [news, tick] : received_.undrawn_shot_news()) {
    if (news.kind == ShotNews::Kind::ended) {
      missile_clocks_.on_shot_end(news.shot, tick);
    } else {
      missile_clocks_.on_answer(news, renamed_);
    }
  }
  received_.undrawn_shot_news().clear();
  for (const auto& [from, to] : renamed_) {
    smoother_.rename(from, to);
  }
}

Smoother::Frame Scene::advance_render_clock(Time now, bool may_guess,
                                            std::optional<TickTime> wanted) {
  const bool was_running = render_clock_.is_running();
  const TickTime before = render_clock_.time();
  const TickTime newest = time_of(arrivals_.newest_snapshot());
  const TickTime limit = newest + (may_guess ? kLongestExtrapolationSeconds * room_.tick_rate : 0);
  bool jumped = false;
  if (wanted) {
    const TickTime oldest = newest - kFurthestGameClockSeconds * room_.tick_rate;
    render_clock_.set(now, std::max({std::min(*wanted, limit), oldest, before, 1.0}));
    jumped =
        was_running && render_clock_.time() - before > kLongestSmoothFrameSeconds * room_.tick_rate;
  } else {
    jumped = render_clock_.advance(now, std::max(arrivals_.arriving(now) - arrivals_.delay(), 1.0),
                                   limit);
  }

  const TickTime render = render_clock_.time();
  const double seconds = to_seconds(now - std::exchange(sampled_at_, now));
  if (jumped || !was_running || seconds > kLongestSmoothFrameSeconds) {
    smoother_.forget();
  }

  stats_.frames++;
  stats_.delay_ms = static_cast<float>((arrivals_.arriving(now) - render) / room_.tick_rate * 1e3);
  stats_.starved_frames += render > newest ? 1 : 0;
  stats_.clock_resyncs += jumped ? 1 : 0;
  return {.seconds = seconds,
          .render_seconds = was_running ? (render - before) / room_.tick_rate : 0,
          .render = render,
          .settled = received_.settled_tick()};
}

void Scene::pass_snapshot_ticks(const SnapshotListener& listener) {
  const Tick now = tick_before(render_clock_.time());
  // What the last frame has passed cannot be sought again.
  const Tick after = std::max({world_.tick, now - kListenerCatchUpSeconds * room_.tick_rate});

  for (Tick tick = after - count(after) % interval_ + interval_; tick <= now;
       tick = tick + interval_) {
    const Bracket bracket = received_.source().seek(tick);
    if (bracket.from == nullptr) {
      continue;
    }
    interpolator_.interpolate(bracket, received_.source(), time_of(tick), snapshot_);
    release_events(tick, true);
    received_.apply_through(tick);
    reached_ = tick;
    listener(snapshot_);
    snapshot_.events.clear();
  }
}

void Scene::release_events(Tick tick, bool has_listener) {
  std::vector<Event>& events = world_.events;
  const auto known = static_cast<std::ptrdiff_t>(events.size());
  received_.events().release(tick, events);
  if (has_listener && snapshot_.events.size() < EventQueue::kMaxEvents) {
    snapshot_.events.insert(snapshot_.events.end(), events.begin() + known, events.end());
  }

  const TickTime oldest = render_clock_.time() - kOldestEventSeconds * room_.tick_rate;
  std::erase_if(events, [&](const Event& event) { return time_of(event.tick) < oldest; });
}

/// Of flown missiles it lists only the few that the player's clocks can need.
const World* Scene::base_of(const Bracket& bracket) {
  if (bracket.flown == nullptr) {
    return bracket.from;
  }
  const FlownTick& flown = *bracket.flown;
  base_.tick = flown.tick;
  base_.missiles.clear();
  const std::vector<MissileView>& own = interpolator_.own_missiles().before;

  // One that has turned away from the player keeps its clock for a while.
  missile_clocks_.list_missing(own, missing_);
  for (const MissileId id : missing_) {
    if (const std::optional<Missile> missile = flown.before->find(id)) {
      base_.missiles.push_back(
          view_of(*missile, flown.ship_in(missile->target), room_, flown.tick));
    }
  }
  insert_by_id(base_.missiles, own);
  return &base_;
}

void Scene::label_own_missiles(const Bracket& bracket) {
  const auto label = [&](MissileView& missile) {
    if (missile.owner == own_id_) {
      missile.shot = received_.shot_of(fired_missile_of(missile));
    }
  };
  if (bracket.flown == nullptr) {
    std::ranges::for_each(world_.missiles, label);
    return;
  }
  for (const MissilePlace& place : interpolator_.own_missiles().places) {
    label(world_.missiles[place.index]);
  }
}

void Scene::draw_ahead(const Smoother::Frame& frame, const World* base) {
  if (!prediction_.ship().is_predicted() || base == nullptr) {
    missile_clocks_.forget();
    return;
  }

  prediction_.ship().fade_correction(frame.seconds);
  if (ShipView* own = find_by_id(world_.ships, own_id_)) {
    *own = prediction_.ship().drawn_at(prediction_.time());
  }
  missile_clocks_.apply({.render = frame.render,
                         .predicted = prediction_.time(),
                         .render_step = frame.render_seconds * room_.tick_rate,
                         .base = base,
                         .roster = received_.roster().entries(),
                         .places = interpolator_.own_missiles().places},
                        prediction_.ship(), world_);
}

void Scene::place_events_on_ships() {
  for (Event& event : world_.events) {
    const ShipView* ship = find_by_id(world_.ships, event.ship);
    if (event.type == EventType::hit && ship != nullptr) {
      event.position = ship->pose.position + event.offset;
    } else if (event.type == EventType::destroyed && event.ship == own_id_) {
      event.position = prediction_.ship().is_predicted() ? own_drawn_at_ : event.position;
    }
  }
  if (const ShipView* own = find_by_id(world_.ships, own_id_)) {
    own_drawn_at_ = own->pose.position;
  }
}

}  // namespace homing
