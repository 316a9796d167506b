#include "client/scene/scene.hpp"

#include "client/replica/by_id.hpp"
#include "client/replica/compact_source.hpp"
#include "client/replica/plain_source.hpp"
#include "client/scene/interpolate.hpp"
#include "wire/convert.hpp"

namespace homing {
namespace {

/// When the buffer runs dry the world flies on for this long, and then stands still.
constexpr double kLongestExtrapolationSeconds = 0.25;

constexpr double kLongestUnheardPredictionSeconds = 0.5;

/// After a longer frame there is no motion left to keep smooth.
constexpr double kLongestSmoothFrameSeconds = 0.25;

/// How much of a stall is made up to a snapshot listener, and how old an event may be drawn.
constexpr int kListenerCatchUpSeconds = 3;
constexpr int kOldestEventSeconds = 1;

/// Past the longest lifetime and the longest delay.
constexpr int kAcceptedShotMemorySeconds = 3;
constexpr std::size_t kMaxAcceptedShots = 1 << 16;

std::unique_ptr<WorldSource> make_source(bool compact, const RoomSpec& room, EventQueue& events) {
  if (compact) {
    return std::make_unique<CompactSource>(room, events);
  }
  return std::make_unique<PlainSource>(room);
}

}  // namespace

Scene::Scene(const Welcome& welcome, bool predicts, ClientStats& stats, Time now)
    : room_(welcome.room),
      interval_(room_.tick_rate / room_.snapshot_rate),
      own_id_(welcome.ship),
      predicts_(predicts && welcome.ship != ShipId::none),
      stats_(stats),
      events_((kListenerCatchUpSeconds + 1) * room_.tick_rate),
      source_(make_source(welcome.versions.is_compact(), room_, events_)),
      arrivals_(room_, now),
      render_clock_(room_.tick_rate),
      predicted_clock_(room_.tick_rate),
      obstacles_(predicts_ ? room_.level : Level{}),
      own_ship_(own_id_, room_.tick_rate, obstacles_),
      missile_clocks_(room_, own_id_, obstacles_),
      smoother_(room_) {
  arrivals_.on_update(welcome.tick, now);
}

void Scene::add_event(const Event& event) {
  events_.add(event);
  source_->note(event);
}

void Scene::add_own_state(Tick tick, const fb::OwnShip& state) {
  if (is_predicting()) {
    own_ship_.reconcile(tick, state, predicted_clock_.time());
  }
}

void Scene::add_shot_news(const ShotNews& news, Tick tick) {
  if (news.kind == ShotNews::Kind::ended) {
    missile_clocks_.on_shot_end(news.shot, tick);
    return;
  }

  renamed_.clear();
  missile_clocks_.on_answer(news, renamed_);
  for (const auto& [from, to] : renamed_) {
    smoother_.rename(from, to);
  }
  if (news.kind != ShotNews::Kind::accepted) {
    return;
  }

  const float lifetime = std::ranges::max(room_.weapons, {}, &WeaponSpec::lifetime).lifetime;
  const double memory = (lifetime + kAcceptedShotMemorySeconds) * room_.tick_rate;
  while (!accepted_.empty() && (static_cast<double>(tick - accepted_.front().tick) > memory ||
                                accepted_.size() >= kMaxAcceptedShots)) {
    accepted_.pop_front();
  }
  // Answers come nearly in order, so the place is found from the back.
  auto place = accepted_.end();
  while (place != accepted_.begin() && std::prev(place)->first_missile > news.first_missile) {
    --place;
  }
  accepted_.insert(place, {news.first_missile, news.missiles, news.shot, tick});
}

void Scene::finish_update(Tick tick, bool has_gaps, Time now) {
  arrivals_.on_update(tick, now);
  if (!has_gaps) {
    gapless_tick_ = std::max(gapless_tick_, tick);
  }

  if (source_->newest_tick() > newest_snapshot_) {
    if (newest_snapshot_ != Tick{}) {
      arrivals_.on_snapshot(newest_snapshot_, now);
      stats_.snapshots++;
    }
    newest_snapshot_ = source_->newest_tick();
  }
  if (!is_being_drawn(now)) {
    roster_.apply_through(tick);
  }
}

bool Scene::is_being_drawn(Time now) const {
  return render_clock_.is_running() && now - sampled_at_ < std::chrono::milliseconds(500);
}

void Scene::predict(Time now, Duration lead, Stick stick) {
  if (predicts_) {
    // A stalled server skips time, so a clock that ran on alone would be left far ahead of it.
    const double lead_ticks = to_seconds(lead) * room_.tick_rate;
    predicted_clock_.advance(now, arrivals_.arriving(now) + lead_ticks,
                             time_of(arrivals_.newest_tick() + interval_) + lead_ticks +
                                 kLongestUnheardPredictionSeconds * room_.tick_rate);
    own_ship_.fly_to(tick_before(predicted_clock_.time()) + 1, stick);
  }
}

fb::Shot Scene::fire(ShotId shot, WeaponIndex weapon, glm::vec3 aim, ShipId target, Time now) {
  const Tick tick = is_predicting() ? tick_before(predicted_clock_.time()) : Tick{};
  const Tick seen =
      is_being_drawn(now) ? tick_before(render_clock_.time() + 0.5) : source_->settled_tick();

  const bool is_flyable = weapon < room_.weapons.size() && is_plausible(aim) && aim != glm::vec3(0);
  if (own_ship_.is_predicted() && is_being_drawn(now) && is_flyable) {
    const WeaponSpec& spec = room_.weapons[weapon];
    const TrackPoint origin = to_track(own_ship_.at(time_of(tick)).pose.position);
    // The render clock was last read a frame ago, and must be compared as of now.
    const TickTime render = render_clock_.time() + to_seconds(now - sampled_at_) * room_.tick_rate;
    for (int i = 0; i < spec.salvo; i++) {
      missile_clocks_.predict(shot,
                              {.owner = own_id_,
                               .target = target,
                               .pose = launch_pose(origin, salvo_aim(spec, to_aim(aim), i)),
                               .speed = spec.speed,
                               .launched = tick,
                               .weapon = weapon},
                              predicted_clock_.time() - render);
    }
  }
  return {static_cast<std::uint64_t>(shot),   count(tick), count(seen), to_wire(aim),
          static_cast<std::uint32_t>(target), weapon};
}

const World& Scene::sample(Time now, const SnapshotListener& listener) {
  world_.events.clear();
  if (newest_snapshot_ == Tick{}) {
    return world_;
  }

  const Smoother::Frame frame = advance_render_clock(now);
  const Tick tick = tick_before(frame.render);
  if (listener) {
    pass_snapshot_ticks(listener);
  }

  const Bracket bracket = source_->seek(tick);
  interpolate(bracket, *source_, frame.render, room_.tick_rate, world_);
  release_events(tick, listener != nullptr);
  roster_.apply_through(tick + interval_);
  label_own_missiles();

  smoother_.smooth_ships(frame, world_);
  draw_ahead(frame, bracket.from);
  smoother_.smooth_missiles(frame, missile_clocks_.ahead(), roster_, world_);
  place_events_on_ships();
  return world_;
}

Smoother::Frame Scene::advance_render_clock(Time now) {
  const bool was_running = render_clock_.is_running();
  const TickTime before = render_clock_.time();
  const bool jumped = render_clock_.advance(
      now, std::max(arrivals_.arriving(now) - arrivals_.delay(), 1.0),
      time_of(newest_snapshot_) + kLongestExtrapolationSeconds * room_.tick_rate);

  const TickTime render = render_clock_.time();
  const double seconds = to_seconds(now - std::exchange(sampled_at_, now));
  if (jumped || !was_running || seconds > kLongestSmoothFrameSeconds) {
    smoother_.forget();
  }

  stats_.frames++;
  stats_.delay_ms = static_cast<float>((arrivals_.arriving(now) - render) / room_.tick_rate * 1e3);
  stats_.starved_frames += render > time_of(newest_snapshot_) ? 1 : 0;
  stats_.clock_resyncs += jumped ? 1 : 0;
  return {.seconds = seconds,
          .render_seconds = was_running ? (render - before) / room_.tick_rate : 0,
          .render = render,
          .settled = std::min(source_->settled_tick(), gapless_tick_)};
}

void Scene::pass_snapshot_ticks(const SnapshotListener& listener) {
  const Tick now = tick_before(render_clock_.time());
  // What the last frame has passed cannot be sought again.
  const Tick after = std::max({world_.tick, now - kListenerCatchUpSeconds * room_.tick_rate});

  for (Tick tick = after - count(after) % interval_ + interval_; tick <= now;
       tick = tick + interval_) {
    const Bracket bracket = source_->seek(tick);
    if (bracket.from == nullptr) {
      continue;
    }
    interpolate(bracket, *source_, time_of(tick), room_.tick_rate, snapshot_);
    release_events(tick, true);
    roster_.apply_through(tick);
    listener(snapshot_);
    snapshot_.events.clear();
  }
}

void Scene::release_events(Tick tick, bool has_listener) {
  std::vector<Event>& events = world_.events;
  const auto known = static_cast<std::ptrdiff_t>(events.size());
  events_.release(tick, events);
  if (has_listener && snapshot_.events.size() < EventQueue::kMaxEvents) {
    snapshot_.events.insert(snapshot_.events.end(), events.begin() + known, events.end());
  }

  const TickTime oldest = render_clock_.time() - kOldestEventSeconds * room_.tick_rate;
  std::erase_if(events, [&](const Event& event) { return time_of(event.tick) < oldest; });
}

void Scene::label_own_missiles() {
  for (MissileView& missile : world_.missiles) {
    if (missile.owner != own_id_) {
      continue;
    }
    const auto after =
        std::ranges::upper_bound(accepted_, missile.id, {}, &AcceptedShot::first_missile);
    if (after != accepted_.begin()) {
      const AcceptedShot& shot = *std::prev(after);
      const std::uint64_t place =
          static_cast<std::uint64_t>(missile.id) - static_cast<std::uint64_t>(shot.first_missile);
      missile.shot = place < static_cast<std::uint64_t>(shot.missiles) ? shot.shot : ShotId::none;
    }
  }
}

void Scene::draw_ahead(const Smoother::Frame& frame, const World* base) {
  if (!own_ship_.is_predicted() || base == nullptr) {
    missile_clocks_.forget();
    return;
  }

  own_ship_.fade_correction(frame.seconds);
  if (ShipView* own = find_by_id(world_.ships, own_id_)) {
    *own = own_ship_.drawn_at(predicted_clock_.time());
  }
  missile_clocks_.apply({.render = frame.render,
                         .predicted = predicted_clock_.time(),
                         .render_step = frame.render_seconds * room_.tick_rate,
                         .base = base},
                        own_ship_, world_);
}

void Scene::place_events_on_ships() {
  for (Event& event : world_.events) {
    const ShipView* ship = find_by_id(world_.ships, event.ship);
    if (event.type == EventType::hit && ship != nullptr) {
      event.position = ship->pose.position + event.offset;
    } else if (event.type == EventType::destroyed && event.ship == own_id_) {
      event.position = own_ship_.is_predicted() ? own_drawn_at_ : event.position;
    }
  }
  if (const ShipView* own = find_by_id(world_.ships, own_id_)) {
    own_drawn_at_ = own->pose.position;
  }
}

}  // namespace homing
