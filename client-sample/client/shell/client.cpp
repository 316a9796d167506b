#include "homing/client.hpp"

#include <algorithm>
#include <utility>

#include "client/shell/client_sockets.hpp"
#include "world/float_mode.hpp"

namespace homing {
namespace {

/// Lives for one call from the game that computes, which so has the default floating-point mode.
class Entry {
 public:
  Entry() : outer_(std::exchange(innermost(), this)) {}
  ~Entry() { innermost() = outer_; }
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;

  /// The same listener, but run in the mode that the game called with.
  template <typename... Arguments>
  static std::function<void(Arguments...)> in_callers_mode(
      std::function<void(Arguments...)> listener) {
    if (!listener) {
      return {};
    }
    return [listener = std::move(listener)](Arguments... arguments) {
      innermost()->mode_.call_back([&] { listener(arguments...); });
    };
  }

 private:
  static Entry*& innermost() {
    thread_local Entry* entry = nullptr;
    return entry;
  }

  DefaultFloatMode mode_;
  Entry* outer_;
};

}  // namespace

struct Network::Impl {
  EventLoop loop;
  TrustStore trust;
};

Network::Network() : impl_(std::make_unique<Impl>()) {}

Network::~Network() = default;

void Network::poll(std::chrono::microseconds wait) {
  const Entry entry;
  constexpr std::chrono::microseconds kLongestWait = std::chrono::hours(1);
  impl_->loop.poll(std::clamp(wait, {}, kLongestWait));
}

struct Client::Impl {
  Impl(const ClientOptions& options, Network* shared)
      : own_network(shared == nullptr ? std::make_unique<Network>() : nullptr),
        network(shared == nullptr ? *own_network : *shared),
        sockets(options, network.impl_->loop, network.impl_->trust) {}

  std::unique_ptr<Network> own_network;
  Network& network;
  ClientSockets sockets;
};

Client::Client(const ClientOptions& options) {
  const Entry entry;
  impl_ = std::make_unique<Impl>(options, nullptr);
}

Client::Client(const ClientOptions& options, Network& network) {
  const Entry entry;
  impl_ = std::make_unique<Impl>(options, &network);
}

void StreamLayer::install(Client& client, Maker maker) {
  client.impl_->sockets.use_layer(std::move(maker));
}

Client::~Client() {
  leave();
}

void Client::poll(std::chrono::microseconds wait) {
  impl_->network.poll(wait);
}

const ClientStatus& Client::status() const {
  return impl_->sockets.core().status();
}

ClientStats Client::stats() const {
  const Entry entry;
  return impl_->sockets.core().stats();
}

const RoomSpec& Client::room() const {
  return impl_->sockets.core().room();
}

std::span<const RosterEntry> Client::roster() const {
  return impl_->sockets.core().roster();
}

void Client::steer(const Controls& controls) {
  const Entry entry;
  impl_->sockets.core().steer(controls);
}

void Client::choose_class(ClassIndex ship_class) {
  const Entry entry;
  impl_->sockets.core().choose_class(ship_class);
}

void Client::lock(WeaponIndex weapon, std::span<const ShipId> targets) {
  const Entry entry;
  impl_->sockets.core().lock(weapon, targets);
}

const Cockpit& Client::cockpit() {
  const Entry entry;
  return impl_->sockets.core().cockpit(Time::clock::now());
}

ShotId Client::fire(WeaponIndex weapon, glm::vec3 aim, ShipId target) {
  const Entry entry;
  const Time now = Time::clock::now();
  const ShotId shot = impl_->sockets.core().fire(weapon, aim, target, now);
  impl_->sockets.advance(now);
  return shot;
}

ShotId Client::fire_at_missile(WeaponIndex weapon, glm::vec3 aim, MissileId target) {
  const Entry entry;
  const Time now = Time::clock::now();
  const ShotId shot = impl_->sockets.core().fire(weapon, aim, target, now);
  impl_->sockets.advance(now);
  return shot;
}

void Client::take_shot_news(std::vector<ShotNews>& news) {
  const Entry entry;
  impl_->sockets.core().take_shot_news(news);
}

Rejection Client::send(std::string_view kind, std::string_view data) {
  const Entry entry;
  const Rejection rejection = impl_->sockets.core().send(kind, data);
  impl_->sockets.advance(Time::clock::now());
  return rejection;
}

void Client::take_messages(std::vector<GameMessage>& messages) {
  const Entry entry;
  impl_->sockets.core().take_messages(messages);
}

std::span<const Property> Client::properties() const {
  return impl_->sockets.core().properties();
}

const Value& Client::property(std::string_view key, ShipId ship) const {
  return impl_->sockets.core().property(key, ship);
}

const World& Client::sample() {
  const Entry entry;
  const World& world = impl_->sockets.core().sample(Time::clock::now());
  impl_->sockets.set_alarm();
  return world;
}

std::span<const ShipView> Client::newest_ships() {
  const Entry entry;
  return impl_->sockets.core().newest_ships();
}

std::optional<ShipView> Client::newest_own_ship() const {
  const Entry entry;
  return impl_->sockets.core().newest_own_ship();
}

void Client::on_snapshot(std::function<void(const World&)> listener) {
  impl_->sockets.core().on_snapshot(Entry::in_callers_mode(std::move(listener)));
}

void Client::on_update(std::function<void()> listener) {
  impl_->sockets.on_update(Entry::in_callers_mode(std::move(listener)));
}

void Client::drop(std::chrono::milliseconds pause) {
  const Entry entry;
  const Time now = Time::clock::now();
  impl_->sockets.core().drop(pause, now);
  impl_->sockets.advance(now);
}

void Client::leave() {
  const Entry entry;
  impl_->sockets.core().leave();
  impl_->sockets.advance(Time::clock::now());
}

}  // namespace homing
