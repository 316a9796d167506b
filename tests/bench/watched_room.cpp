#include "bench/watched_room.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

#include "bench/timing.hpp"

namespace homing {
namespace {

/// The drones wait a second, so that the client follows the room's shared stream from the first
/// launch and has no missiles to catch up on.
struct PatientRules : StandardRules {
  void on_tick(Game& game) override {
    if (count(game.tick()) > game.settings().room.tick_rate) {
      StandardRules::on_tick(game);
    }
  }
};

std::unique_ptr<Rules> make_patient_rules(const std::string& /*room*/) {
  return std::make_unique<PatientRules>();
}

}  // namespace

void WatchedRoom::Wire::send(bool is_datagram, Bytes message) {
  bytes.insert(bytes.end(), message.begin(), message.end());
  messages.push_back({is_datagram, bytes.size()});
}

template <typename Receive>
void WatchedRoom::Wire::deliver(Receive receive) {
  std::size_t begin = 0;
  for (const Message& message : messages) {
    receive(message.is_datagram, Bytes(bytes).subspan(begin, message.end - begin));
    begin = message.end;
  }
  bytes.clear();
  messages.clear();
}

WatchedRoom::WatchedRoom(Settings settings)
    : settings_(std::move(settings)),
      now_(std::chrono::hours(1)),
      ticket_{.connection = ConnectionId{1},
              .credentials = random_credentials(),
              .room = "default",
              .name = "watcher",
              .spectator = true,
              .versions = kThisBuild},
      host_(settings_, {.make_rules = make_patient_rules}, *this, now_),
      client_({.spectate = true}, *this, now_) {
  client_.advance(now_);
  client_.handle_stream_opened(now_);

  // The ticket stands in for the lobby's answer to the client's Hello.
  to_server_ = {};
  host_.admit(ticket_, now_);
}

double WatchedRoom::run(int ticks) {
  double seconds = 0;
  for (int tick = 0; tick < ticks; ++tick) {
    now_ = host_.next_tick();
    const double start = thread_cpu_seconds();
    run_server();
    seconds += thread_cpu_seconds() - start;
    run_client();
  }
  return seconds;
}

void WatchedRoom::check_client() {
  const ClientStatus& status = client_.status();
  if (status.state != ClientState::playing || status.transport != Transport::udp ||
      status.encoding != Encoding::compact || host_.stats().stream_restarts > 0) {
    throw std::runtime_error("the client did not follow the room over UDP. " + status.message);
  }

  // The client draws a few ticks behind the server, so the counts differ a little.
  const std::size_t held = client_.sample(now_).missiles.size();
  const std::size_t flying = arena().missiles().size();
  if (std::abs(static_cast<double>(held) / static_cast<double>(flying) - 1) > 0.02) {
    throw std::runtime_error("the client holds " + std::to_string(held) + " missiles of " +
                             std::to_string(flying));
  }
}

void WatchedRoom::run_server() {
  to_server_.deliver([this](bool is_datagram, Bytes message) {
    if (is_datagram) {
      host_.handle_datagram({}, message, now_);
    } else {
      const Bytes without_size = message.subspan(sizeof(std::uint32_t));
      host_.handle_stream(ticket_.credentials.session, ticket_.connection, without_size, now_);
    }
  });
  host_.tick(now_);
}

void WatchedRoom::run_client() {
  to_client_.deliver([this](bool is_datagram, Bytes message) {
    if (is_datagram) {
      DatagramBuffer buffer;
      client_.handle_datagram(open(message, buffer), now_);
    } else {
      client_.handle_stream(message, now_);
    }
  });
  client_.advance(now_);
}

void WatchedRoom::send_datagram(const Route& /*route*/, Bytes datagram) {
  to_client_.send(true, datagram);
}

void WatchedRoom::send_stream(ConnectionId /*connection*/, Bytes frame) {
  to_client_.send(false, frame);
}

void WatchedRoom::send_sealed(Bytes datagram) {
  to_server_.send(true, datagram);
}

void WatchedRoom::send_stream(Bytes frame) {
  to_server_.send(false, frame);
}

}  // namespace homing
