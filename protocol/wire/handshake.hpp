#pragma once

// The messages that open and close a session, as plain values.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "homing/ids.hpp"
#include "homing/specs.hpp"
#include "wire/bytes.hpp"
#include "wire/negotiation.hpp"

namespace homing {

namespace fb {
struct Welcome;
}

/// Random and not 0. It opens every datagram.
enum class SessionId : std::uint32_t { none = 0 };

using Key = std::array<std::uint8_t, 16>;

struct Credentials {
  SessionId session = SessionId::none;
  Key resume_key{};
  Key client_key{};  ///< Seals what the client sends.
  Key server_key{};
};

/// All that a new client needs to take over a session's ship, as after a page's reload.
struct SessionKey {
  SessionId session = SessionId::none;
  Key resume_key{};
};

struct Hello {
  VersionRange versions;  ///< As made here, it asks for plain snapshots.
  std::string name;
  std::string room;  ///< Empty is the token's room, or else "default".
  std::string team;
  std::string token;
  bool spectate = false;
  SessionId resume_session = SessionId::none;
  Key resume_key{};
  std::uint64_t known_room = 0;  ///< The digest of a room that need not be sent again.
  std::string mode;              ///< Empty takes the room as it is.
  std::string ship_class;        ///< Empty is the room's first.
  SessionKey take_over;
};

struct Welcome {
  Credentials credentials;
  ShipId ship = ShipId::none;
  Tick tick{};
  Versions versions;
  std::string room_name;
  RoomSpec room;
  float timeout_seconds = 5;
  float resume_seconds = 30;
  std::uint64_t room_digest = 0;
  bool omits_room = false;  ///< The client has it, so `room` and its name are not sent.
  std::string mode;
  Tick restarted{};  ///< The tick after which the room last restarted.
  float speed = 1;   ///< Of a replay.
};

constexpr float kSlowestReplay = 0.1F;
constexpr float kFastestReplay = 8;

/// Not 0, and the same for rooms that a Welcome describes alike.
std::uint64_t digest_of(const std::string& room_name, const RoomSpec& room);

/// Each gives a frame that starts with its size.
std::vector<std::uint8_t> to_frame(const Hello& hello);
std::vector<std::uint8_t> to_frame(const Welcome& welcome);
std::vector<std::uint8_t> to_frame(const Goodbye& goodbye);

/// Verifies a frame without its size, at any alignment. Empty unless it is a well-formed Hello.
std::optional<Hello> read_hello(Bytes message);

/// Empty if a part is missing, or the room is one that no server would make. The room may be
/// missing only if its digest is `known_room`.
std::optional<Welcome> read_welcome(const fb::Welcome& message, std::uint64_t known_room = 0);

}  // namespace homing
