#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "client/core/client_core.hpp"
#include "client/seal/sealing_output.hpp"
#include "host/host_output.hpp"
#include "wire/frame_reader.hpp"
#include "wire/simulated_link.hpp"

namespace homing::sim {

using namespace std::chrono_literals;

/// The network between one player and the server. A test may change it at any time.
struct Path {
  LinkFaults faults;
  bool drops_udp_up = false;
  bool drops_udp_down = false;
  std::size_t largest_datagram = kMaxDatagramBytes;
  bool partitioned = false;  ///< Datagrams are lost, and the stream stands still.
  bool holds_down = false;   ///< What the server sends waits, and then arrives together.

  /// Of a router on the way down. 0 is no limit.
  double bytes_per_second = 0;
  Duration queue = 500ms;  ///< Past this the router drops datagrams. The stream only waits.
};

/// 150 ms round trip, 15 ms of jitter and 5% loss each way.
constexpr Path kBadPath{.faults = {.latency = 75ms, .jitter = 15ms, .loss = 0.05}};

/// One TLS stream. An empty message is its end.
struct Stream {
  Stream(LinkFaults faults, std::uint64_t seed);

  ConnectionId id = ConnectionId::none;
  SessionId session = SessionId::none;
  Time opens_at;
  bool is_open_at_client = false;
  bool closed_by_client = false;
  bool closed_by_server = false;
  SimulatedLink up;
  SimulatedLink down;
};

/// The real client logic on a simulated network, polled once a frame as a game would.
class Player final : SealingOutput {
 public:
  Player(const ClientOptions& options, const Path& first_path, std::uint64_t seed, Time now);

  /// On the player's own clock.
  [[nodiscard]] Time now() const { return local_now_; }
  [[nodiscard]] ShipId ship() const { return core.status().ship; }
  [[nodiscard]] bool is_playing() const { return core.status().state == ClientState::playing; }
  [[nodiscard]] bool is_on_udp() const {
    return is_playing() && core.status().transport == Transport::udp;
  }

  /// The last frame.
  [[nodiscard]] const World& world() const { return *world_; }
  ShotId fire(glm::vec3 aim, ShipId target = ShipId::none, WeaponIndex weapon = 0);

  /// The game does not poll for this long.
  void stall(Duration duration) { next_frame_ = now_ + duration; }

  /// Drops the connection, and the server is not told.
  void vanish(Duration pause);

  ClientCore core;
  Path path;
  Route route;
  double clock_rate = 1;
  Duration frame = 16'667us;
  bool draws = true;
  std::vector<std::function<void(const World&)>> on_frame;

  /// See each datagram as it is sent, and return false to lose it.
  std::function<bool(Bytes)> filter_up;
  std::function<bool(Bytes)> filter_down;

  std::vector<ShotNews> news;
  std::vector<GameMessage> messages;
  std::uint64_t udp_bytes_down = 0;  ///< As sent by the server, before any loss.
  std::uint64_t tcp_bytes_down = 0;
  std::uint64_t router_drops = 0;

 private:
  friend class Simulation;

  void run_frame(Time now);
  void receive(Time now);
  void receive_stream(Stream& stream, Time now);
  void carry_down(Bytes datagram, Time now);
  void carry_down(Stream& stream, Bytes bytes, Time now);
  Time pass_router(std::size_t bytes, Time now);

  void open_stream() override;
  void close_stream(bool flush) override;
  void send_stream(Bytes bytes) override;
  void send_sealed(Bytes datagram) override;

  std::uint64_t seed_;
  Time now_;
  Time local_now_;
  Time next_frame_;
  Time router_free_at_;
  bool closes_silently_ = false;
  SimulatedLink udp_up_;
  SimulatedLink udp_down_;
  std::vector<std::unique_ptr<Stream>> streams_;  ///< The last is the current one.
  const World* world_;
  std::vector<ShotNews> fresh_news_;
  std::vector<GameMessage> fresh_messages_;
};

}  // namespace homing::sim
