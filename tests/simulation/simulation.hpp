#pragma once

#include <string_view>

#include "host/host.hpp"
#include "lobby/lobby.hpp"
#include "simulation/player.hpp"
#include "simulation/truth.hpp"

namespace homing::sim {

/// The settings in tests/workloads/NAME.toml, with KEY=VALUE assignments.
Settings workload(std::string_view name, std::vector<std::string> assignments = {});

/// A server and its players in one thread, on virtual time. A seed reproduces a run.
class Simulation final : HostOutput {
 public:
  explicit Simulation(Settings settings, std::uint64_t seed = 1, HostOptions options = {});

  Player& add_player(const ClientOptions& options = {}, const Path& path = {});

  /// Adds a player, and runs until it has been drawing for a moment.
  Player& join(const ClientOptions& options = {}, const Path& path = {});

  void run_for(Duration duration);

  /// False if `limit` passed first.
  bool run_until(const std::function<bool()>& done, Duration limit);

  /// Makes these the default mode and restarts its rooms in place, as --watch does. Only what a
  /// mode may set is used. Without `make_rules` the rules are those of the HostOptions.
  void restart(const Settings& settings, RulesFactory make_rules = {});

  /// The server does nothing for this long, from now.
  void stall_server(Duration duration) { stalled_until_ = now_ + duration; }

  [[nodiscard]] Time now() const { return now_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] Host& host() { return host_; }
  [[nodiscard]] Lobby& lobby() { return lobby_; }
  [[nodiscard]] const Arena& arena() const { return *host_.arena_of("default"); }
  [[nodiscard]] Truth& truth() { return truth_; }

  /// Real time spent inside the Host.
  [[nodiscard]] Duration server_work() const { return server_work_; }

  /// Called with true before the server runs, and with false after.
  std::function<void(bool)> on_server_turn = [](bool) {};

  /// Sees every datagram that the server sends.
  std::function<void(const Route&, Bytes)> on_datagram;

 private:
  HostOptions completed(HostOptions options);
  void step(Time limit);
  void run_server();
  void deliver(Player& player);
  void deliver(Stream& stream);
  void admit(Stream& stream, Bytes hello);

  void send_datagram(const Route& route, Bytes datagram) override;
  void send_stream(ConnectionId connection, Bytes frame) override;
  void close_stream(ConnectionId connection) override;
  void session_ended(SessionId session, ConnectionId connection, CloseReason reason) override;
  void round_trip_measured(Duration /*round_trip*/) override {}
  void room_started(const std::string& room, std::shared_ptr<const Mode> mode) override;
  void room_closed(const std::string& room) override { lobby_.room_closed(room); }

  Settings settings_;
  std::uint64_t seed_;
  Time now_ = Time{} + 1000s;
  Time stalled_until_;
  Time server_ran_at_ = now_;
  Duration server_work_{};
  Truth truth_;
  HostOptions options_;
  std::size_t revision_ = 0;
  Lobby lobby_;
  Host host_;
  std::vector<std::unique_ptr<Player>> players_;
  std::vector<std::pair<Player*, Stream*>> connections_;  ///< By id, from 1.
};

}  // namespace homing::sim
