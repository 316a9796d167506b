#include "simulation/simulation.hpp"

#include "settings/load.hpp"

namespace homing::sim {
namespace {

class TruthObserver final : public MatchObserver {
 public:
  explicit TruthObserver(Truth& truth) : truth_(truth) {}

  void after_step(const Match& match, const TickReport& report) override {
    truth_.record(match, report);
  }

 private:
  Truth& truth_;
};

/// The first bytes of a player's address are its place in the list.
std::size_t player_at(const Route& route) {
  return load_little_endian<std::uint32_t>(route.remote);
}

}  // namespace

Settings workload(std::string_view name, std::vector<std::string> assignments) {
  return load_settings({.file = HOMING_TESTS_DIR "/workloads/" + std::string(name) + ".toml",
                        .assignments = std::move(assignments)});
}

Simulation::Simulation(Settings settings, std::uint64_t seed, HostOptions options)
    : settings_(std::move(settings)),
      seed_(seed),
      options_(completed(std::move(options))),
      lobby_(settings_, options_.modes, 1),
      host_(settings_, options_, *this, now_) {}

HostOptions Simulation::completed(HostOptions options) {
  if (!options.modes) {
    options.modes = only_mode(settings_, *options.obstacles);
  }
  options.make_observer = [this](const std::string& room) {
    return room == "default" ? std::make_unique<TruthObserver>(truth_) : nullptr;
  };
  return options;
}

void Simulation::restart(const Settings& settings, RulesFactory make_rules) {
  settings_.game = settings.game;
  settings_.view_radius = settings.view_radius;

  Mode mode(settings, *options_.obstacles);
  mode.make_rules = std::move(make_rules);
  mode.revision = ++revision_;
  const auto modes = std::make_shared<const Modes>(std::vector{mode});
  lobby_.use_modes(modes);
  host_.use_modes(modes, true, now_);
}

Player& Simulation::add_player(const ClientOptions& options, const Path& path) {
  const auto place = static_cast<std::uint32_t>(players_.size());
  Player& player =
      *players_.emplace_back(std::make_unique<Player>(options, path, seed_ * 101 + place, now_));
  store_little_endian(place, player.route.remote);
  return player;
}

Player& Simulation::join(const ClientOptions& options, const Path& path) {
  Player& player = add_player(options, path);
  if (!run_until([&] { return player.world().tick != Tick{}; }, 20s)) {
    throw std::runtime_error("could not join: " + player.core.status().message);
  }
  run_for(1s);
  return player;
}

void Simulation::run_for(Duration duration) {
  run_until([] { return false; }, duration);
}

bool Simulation::run_until(const std::function<bool()>& done, Duration limit) {
  for (const Time end = now_ + limit; !done(); step(end)) {
    if (now_ >= end) {
      return false;
    }
  }
  return true;
}

void Simulation::step(Time limit) {
  // With no room open the server still listens.
  const Time listens_at = server_ran_at_ + 20ms;
  const Time server_due = std::max(std::min(host_.next_tick(), listens_at), stalled_until_);
  Time next = std::min(limit, server_due);
  for (const auto& player : players_) {
    next = std::min(next, player->next_frame_);
  }
  now_ = std::max(now_, next);

  if (now_ >= server_due) {
    server_ran_at_ = now_;
    on_server_turn(true);
    run_server();
    on_server_turn(false);
  }
  for (const auto& player : players_) {
    if (player->next_frame_ <= now_) {
      player->run_frame(now_);
    }
  }
}

void Simulation::run_server() {
  const Time started = std::chrono::steady_clock::now();
  for (const auto& player : players_) {
    deliver(*player);
  }
  while (host_.tick(now_)) {
  }
  server_work_ += std::chrono::steady_clock::now() - started;
}

void Simulation::deliver(Player& player) {
  for (const auto& stream : player.streams_) {
    if (stream->id == ConnectionId::none) {
      connections_.emplace_back(&player, stream.get());
      stream->id = ConnectionId{connections_.size()};
    }
    if (!player.path.partitioned) {
      deliver(*stream);
    }
  }

  for (Time arrived; (arrived = player.udp_up_.next_due()) <= now_;) {
    const std::vector<std::uint8_t> addressed = *player.udp_up_.receive(now_);
    Route route = player.route;
    route.remote_port = load_little_endian<std::uint16_t>(addressed);
    host_.handle_datagram(route, Bytes(addressed).subspan(sizeof route.remote_port), arrived);
  }
}

void Simulation::deliver(Stream& stream) {
  for (Time arrived; !stream.closed_by_server && (arrived = stream.up.next_due()) <= now_;) {
    const std::vector<std::uint8_t> frame = *stream.up.receive(now_);
    if (frame.empty()) {
      stream.closed_by_server = true;
      lobby_.stream_closed(stream.session, stream.id);
      host_.handle_stream_closed(stream.session, stream.id, now_);
    } else if (stream.session == SessionId::none) {
      admit(stream, Bytes(frame).subspan(kFramePrefixBytes));
    } else {
      host_.handle_stream(stream.session, stream.id, Bytes(frame).subspan(kFramePrefixBytes),
                          arrived);
    }
  }
}

void Simulation::admit(Stream& stream, Bytes hello) {
  const Admission admission = lobby_.admit(stream.id, hello, WallTime{});
  if (const auto* admitted = std::get_if<Admitted>(&admission)) {
    stream.session = admitted->ticket.credentials.session;
    host_.admit(admitted->ticket, now_);
  } else {
    send_stream(stream.id, to_frame(std::get<Goodbye>(admission)));
    close_stream(stream.id);
  }
}

void Simulation::send_datagram(const Route& route, Bytes datagram) {
  if (on_datagram) {
    on_datagram(route, datagram);
  }
  if (player_at(route) < players_.size() && players_[player_at(route)]->route == route) {
    players_[player_at(route)]->carry_down(datagram, now_);
  }
}

void Simulation::send_stream(ConnectionId connection, Bytes frame) {
  const auto [player, stream] = connections_.at(static_cast<std::size_t>(connection) - 1);
  player->tcp_bytes_down += frame.size();
  if (!stream->closed_by_server) {
    player->carry_down(*stream, frame, now_);
  }
}

void Simulation::close_stream(ConnectionId connection) {
  Stream& stream = *connections_.at(static_cast<std::size_t>(connection) - 1).second;
  if (!std::exchange(stream.closed_by_server, true)) {
    lobby_.stream_closed(stream.session, stream.id);
    stream.down.send({}, now_);
  }
}

void Simulation::session_ended(SessionId session, ConnectionId connection, CloseReason /*reason*/) {
  lobby_.session_ended(session, connection);
}

void Simulation::room_started(const std::string& room, std::shared_ptr<const Mode> mode) {
  lobby_.room_started(room, std::move(mode));
}

}  // namespace homing::sim
