#include <map>

#include "embed/boundary.hpp"
#include "embed/peer.hpp"
#include "embed/room_options.hpp"

namespace homing {
namespace {

constexpr std::size_t kMaxTargets = 8192;

/// A target that has gone stays on as a dead ship, so that clients tell a return from its old life.
constexpr int kGoneTargetSeconds = 2;

/// After this long a silent client joins afresh, and loses the answers to its last shots.
constexpr float kPeerResumeSeconds = 3600;

constexpr double kUnlimitedStreamBytesPerSecond = 4e6;

/// Rules that decide nothing. They note what happened, for the game to act on.
class ReportingRules final : public Rules {
 public:
  /// The references must outlive it.
  ReportingRules(TickOutcome& outcome, Boundary& boundary,
                 std::function<bool(const FireOrder&)> allow_shot)
      : outcome_(outcome), boundary_(boundary), allow_shot_(std::move(allow_shot)) {}

  bool on_fire(Game& /*game*/, const FireOrder& order) override {
    bool is_allowed = !allow_shot_;
    if (allow_shot_) {
      boundary_.call_back([&] { is_allowed = allow_shot_(order); });
    }
    return is_allowed;
  }

  void on_hit(Game& /*game*/, const Impact& impact) override { outcome_.hits.push_back(impact); }

 private:
  TickOutcome& outcome_;
  Boundary& boundary_;
  std::function<bool(const FireOrder&)> allow_shot_;
};

class EventCollector final : public MatchObserver {
 public:
  explicit EventCollector(std::vector<Event>& events) : events_(events) {}

  void after_step(const Match& match, const TickReport& report) override {
    events_ = report.missile_ends;
    for (const auto* launches : {&report.children, &report.launches}) {
      for (const Launch& launch : *launches) {
        events_.push_back(match.arena().event_of(launch));
      }
    }
    for (const Encounter& decoying : report.decoyings) {
      events_.push_back(decoying.event);
    }
  }

 private:
  std::vector<Event>& events_;
};

}  // namespace

struct EmbeddedRoom::State {
  /// A ship of the match, which stands for one of the game's targets.
  struct TargetShip {
    std::optional<Target> placed;  ///< For the next tick.
    std::uint32_t life = 0;
    Tick needed_at{};  ///< When it was last placed, or had a peer.
    bool has_peer = false;
  };

  void open(const EmbeddedRoomOptions& options);
  TargetShip& ship_for(ShipId id);
  void apply(ShipId id, TargetShip& ship);
  void tick(Time now);

  Boundary boundary;
  TickOutcome outcome;
  RoomCounters counters;
  std::optional<Room> room;
  std::optional<Peer::Shared> shared;
  std::map<PeerId, Peer> peers;
  std::map<ShipId, TargetShip> ships;
  std::vector<FireOrder> launches;

