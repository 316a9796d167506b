#pragma once

#include <algorithm>
#include <functional>
#include <list>
#include <map>

#include "homing/embed.hpp"
#include "wire/simulated_link.hpp"

namespace homing {

/// 150 ms round trip, with 5% loss, reordering and duplicates each way.
constexpr LinkFaults kBadTransport{.latency = std::chrono::milliseconds(75),
                                   .jitter = std::chrono::milliseconds(30),
                                   .loss = 0.05,
                                   .duplicates = 0.02};

/// Somebody else's server and clients on virtual time, with a frame for every tick.
class EmbeddedGame {
 public:
  struct Player {
    Player(PeerId id, LinkFaults faults, const EmbeddedClientOptions& options)
        : peer(id),
          client(options),
          up(SimulatedLink::Kind::datagrams, faults, 2 * static_cast<std::uint64_t>(id)),
          down(SimulatedLink::Kind::datagrams, faults, 2 * static_cast<std::uint64_t>(id) + 1) {}

    void set_faults(LinkFaults faults) {
      up.set_faults(faults);
      down.set_faults(faults);
    }
    [[nodiscard]] bool is_playing() const { return client.status().state == ClientState::playing; }

    PeerId peer;
    EmbeddedClient client;
    SimulatedLink up;
    SimulatedLink down;
    std::function<FrameMoment()> moment = [] { return FrameMoment{}; };

    const World* world = nullptr;
    std::vector<Event> events;
    std::vector<ShotNews> news;
    std::size_t packets_down = 0;  ///< As sent, before any loss.
    std::size_t bytes_down = 0;
  };

  explicit EmbeddedGame(const EmbeddedRoomOptions& options = {})
      : room(options), tick(options.first_tick - 1), tick_rate_(options.tick_rate) {}

  Player& add_player(ShipId target, LinkFaults faults = {},
                     const EmbeddedClientOptions& options = {}) {
    Player& player = players.emplace_back(PeerId{players.size() + 1}, faults, options);
    room.add_peer(player.peer, target);
    return player;
  }

  /// The clients' clock has nothing to do with the server's.
  [[nodiscard]] double client_now() const { return now - 1e6; }

  void step() {
    now += 1.0 / tick_rate_;
    const Time time = Time{} + from_seconds(now);
    for (Player& player : players) {
      while (const auto packet = player.up.receive(time)) {
        room.receive(player.peer, *packet, now);
      }
    }
    before_tick();
    for (const auto& [id, target] : targets) {
      room.place(target);
    }
    const TickOutcome& outcome = room.tick(now);
    tick = outcome.tick;
    hits.insert(hits.end(), outcome.hits.begin(), outcome.hits.end());
    events.insert(events.end(), outcome.events.begin(), outcome.events.end());

    for (const Packet& packet : room.take_packets(now)) {
      Player& player = *std::ranges::find(players, packet.peer, &Player::peer);
      player.down.send(packet.bytes, time);
      player.packets_down++;
      player.bytes_down += packet.bytes.size();
      longest_packet = std::max(longest_packet, packet.bytes.size());
    }
    for (Player& player : players) {
      run_frame(player, time);
    }
  }

  void run(double seconds) {
    run_until([] { return false; }, seconds);
  }

  /// False if the time ran out first.
  bool run_until(const std::function<bool()>& is_done, double seconds) {
    for (const double end = now + seconds; now < end && !is_done();) {
      step();
    }
    return is_done();
  }

  EmbeddedRoom room;
  std::map<ShipId, Target> targets;  ///< Placed in every tick.
  std::function<void()> before_tick = [] {};
  std::list<Player> players;

  double now = 0;
  Tick tick;
  std::vector<Impact> hits;
  std::vector<Event> events;
  std::size_t longest_packet = 0;

 private:
  void run_frame(Player& player, Time time) {
    while (const auto packet = player.down.receive(time)) {
      player.client.receive(*packet, client_now());
    }
    player.world = &player.client.sample(client_now(), player.moment());
    player.events.insert(player.events.end(), player.world->events.begin(),
                         player.world->events.end());
    std::vector<ShotNews> news;
    player.client.take_shot_news(news);
    player.news.insert(player.news.end(), news.begin(), news.end());
    for (const Packet& packet : player.client.take_packets(client_now())) {
      player.up.send(packet.bytes, time);
    }
  }

  int tick_rate_;
};

}  // namespace homing
