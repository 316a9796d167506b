#include "bots/play/bot.hpp"

#include <algorithm>
#include <utility>

#include "bots/play/websocket_layer.hpp"

namespace homing::bots {
namespace {

/// How long after its missile must have expired a shot's end is still awaited.
constexpr Duration kPatience = std::chrono::seconds(5);

/// Two shots may reach the server nearer together than they left.
constexpr Duration kCooldownMargin = std::chrono::milliseconds(50);

Duration from_milliseconds(float milliseconds) {
  return from_seconds(milliseconds / 1000.0);
}

}  // namespace

Bot::Bot(const ClientOptions& options, bool websocket, Dice dice, Network& network,
         ObstacleCache& levels, Meter& meter)
    : meter_(meter),
      shots_(meter.results().shots),
      dice_(dice),
      websocket_(websocket),
      options_(options),
      network_(network),
      levels_(levels) {
  join(Time::clock::now());
}

void Bot::tend(Time now) {
  if (phase_ == Phase::leaving && is_settled(now)) {
    client_.reset();
    shots_.abandon();
    last_action_ = now + pause_;
    enter(Phase::away, now);
  } else if (phase_ == Phase::away && now >= last_action_) {
    join(now);
  } else if (phase_ == Phase::playing || phase_ == Phase::leaving) {
    steer(now);
  }
}

void Bot::steer(Time now) {
  if (const auto ship = client_->newest_own_ship()) {
    const Cockpit& cockpit = client_->cockpit();
    const Craft craft{ship->pose, ship->velocity,       cockpit.ship, cockpit.boost_cooldown,
                      stick_,     lag_seconds(*client_)};
    const bool is_careful = minds_obstacles(client_->room(), craft.spec);
    stick_ = follow(task_, craft, is_careful ? &obstacles() : nullptr, *client_, dice_, now);
    client_->steer(stick_);
  }
}

const Obstacles& Bot::obstacles() {
  if (const std::uint32_t restarts = client_->status().restarts;
      !obstacles_ || restarts != obstacles_restarts_) {
    obstacles_ = levels_.index_of(client_->room().level);
    obstacles_restarts_ = restarts;
  }
  return *obstacles_;
}

const World& Bot::sample() {
  const World& world = client_->sample();
  const ShipId own = client_->status().ship;
  for (const Event& event : world.events) {
    if (own != ShipId::none && (event.ship == own || event.by == own)) {
      events_.push_back(event);
    }
    if (events_.size() > kMaxEvents) {
      events_.pop_front();
    }
  }
  return world;
}

void Bot::press(std::uint16_t buttons) {
  Controls pressed = stick_;
  pressed.buttons |= buttons;
  client_->steer(pressed);
  client_->steer(stick_);
}

void Bot::finish(Time now) {
  if (has_played() && phase_ != Phase::gone && phase_ != Phase::lost) {
    count_transport();
  }
  client_.reset();
  enter(Phase::gone, now);
}

bool Bot::is_settled(Time now) const {
  if (shots_.is_settled() || phase_ == Phase::gone) {
    return true;
  }
  const auto longest = std::ranges::max_element(client_->room().weapons, {}, &WeaponSpec::lifetime);
  return now > last_action_ + from_seconds(longest->lifetime) + kPatience;
}

bool Bot::fire(WeaponIndex weapon, glm::vec3 aim, ShipId ship, MissileId missile, Time due) {
  const ShotId shot = missile != MissileId::none ? client_->fire(weapon, aim, missile)
                                                 : client_->fire(weapon, aim, ship);
  if (shot == ShotId::none) {
    return false;
  }
  const WeaponSpec& spec = client_->room().weapons[weapon];
  shots_.sent(shot, spec.name, due);
  last_action_ = Time::clock::now();
  cooled_at_.resize(std::max<std::size_t>(cooled_at_.size(), weapon + 1));
  cooled_at_[weapon] = last_action_ + from_seconds(spec.cooldown) + kCooldownMargin;
  return true;
}

bool Bot::has_cooled(WeaponIndex weapon) const {
  return weapon >= cooled_at_.size() || Time::clock::now() >= cooled_at_[weapon];
}

std::optional<GameMessage> Bot::take_message() {
  // The rest wait in the client, which has a limit for a script that never asks.
  if (messages_.empty()) {
    client_->take_messages(messages_);
    std::ranges::reverse(messages_);
  }
  if (messages_.empty()) {
    return std::nullopt;
  }
  GameMessage message = std::move(messages_.back());
  messages_.pop_back();
  return message;
}

void Bot::drop(Duration pause) {
  const Time now = Time::clock::now();
  client_->drop(std::chrono::ceil<std::chrono::milliseconds>(pause));
  dropped_at_ = now;
  last_action_ = now + pause;
  snapshot_at_.reset();
  enter(Phase::dropping, now);
}

void Bot::rejoin(Duration pause) {
  pause_ = pause;
  enter(Phase::leaving, Time::clock::now());
}

void Bot::join(Time now) {
  client_.emplace(options_, network_);
  if (websocket_) {
    StreamLayer::install(*client_, make_websocket_layer);
  }
  client_->on_update([this] { take_update(); });
  seen_ = {};
  refusal_.reset();
  messages_.clear();
  events_.clear();
  task_ = stick_ = {};
  cooled_at_.clear();
  obstacles_.reset();
  snapshot_at_.reset();
  enter(Phase::joining, now);
}

void Bot::enter(Phase phase, Time now) {
  const auto in_game = [](Phase any) { return any == Phase::playing || any == Phase::leaving; };
  meter_.count_playing(int{in_game(phase)} - int{in_game(phase_)}, now);
  if (!has_played()) {
    meter_.count_joining(int{phase == Phase::joining} - int{phase_ == Phase::joining});
  }
  phase_ = phase;
}

void Bot::take_update() {
  const Time now = Time::clock::now();
  if (has_played() && client_->status().close_reason == "finished") {
    measure(now);
    end_with_match(now);
  } else {
    follow_status(now);
    measure(now);
  }
}

void Bot::end_with_match(Time now) {
  if (phase_ != Phase::gone) {
    shots_.withdraw_unanswered();
    count_transport();
    enter(Phase::gone, now);
  }
}

void Bot::count_transport() {
  BotCounts& counts = meter_.results().bots;
  ++(transport_ == Transport::udp ? counts.on_udp : counts.on_tcp);
}

void Bot::follow_status(Time now) {
  const ClientStatus& status = client_->status();
  Results& results = meter_.results();

  const bool was_in_game = phase_ == Phase::playing || phase_ == Phase::leaving;
  if (phase_ == Phase::loading && client_->stats().resumes != seen_.resumes) {
    count_drop();
    enter(Phase::lost, now);
  }
  if (status.state == ClientState::resuming && is_downloading() && was_in_game) {
    snapshot_at_.reset();
    enter(Phase::loading, now);
    return;
  }

  if (status.state == ClientState::playing) {
    if (client_->room().level.mesh) {
      obstacles();  // A mesh is slow to index, so that comes before any turn is taken in it.
    }
    if (phase_ == Phase::loading) {
      last_action_ = now;
      enter(Phase::playing, now);
    } else if (phase_ == Phase::joining) {
      ++results.sessions.joined;
      results.bots.connected += has_played() ? 0 : 1;
      enter(Phase::playing, now);
    } else if (phase_ == Phase::dropping || phase_ == Phase::lost) {
      ++results.sessions.resumed;
      last_action_ = now;
      enter(Phase::playing, now);
    }
    transport_ = status.transport;
    return;
  }

  const bool closed = status.state == ClientState::closed;
  if (closed && phase_ == Phase::joining) {
    ++results.sessions.failed;
    complain("could not join");
  } else if (was_in_game || (closed && (phase_ == Phase::dropping || phase_ == Phase::loading))) {
    count_drop();
  }
  if (closed || was_in_game) {
    enter(closed ? Phase::gone : Phase::lost, now);
  }
}

void Bot::count_drop() {
  if (!std::exchange(was_dropped_, true)) {
    ++meter_.results().bots.dropped;
    complain("dropped unasked");
  }
}

void Bot::measure(Time now) {
  Latencies& latencies = meter_.latencies();
  client_->take_shot_news(news_);
  for (const ShotNews& news : news_) {
    if (news.kind == ShotNews::Kind::refused) {
      refusal_ = news;
    }

    // A shot that was under way when the script cut the connection says nothing about the server.
    const auto latency = shots_.take(news, now);
    if (latency && now - *latency >= dropped_at_) {
      latencies.fire_ack.record(*latency);
    }
  }

  const ClientStats stats = client_->stats();
  meter_.count_bytes(stats.bytes_received - seen_.bytes_received);
  if (stats.round_trips != seen_.round_trips) {
    latencies.round_trip.record(from_milliseconds(stats.last_round_trip_ms));
  }
  if (stats.snapshots != seen_.snapshots) {
    if (const std::optional<Time> previous = std::exchange(snapshot_at_, now)) {
      latencies.snapshot_gap.record_with_missed(now - *previous,
                                                from_seconds(1.0 / client_->room().snapshot_rate));
    }
  }
  seen_ = stats;
}

void Bot::complain(const std::string& what) {
  const ClientStatus& status = client_->status();
  const std::string reason = status.close_reason.empty() ? "" : " (" + status.close_reason + ")";
  meter_.results().problems.add(what + reason + ": " + status.message);
}

}  // namespace homing::bots