  std::vector<Missile> listed;
  std::vector<MissileView> missiles;
  std::optional<Tick> missiles_at;
};

void EmbeddedRoom::State::open(const EmbeddedRoomOptions& options) {
  const auto settings = std::make_shared<const GameSettings>(settings_of(options));
  room.emplace(
      settings,
      RoomOptions{.rules = std::make_unique<ReportingRules>(outcome, boundary, options.allow_shot),
                  .observer = std::make_unique<EventCollector>(outcome.events),
                  .obstacles = Obstacles(settings->room.level, boundary.guard(options.sweep)),
                  .limits = {.bytes_per_second = options.bytes_per_second,
                             .view_radius = options.view_radius,
                             .resume_seconds = kPeerResumeSeconds},
                  .first = {.tick = options.first_tick - 1}},
      counters);
  shared.emplace(Peer::Shared{*room, options.bytes_per_second != 0
                                         ? options.bytes_per_second
                                         : kUnlimitedStreamBytesPerSecond});

  // A room starts on a snapshot tick, which may be before the one asked for.
  while (room->arena().tick() + 1 < options.first_tick) {
    room->tick(boundary.now());
  }
}

EmbeddedRoom::State::TargetShip& EmbeddedRoom::State::ship_for(ShipId id) {
  if (!ships.contains(id)) {
    require_argument(ships.size() < kMaxTargets,
                     "there are 8,192 targets, counting those that went in the last two seconds");
    room->match().join({}, 0, ValueTable{}, id);
    ships[id].needed_at = room->arena().tick();
  }
  return ships[id];
}

void EmbeddedRoom::State::apply(ShipId id, TargetShip& ship) {
  Game& game = room->match().game();
  const std::optional<Target> target = std::exchange(ship.placed, std::nullopt);
  if (target || ship.has_peer) {
    ship.needed_at = game.tick();
  }
  if (!target) {
    game.destroy(id, ShipId::none);
    return;
  }

  game.tune(id, {.radius = target->radius, .speed = 0});
  game.set_team(id, target->team);
  if (std::exchange(ship.life, target->life) == target->life && game.find(id)->alive) {
    game.move(id, target->pose);
  } else {
    game.spawn(id, target->pose);
  }
}

void EmbeddedRoom::State::tick(Time now) {
  Match& match = room->match();
  const Tick forgotten = match.arena().tick() - kGoneTargetSeconds * match.arena().room().tick_rate;
  for (auto& [id, ship] : ships) {
    apply(id, ship);
    if (ship.needed_at < forgotten) {
      match.leave(id);
    }
  }
  std::erase_if(ships, [&](const auto& entry) { return entry.second.needed_at < forgotten; });

  for (const FireOrder& order : launches) {
    match.game().launch(order);
  }
  launches.clear();

  outcome.hits.clear();
  room->tick(now);
  outcome.tick = match.arena().tick();
}

EmbeddedRoom::EmbeddedRoom(const EmbeddedRoomOptions& options) : state_(std::make_unique<State>()) {
  state_->boundary.enter([&] { state_->open(options); });
}

EmbeddedRoom::~EmbeddedRoom() = default;
EmbeddedRoom::EmbeddedRoom(EmbeddedRoom&& other) noexcept = default;
EmbeddedRoom& EmbeddedRoom::operator=(EmbeddedRoom&& other) noexcept = default;

void EmbeddedRoom::add_peer(PeerId peer, ShipId target) {
  State& state = *state_;
  state.boundary.enter([&] {
    require_argument(!state.peers.contains(peer), "the peer has been added already");
    if (target != ShipId::none) {
      require_argument(!std::exchange(state.ship_for(target).has_peer, true),
                       "another peer has that target");
    }
    state.peers.try_emplace(peer, *state.shared, peer, target, state.boundary.now());
  });
}

void EmbeddedRoom::remove_peer(PeerId peer) {
  State& state = *state_;
  state.boundary.enter([&] {
    if (const auto removed = state.peers.extract(peer);
        removed && removed.mapped().ship() != ShipId::none) {
      state.ships[removed.mapped().ship()].has_peer = false;
      state.room->match().lock(removed.mapped().ship(), {});
    }
  });
}

void EmbeddedRoom::receive(PeerId peer, std::span<const std::uint8_t> packet, double now) {
  State& state = *state_;
  state.boundary.enter([&] {
    const Time time = state.boundary.read_clock(now);
    if (const auto found = state.peers.find(peer); found != state.peers.end()) {
      found->second.receive(packet, time);
    }
  });
}

void EmbeddedRoom::place(const Target& target) {
  State& state = *state_;
  state.boundary.enter([&] {
    const RoomSpec& room = state.room->arena().room();
    const std::optional<Pose> inside = confined(target.pose, room.level);
    require_argument(target.id != ShipId::none, "a target's id must not be 0");
    require_argument(inside.has_value(), "a target's position and rotation must be finite");
    require_argument(inside->position == target.pose.position,
                     "a target's position must be within half of the room's size, on each axis");
    require_argument(is_valid(ShipSpec{.radius = target.radius}),
                     "a target's radius must be from 0 to 16,384");
    require_argument(target.team <= room.teams.size(),
                     "a target's team must not be above the room's teams");
    state.ship_for(target.id).placed = target;
  });
}

void EmbeddedRoom::launch(const FireOrder& order) {
  State& state = *state_;
  state.boundary.enter([&] {
    const GameSettings& settings = state.room->match().settings();
    require_argument(order.weapon < settings.room.weapons.size(), "the room has no such weapon");
    require_argument(checked_aim(order.aim).has_value(), "aim must be finite, and not zero");
    // The room would have no space for more.
    if (std::ssize(state.launches) < settings.missiles_per_room) {
      state.launches.push_back(order);
    }
  });
}

void EmbeddedRoom::detonate(MissileId missile) {
  state_->boundary.enter([&] { state_->room->match().game().detonate(missile); });
}

const TickOutcome& EmbeddedRoom::tick(double now) {
  state_->boundary.enter([&] { state_->tick(state_->boundary.read_clock(now)); });
  return state_->outcome;
}

std::span<const MissileView> EmbeddedRoom::missiles() {
  State& state = *state_;
  state.boundary.enter([&] {
    const Arena& arena = state.room->arena();
    if (std::exchange(state.missiles_at, arena.tick()) != arena.tick()) {
      arena.missiles().list(state.listed);
      state.missiles.clear();
      for (const Missile& missile : state.listed) {
        state.missiles.push_back(arena.view_of(missile));
      }
    }
  });
  return state.missiles;
}

std::span<const Packet> EmbeddedRoom::take_packets(double now) {
  State& state = *state_;
  std::span<const Packet> packets;
  state.boundary.enter([&] {
    const Time time = state.boundary.read_clock(now);
    for (auto& [id, peer] : state.peers) {
      peer.flush(time);
    }
    packets = state.shared->packets.take();
  });
  return packets;
}

}  // namespace homing
