#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "homing/messages.hpp"
#include "homing/world.hpp"

namespace homing {

/// `automatic` prefers UDP and falls back to TCP. `udp` never plays over TCP, which it still uses
/// to join.
enum class Transport : std::uint8_t { automatic, udp, tcp };

enum class Encoding : std::uint8_t { compact, plain };

/// A bad network to simulate, in each direction.
struct NetConditions {
  float latency_ms = 0;
  float jitter_ms = 0;  ///< Each delay differs from the latency by up to this, either way.
  float loss_percent = 0;
  float duplicate_percent = 0;
  std::uint64_t seed = 1;
};

struct ClientOptions {
  std::string server = "127.0.0.1:7777";
  std::string name = "pilot";
  std::string room;  ///< Empty is the token's room, or else "default".
  std::string team;  ///< Empty leaves the choice to the server.
  std::string token;
  bool spectate = false;
  Transport transport = Transport::automatic;
  Encoding encoding = Encoding::compact;

  /// How to trust the server. With none of these a loopback server is trusted, and any other is
  /// checked against the system's certificate authorities.
  std::string ca_file;
  std::string fingerprint;
  bool insecure = false;

  /// Whether sample() shows the local ship and its missiles ahead of the server.
  bool predict = true;

  NetConditions net;

  /// The mode to open the room in, if this client is its first. Empty takes the room as it is.
  std::string mode{};

  std::string ship_class{};  ///< Empty is the room's first.

  /// A folder to keep levels' meshes in, so that each is downloaded once. Empty keeps none.
  std::string level_cache{};
};

enum class ClientState : std::uint8_t { connecting, playing, resuming, closed };

struct ClientStatus {
  ClientState state = ClientState::connecting;
  ShipId ship = ShipId::none;  ///< none for a spectator.
  std::string room;
  Transport transport = Transport::tcp;   ///< The one in use: never `automatic`.
  Encoding encoding = Encoding::compact;  ///< The one that the server chose.

  /// Why the client is resuming or closed, or what the server announced, for a person to read.
  std::string message;

  /// Once closed: a stable word such as "left", "unreachable", "bad_token" or "shutting_down".
  std::string close_reason;

  std::string mode{};

  /// Rises when the room restarts in place. All that was read of the room, its roster and its
  /// world is then out of date, and the level may be another.
  std::uint32_t restarts = 0;

  float level_progress = 1;  ///< From 0 up to 1 while the level's mesh is downloading.
};

struct ClientStats {
  float round_trip_ms = 0;  ///< Smoothed.
  float jitter_ms = 0;
  float loss_percent = 0;            ///< Of the server's datagrams, lately.
  float delay_ms = 0;                ///< How far the render clock is behind the arriving snapshots.
  std::uint64_t bytes_received = 0;  ///< UDP payload and TLS plaintext.
  std::uint64_t bytes_sent = 0;
  std::uint64_t round_trips = 0;  ///< Measurements so far; the newest is `last_round_trip_ms`.
  float last_round_trip_ms = 0;
  std::uint64_t snapshots = 0;       ///< Snapshot ticks heard of, after the first.
  std::uint64_t frames = 0;          ///< Calls of sample().
  std::uint64_t starved_frames = 0;  ///< Those that had to extrapolate.
  std::uint64_t clock_resyncs = 0;
  std::uint64_t checksum_failures = 0;
  std::uint64_t resumes = 0;
  std::uint64_t dropped_messages = 0;  ///< Forged, replayed, malformed or unknown.
  float correction_metres = 0;  ///< How far the server's newest word moved the predicted ship.
  std::uint64_t checksums = 0;  ///< Those compared, including `checksum_failures`.
};

struct Ammunition {
  int shots = -1;            ///< Left in the magazine. -1 for a weapon without one.
  float reload_seconds = 0;  ///< Until an empty one is full again. 0 if it is not reloading.
};

struct LockProgress {
  ShipId ship = ShipId::none;
  WeaponIndex weapon = 0;
  float progress = 0;  ///< 0 while the target is out of the weapon's sight, and 1 once locked.
};

/// What a pilot's instruments show. Like the ship, it is predicted.
struct Cockpit {
  ShipSpec ship;                       ///< Its class's, or as the rules have tuned it.
  std::vector<Ammunition> ammunition;  ///< By weapon.
  std::vector<LockProgress> locks;     ///< One for each target given to Client::lock.
  std::vector<LockProgress> warnings;  ///< Ships that are locking this one: the 8 furthest along.
  float boost_seconds = 0;             ///< Left of a boost that is burning.
  float boost_cooldown = 0;            ///< Until the next can start.
};

constexpr MissileId kFirstPredictedMissile{std::uint64_t{1} << 62U};

struct ShotNews {
  enum class Kind : std::uint8_t { accepted, refused, ended };

  ShotId shot = ShotId::none;
  Kind kind = Kind::accepted;
  Refusal refusal = Refusal::none;
  MissileId first_missile = MissileId::none;  ///< Accepted: a salvo's ids are consecutive.
  int missiles = 0;                           ///< Accepted: how many were launched.
  int hits = 0;          ///< Ended: those, or their children, that struck ships.
  std::string reason{};  ///< Forbidden: the rules' words, if they gave any.
};

}  // namespace homing
