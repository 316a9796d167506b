#pragma once

// Homing missiles inside your own server, over your own transport.
//
// Your server keeps an EmbeddedRoom, and each of its clients an EmbeddedClient. You move the
// targets and carry the packets. The room flies the missiles, finds the hits, and keeps every
// client up to date:
//
//   your server, each tick                     your client, each frame
//
//   room.receive(peer, packet, now);     <--   client.fire(order, now);
//   room.place(target);  for each one          client.take_packets(now)
//   room.launch(order);
//   room.tick(now).hits                        client.receive(packet, now);
//   room.take_packets(now)               -->   client.sample(now, moment).missiles
//
// PACKETS are opaque, and at most kMaxEmbeddedPacketBytes long. Send them unreliably: they may be
// lost, duplicated or reordered. Your transport must keep them from being altered or forged.
//
// TIME. `now` is in seconds, on any steady clock. The two ends need not agree. Give one object the
// same clock in every call. A step back counts as no time.
//
// UNITS are metres, seconds and degrees. A nose is +Z, up is +Y and right is +X.
//
// ERRORS. A wrong argument throws std::invalid_argument, which names it, and changes nothing. What
// is in a packet never throws.
//
// THREADS. The library opens no socket or file, starts no thread, reads no clock and logs nothing.
// Use each object from one thread at a time. Different objects may run on different threads.
//
// FLOATING POINT. Each call sets the default mode and then restores yours, so your traps and your
// rounding do not matter.
//
// CALLBACKS run within your own call, in your floating-point mode. One that calls the object which
// called it gets std::logic_error. If one throws, the call finishes as if it had no answer, and
// then throws that exception.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "homing/client_types.hpp"
#include "homing/rules.hpp"
#include "homing/sweep.hpp"
#include "homing/world.hpp"

namespace homing {

constexpr std::size_t kMaxEmbeddedPacketBytes = 1200;

/// Your own number for a client's connection. Any value will do.
enum class PeerId : std::uint64_t {};

/// A packet for you to send.
struct Packet {
  PeerId peer{};  ///< From a room: whom it is for.
  std::span<const std::uint8_t> bytes;
};

// ---- In your server

struct EmbeddedRoomOptions {
  /// How often you call tick(), from 1 to 240 times a second.
  int tick_rate = 60;

  /// How often clients get news. It must divide `tick_rate`. 0 is the divisor nearest to 20.
  int snapshot_rate = 0;

  /// The number of the first tick, from 1. Give your own, and both count alike from then on.
  Tick first_tick{1};

  /// From 1 to 64. Clients are sent them. `damage` is there for you to read.
  std::vector<WeaponSpec> weapons{WeaponSpec{}};

  /// Up to 255. Weapons use teams to pass through friends and to choose what to chase.
  int teams = 0;

  /// A shot that would make more than this many is not fired. At most 2,000,000.
  int most_missiles = 20000;

  /// The edge of the cube, centred on the origin, that targets stay inside. This is the largest.
  /// One that fits your level makes `view_radius` cheaper.
  float size = 16384;

  /// Scenery that stops missiles, blocks locks and shelters from blasts. Clients are sent it. There
  /// may be 10,000 spheres and boxes, and 2,000,000 triangles.
  std::vector<Sphere> spheres{};
  std::vector<Box> boxes{};
  std::vector<glm::vec3> vertices{};
  std::vector<std::array<std::uint32_t, 3>> triangles{};

  /// The same from your own physics, in place of those or beside them. Leave your targets out of
  /// it. Clients are told where missiles end, so it need not be deterministic, and what it tests
  /// may move.
  SweepFunction sweep{};

  /// Asked about each client's shot that has passed the checks of cooldown, ammunition and lock.
  /// Without it they are all fired.
  std::function<bool(const FireOrder&)> allow_shot{};

  /// The most that one client is sent, or 0 for no limit. A client that cannot have everything is
  /// told of what threatens it first. The room also slows down for a congested path.
  int bytes_per_second = 256000;

  /// A client is told of what is this near its target, and of the missiles that it fired or that
  /// chase it. 0 is everything.
  float view_radius = 0;

  /// A lock is judged against what the shooter saw, up to this long ago. At most 1.
  float max_rewind_seconds = 0.25F;
};

/// A ball that missiles chase, hit and are fired from. Other types call it a ship.
struct Target {
  ShipId id = ShipId::none;  ///< Yours to choose, but not none.

  /// Weapons' `muzzles` and `lock_angle` go by the rotation, so for a tank give the turret's.
  Pose pose;
  float radius = 0.5F;
  TeamIndex team = 0;  ///< From 1 to the room's `teams`, or 0 for none.

  /// Change it when the target respawns or teleports. Missiles then lose it, magazines are filled,
  /// and the jump is not taken for a movement.
  std::uint32_t life = 0;
};

/// What happened in one tick.
struct TickOutcome {
  Tick tick{};

  /// Each target that a missile struck or a blast caught, in the order of contact. Nothing is
  /// harmed unless you harm it.
  std::vector<Impact> hits;

