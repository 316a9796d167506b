#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "client/core/client_output.hpp"
#include "client/scene/own_physics.hpp"
#include "homing/client_types.hpp"
#include "wire/bytes.hpp"
#include "world/time.hpp"

namespace homing {

/// The client's side of the seam: the whole client but its sockets, its sealing and its clock.
/// homing/client.hpp documents the game's calls.
class ClientCore {
 public:
  /// Calls open_stream() in the first advance(). With `physics` the game moves the local ship, and
  /// calls place() rather than steer().
  ClientCore(const ClientOptions& options, ClientOutput& output, Time now,
             std::optional<OwnPhysics> physics = {});
  ~ClientCore();

  /// Before the first advance(): asks for the ship of another core's session_key(), and joins
  /// afresh if that session is over. Shots and messages that were under way stay with the old core.
  void take_over(const SessionKey& key);
  [[nodiscard]] SessionKey session_key() const;

  void handle_stream_opened(Time now);

  /// Takes the stream's bytes, cut anywhere.
  void handle_stream(Bytes bytes, Time now);

  /// `reason` is the close_reason to give if the client cannot resume: "unreachable", or
  /// "untrusted", which is never retried.
  void handle_stream_closed(const std::string& reason, const std::string& message, Time now);
  void handle_datagram(const InboundDatagram& datagram, Time now);

  /// Sends what is due and notices silence. Call it after any other call that is not const, or at
  /// least by next_deadline().
  void advance(Time now);
  [[nodiscard]] Time next_deadline() const;

  [[nodiscard]] const ClientStatus& status() const;
  [[nodiscard]] ClientStats stats() const;
  [[nodiscard]] const RoomSpec& room() const;
  [[nodiscard]] std::span<const RosterEntry> roster() const;
  [[nodiscard]] std::optional<ShipView> newest_own_ship() const;

  void steer(const Controls& controls);
  void place(const std::optional<PlacedShip>& ship, Time now);
  void choose_class(ClassIndex ship_class);
  void lock(WeaponIndex weapon, std::span<const ShipId> targets);
  const Cockpit& cockpit(Time now);
  ShotId fire(WeaponIndex weapon, glm::vec3 aim, ShipId target, Time now);
  ShotId fire(WeaponIndex weapon, glm::vec3 aim, MissileId target, Time now);
  void take_shot_news(std::vector<ShotNews>& news);
  Rejection send(std::string_view kind, std::string_view data);
  void take_messages(std::vector<GameMessage>& messages);
  [[nodiscard]] std::span<const Property> properties() const;
  [[nodiscard]] const Value& property(std::string_view key, ShipId ship = ShipId::none) const;
  const World& sample(Time now, std::optional<TickTime> render = {});
  std::span<const ShipView> newest_ships();
  void on_snapshot(std::function<void(const World&)> listener);
  void drop(Duration pause, Time now);
  void leave();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace homing
