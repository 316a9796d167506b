#include <glm/geometric.hpp>

#include "client/core/client_core.hpp"
#include "embed/boundary.hpp"
#include "embed/tunnel.hpp"
#include "wire/convert.hpp"

namespace homing {
namespace {

/// A client's stream holds only its Hello, its requests for the level and its pings.
constexpr double kClientStreamBytesPerSecond = 64000;

/// Whether joining again cannot help.
bool is_refused(const ClientStatus& status) {
  return status.close_reason == name_of(CloseReason::bad_version) ||
         status.close_reason == name_of(CloseReason::bad_message);
}

std::optional<PlacedShip> checked(const std::optional<OwnTarget>& own) {
  if (!own) {
    return std::nullopt;
  }
  const Pose pose{own->pose.position, glm::normalize(own->pose.rotation)};
  require_argument(is_plausible(pose) && is_plausible(own->velocity),
                   "the own target's position, rotation and velocity must be finite");
  require_argument(std::isfinite(own->tick.value_or(0)), "the own target's tick must be finite");
  return PlacedShip{pose, own->velocity, own->tick};
}

}  // namespace

struct EmbeddedClient::State final : ClientOutput {
  void join() {
    core = std::make_shared<ClientCore>(ClientOptions{.transport = Transport::udp}, *this,
                                        boundary.now(), physics);
  }

  void receive(const TunnelPacket& packet, std::size_t wire_bytes, Time now);
  void advance(Time now);

  void open_stream() override {
    tunnel.emplace(packets, PeerId{}, ++connection, kClientStreamBytesPerSecond, boundary.now());
    is_dialling = true;
  }
  void close_stream(bool /*flush*/) override {
    tunnel.reset();
    is_dialling = false;
  }
  void send_stream(Bytes frame) override { tunnel->send_stream(frame); }
  std::size_t send_datagram(Bytes message) override { return tunnel->send_datagram(message); }

  Boundary boundary;
  OwnPhysics physics;
  PacketQueue packets;
  std::optional<Tunnel> tunnel;
  std::uint32_t connection = 0;  ///< The newest that either end has known.
  bool is_dialling = false;

  std::shared_ptr<ClientCore> core;
  std::shared_ptr<ClientCore> sampled;  ///< Keeps the game's frame valid through joining afresh.
  Cockpit cockpit;
  std::uint32_t fresh_joins = 0;
};

void EmbeddedClient::State::receive(const TunnelPacket& packet, std::size_t wire_bytes, Time now) {
  using Kind = TunnelPacket::Kind;
  if (packet.kind == Kind::datagram) {
    if (tunnel->is_new_datagram(packet.number)) {
      core->handle_datagram({packet.payload, packet.number, wire_bytes}, now);
    }
  } else if (packet.kind == Kind::segment) {
    std::vector<std::uint8_t> stream;
    tunnel->receive_segment(packet, stream);
    core->handle_stream(stream, now);
  } else if (packet.kind == Kind::reset || !tunnel->receive_receipt(packet)) {
    if (packet.kind == Kind::reset) {
      connection = std::max(connection, static_cast<std::uint32_t>(packet.number));
    }
    tunnel.reset();
    core->handle_stream_closed("unreachable", "the room has dropped the connection", now);
  }
}

void EmbeddedClient::State::advance(Time now) {
  core->advance(now);
  if (core->status().state == ClientState::closed && !is_refused(core->status())) {
    fresh_joins += core->stats().snapshots > 0 ? 1 : 0;
    join();
    core->advance(now);
  }
  if (std::exchange(is_dialling, false)) {
    core->handle_stream_opened(now);
  }
  if (tunnel) {
    tunnel->flush(now);
  }
}

EmbeddedClient::EmbeddedClient(const EmbeddedClientOptions& options)
    : state_(std::make_unique<State>()) {
  state_->boundary.enter([&] {
    state_->physics.scenery = state_->boundary.guard(options.sweep);
    state_->join();
  });
}

EmbeddedClient::~EmbeddedClient() = default;
EmbeddedClient::EmbeddedClient(EmbeddedClient&& other) noexcept = default;
EmbeddedClient& EmbeddedClient::operator=(EmbeddedClient&& other) noexcept = default;

void EmbeddedClient::receive(std::span<const std::uint8_t> packet, double now) {
  State& state = *state_;
  state.boundary.enter([&] {
    const Time time = state.boundary.read_clock(now);
    const std::optional<TunnelPacket> read = TunnelPacket::read(packet);
    if (read && state.tunnel && read->connection == state.tunnel->connection()) {
      state.receive(*read, packet.size(), time);
    }
  });
}

std::span<const Packet> EmbeddedClient::take_packets(double now) {
  State& state = *state_;
  state.boundary.enter([&] { state.advance(state.boundary.read_clock(now)); });
  return state.packets.take();
}

const World& EmbeddedClient::sample(double now, const FrameMoment& moment) {
  State& state = *state_;
  const World* world = nullptr;
  state.boundary.enter([&] {
    require_argument(std::isfinite(moment.tick.value_or(0)), "the moment's tick must be finite");
    const std::optional<PlacedShip> own = checked(moment.own);
    const Time time = state.boundary.read_clock(now);
    state.sampled = state.core;
    state.core->place(own, time);
    world = &state.core->sample(time, moment.tick);
    state.cockpit = state.core->cockpit(time);
  });
  return *world;
}

ShotId EmbeddedClient::fire(const FireOrder& order, double now) {
  State& state = *state_;
  ShotId shot = ShotId::none;
  state.boundary.enter([&] {
    const Time time = state.boundary.read_clock(now);
    shot = order.target_missile != MissileId::none
               ? state.core->fire(order.weapon, order.aim, order.target_missile, time)
               : state.core->fire(order.weapon, order.aim, order.target, time);
  });
  return shot;
}

void EmbeddedClient::lock(WeaponIndex weapon, std::span<const ShipId> targets) {
  state_->boundary.enter([&] { state_->core->lock(weapon, targets); });
}

void EmbeddedClient::take_shot_news(std::vector<ShotNews>& news) {
  state_->boundary.enter([&] { state_->core->take_shot_news(news); });
}

const Cockpit& EmbeddedClient::cockpit() const {
  return state_->cockpit;
}

ClientStatus EmbeddedClient::status() const {
  ClientStatus status = state_->core->status();
  if (status.state == ClientState::closed && !is_refused(status)) {
    status = {};
  }
  status.transport = Transport::udp;
  status.restarts = state_->fresh_joins;
  return status;
}

ClientStats EmbeddedClient::stats() const {
  const DefaultFloatMode mode;
  return state_->core->stats();
}

const RoomSpec& EmbeddedClient::room() const {
  return state_->core->room();
}

}  // namespace homing
