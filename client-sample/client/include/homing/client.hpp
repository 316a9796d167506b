#pragma once

// The client library. A game calls it from one thread, once a frame:
//
//   homing::Client client({.server = "127.0.0.1:7777", .name = "ada"});
//   while (client.status().state != homing::ClientState::closed) {
//     client.poll();
//     client.steer(controls);
//     draw(client.sample());
//   }

#include <chrono>
#include <concepts>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "homing/client_types.hpp"
#include "homing/world.hpp"

namespace homing {

/// Lets many clients on one thread wait for their sockets together. It must outlive them.
class Network {
 public:
  Network();
  ~Network();
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  /// Does the reading, sending and resending of all its clients, waiting at most `wait` for work.
  void poll(std::chrono::microseconds wait = {});

 private:
  friend class Client;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

class Client {
 public:
  /// Starts to connect, and never blocks. Throws std::invalid_argument for options that cannot
  /// work; every later failure shows in status().
  explicit Client(const ClientOptions& options);
  Client(const ClientOptions& options, Network& network);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  /// Polls the Network that this client is on.
  void poll(std::chrono::microseconds wait = {});

  [[nodiscard]] const ClientStatus& status() const;
  [[nodiscard]] ClientStats stats() const;

  /// Meaningful once the state has been `playing`. It changes only with status().restarts.
  [[nodiscard]] const RoomSpec& room() const;

  /// Every ship and object of the room, by rising id.
  [[nodiscard]] std::span<const RosterEntry> roster() const;

  /// Holds until the next call. A button that is down in any call is down for at least one tick.
  void steer(const Controls& controls);

  /// Asks for another class, which the ship gets while it is dead, if the rules allow it.
  void choose_class(ClassIndex ship_class);

  /// Says whom the player is locking, and holds until the next call. Targets past the weapon's
  /// `locks` are left out. A salvo is shared between the shot's own target and the others locked.
  void lock(WeaponIndex weapon, std::span<const ShipId> targets);

  /// Ammunition, locks and boost as they are now. Valid until the next call.
  const Cockpit& cockpit();

  /// Sends a fire command at once. Returns none, and sends nothing, without a ship or while 64
  /// shots await their answers.
  ShotId fire(WeaponIndex weapon, glm::vec3 aim, ShipId target = ShipId::none);

  /// The same at an enemy missile, for a weapon that `intercepts`.
  // A template, so that a target of `{}` still means no ship.
  ShotId fire(WeaponIndex weapon, glm::vec3 aim, std::same_as<MissileId> auto target) {
    return fire_at_missile(weapon, aim, target);
  }

  /// Replaces `news` with what became of shots since the last call. Every shot is answered once,
  /// and every accepted shot ends once, after its answer.
  void take_shot_news(std::vector<ShotNews>& news);

  /// Sends the room's rules a message, which arrives once and in order. The server takes about 60
  /// a second, and the rest wait their turn.
  Rejection send(std::string_view kind, std::string_view data);

  /// Replaces `messages` with those from the rules that the render clock has reached since the last
  /// call. A client that does not call sample() gets them as they arrive.
  void take_messages(std::vector<GameMessage>& messages);

  /// All that this client may know, by ship and then by key, so the room's own come first. They
  /// change in step with the roster. Valid until the next poll() or sample().
  [[nodiscard]] std::span<const Property> properties() const;

  /// One of the room's, or of a ship's. Nothing if it is not set.
  [[nodiscard]] const Value& property(std::string_view key, ShipId ship = ShipId::none) const;

  /// The world to draw now: other ships interpolated, the local one predicted, and the events that
  /// the render clock has reached. Valid until the next call. Missiles are flown only here.
  /// Missiles that the server has yet to name have ids from kFirstPredictedMissile up.
  const World& sample();

  /// The newest known ships, without interpolation. Much cheaper than sample(), for bots.
  std::span<const ShipView> newest_ships();

  /// The server's newest word on the local ship; empty while it is dead. Cheaper still.
  [[nodiscard]] std::optional<ShipView> newest_own_ship() const;

  /// Called within sample() for each snapshot tick that the render clock has passed, with the
  /// world at that tick unpredicted and unsmoothed: the server's own, unless data is missing.
  /// A spectator that listens waits for a late snapshot, where it would otherwise extrapolate.
  void on_snapshot(std::function<void(const World&)> listener);

  /// Called within poll() after this client has received something or changed state, so that a
  /// program with many clients need not ask each of them. It must not poll or destroy the client.
  void on_update(std::function<void()> listener);

  /// Cuts the connection without a word, as a failing network would, and resumes after `pause`.
  void drop(std::chrono::milliseconds pause = {});

  /// Gives up the ship at once. The destructor does this too.
  void leave();

 private:
  ShotId fire_at_missile(WeaponIndex weapon, glm::vec3 aim, MissileId target);

  friend class StreamLayer;
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace homing
