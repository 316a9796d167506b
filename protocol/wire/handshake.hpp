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

namespace homing {

namespace fb {
struct Welcome;
}

constexpr std::uint32_t kProtocolVersion = 1;

/// Random and not 0. It opens every datagram.
enum class SessionId : std::uint32_t { none = 0 };

using Key = std::array<std::uint8_t, 16>;

struct Credentials {
  SessionId session = SessionId::none;
  Key resume_key{};
  Key client_key{};  ///< Seals what the client sends.
  Key server_key{};
};

/// From the system's secure generator.
Credentials random_credentials();

/// The session that a datagram claims to belong to, or none if it is too short to say.
SessionId session_of(Bytes datagram);

struct Hello {
  std::uint32_t version = kProtocolVersion;
  std::uint32_t motion_version = 0;  ///< 0 asks for plain snapshots.
  std::string name;
  std::string room;  ///< Empty is the token's room, or else "default".
  std::string team;
  std::string token;
  bool spectate = false;
  SessionId resume_session = SessionId::none;
  Key resume_key{};
};

struct Welcome {
  Credentials credentials;
  ShipId ship = ShipId::none;
  Tick tick{};
  bool compact = false;
  std::string room_name;
  RoomSpec room;
  float timeout_seconds = 5;
  float resume_seconds = 30;
};

enum class CloseReason : std::uint8_t {
  left,
  timed_out,
  replaced,
  shutting_down,
  bad_version,
  bad_message,
  bad_name,
  bad_token,
  server_full,
  room_full,
  too_many_rooms,
  too_many_connections,
  message_too_large,
  message_rate,
  too_slow,
  cannot_resume,
};

constexpr std::size_t kCloseReasons = static_cast<std::size_t>(CloseReason::cannot_resume) + 1;

std::string_view name_of(CloseReason reason);

struct Goodbye {
  CloseReason reason = CloseReason::left;
  std::string text;  ///< For a person to read.
};

/// Each gives a frame that starts with its size.
std::vector<std::uint8_t> to_frame(const Hello& hello);
std::vector<std::uint8_t> to_frame(const Welcome& welcome);
std::vector<std::uint8_t> to_frame(const Goodbye& goodbye);

/// Verifies a frame without its size, at any alignment. Empty unless it is a well-formed Hello.
std::optional<Hello> read_hello(Bytes message);

/// Empty if a part is missing, or the room is one that no server would make.
std::optional<Welcome> read_welcome(const fb::Welcome& message);

}  // namespace homing