  /// The launch and the end of every missile, and each one that a flare drew off.
  std::vector<Event> events;
};

class EmbeddedRoom {
 public:
  explicit EmbeddedRoom(const EmbeddedRoomOptions& options = {});
  ~EmbeddedRoom();
  EmbeddedRoom(EmbeddedRoom&& other) noexcept;
  EmbeddedRoom& operator=(EmbeddedRoom&& other) noexcept;

  /// Lets a client in. It fires from `target`, which no other peer may have and which need not be
  /// placed yet. Without one it watches the whole room.
  ///
  /// A peer stays until you remove it. One that falls silent is caught up when it returns.
  void add_peer(PeerId peer, ShipId target = ShipId::none);

  /// The client is not told. An unknown peer is ignored.
  void remove_peer(PeerId peer);

  /// Takes a packet from a peer's EmbeddedClient. It is dropped if the peer is unknown, or sends
  /// over 400 a second.
  void receive(PeerId peer, std::span<const std::uint8_t> packet, double now);

  /// Says where a target will be at the end of the next tick. It gets there in a straight line.
  ///
  /// Place every target before every tick. One that you leave out is gone, and missiles lose it.
  /// There may be 8,192, counting those that went in the last two seconds.
  void place(const Target& target);

  /// Fires at the end of the next tick, from the target `order.ship`, free of cooldown, ammunition
  /// and lock. Nothing is fired if that is not placed by then. Each missile gets a launch event.
  void launch(const FireOrder& order);

  /// Ends a missile at the start of the next tick, with its blast. One that has ended is ignored.
  void detonate(MissileId missile);

  /// Flies the missiles through one tick, and fires the shots that are due. Call it `tick_rate`
  /// times a second, since clients set their clocks by it. The result is valid until the next tick.
  const TickOutcome& tick(double now);

  /// Every missile at the end of the last tick, by rising id. Valid until the next tick.
  std::span<const MissileView> missiles();

  /// What to send. Call it after every tick. The packets are valid until the next call of it.
  std::span<const Packet> take_packets(double now);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// ---- In your client

struct EmbeddedClientOptions {
  /// Your physics, as in the room. It hides the missiles that are drawn ahead of the server when
  /// they reach a wall. Without it they fly on until the server's word arrives.
  SweepFunction sweep{};
};

/// The player's own target, as you draw it in this frame.
struct OwnTarget {
  Pose pose;
  glm::vec3 velocity{0};

  /// If your game predicts: the server's tick, with a fraction, that it has got to. Shots are
  /// fired in that tick. Without it they are fired as soon as they can safely arrive.
  std::optional<double> tick{};
};

/// What your game is drawing in this frame.
struct FrameMoment {
  /// The server's tick, with a fraction, at which you draw the other targets. It is kept from
  /// running backward, and held between 2 s before the newest news and 0.25 s after it. Without it
  /// the client keeps a clock of its own, just far enough behind the news to be smooth.
  std::optional<double> tick{};

  /// With it the player's shots show at once, and missiles that chase the player arrive where the
  /// player is drawn. Leave it out while the player is dead.
  std::optional<OwnTarget> own{};
};

class EmbeddedClient {
 public:
  /// It starts to join in the first take_packets(), and keeps trying for as long as it lives. If
  /// the room forgets it, or is replaced by another, it joins afresh.
  explicit EmbeddedClient(const EmbeddedClientOptions& options = {});
  ~EmbeddedClient();
  EmbeddedClient(EmbeddedClient&& other) noexcept;
  EmbeddedClient& operator=(EmbeddedClient&& other) noexcept;

  /// Takes a packet from the room.
  void receive(std::span<const std::uint8_t> packet, double now);

  /// What to send. Call it at least 30 times a second, even while you draw nothing. The packets are
  /// valid until the next call of it.
  std::span<const Packet> take_packets(double now);

  /// The missiles to draw, the events that have come due, and the targets as the room saw them. Its
  /// `tick` and `fraction` are the time that was used. Valid until the next sample().
  ///
  /// Hide a missile whose `opacity` is 0. The player's own have ids from kFirstPredictedMissile up
  /// until the server names them, and keep their `shot` throughout.
  const World& sample(double now, const FrameMoment& moment = {});

  /// Asks to fire. `order.ship` and `order.other_targets` are not used. Returns none, and sends
  /// nothing, before the client has joined, without a target, or while 64 shots await answers.
  ShotId fire(const FireOrder& order, double now);

  /// For weapons with `lock_seconds` or several `locks`: says whom the player is locking, and holds
  /// until the next call.
  void lock(WeaponIndex weapon, std::span<const ShipId> targets);

  /// Replaces `news` with what became of shots since the last call. Unless the client has to join
  /// afresh, every shot is answered once, and every accepted one ends once.
  void take_shot_news(std::vector<ShotNews>& news);

  /// Ammunition and locks, as of the last sample().
  [[nodiscard]] const Cockpit& cockpit() const;

  /// The state is `closed` only if the room has refused the client, and `message` then says why.
  /// `restarts` counts the times that it has joined afresh.
  [[nodiscard]] ClientStatus status() const;
  [[nodiscard]] ClientStats stats() const;

  /// The room's rates, weapons and scenery, while the state is `playing`. Valid until the next call
  /// that is not const.
  [[nodiscard]] const RoomSpec& room() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace homing
