#pragma once

#include <cstdint>
#include <string>

#include "world/enums.hpp"

namespace homing {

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
  idle,
  kicked,
  finished,
  room_closed,
};

constexpr std::string_view spelling(CloseReason reason) {
  switch (reason) {
    case CloseReason::left:
      return "left";
    case CloseReason::timed_out:
      return "timed_out";
    case CloseReason::replaced:
      return "replaced";
    case CloseReason::shutting_down:
      return "shutting_down";
    case CloseReason::bad_version:
      return "bad_version";
    case CloseReason::bad_message:
      return "bad_message";
    case CloseReason::bad_name:
      return "bad_name";
    case CloseReason::bad_token:
      return "bad_token";
    case CloseReason::server_full:
      return "server_full";
    case CloseReason::room_full:
      return "room_full";
    case CloseReason::too_many_rooms:
      return "too_many_rooms";
    case CloseReason::too_many_connections:
      return "too_many_connections";
    case CloseReason::message_too_large:
      return "message_too_large";
    case CloseReason::message_rate:
      return "message_rate";
    case CloseReason::too_slow:
      return "too_slow";
    case CloseReason::cannot_resume:
      return "cannot_resume";
    case CloseReason::idle:
      return "idle";
    case CloseReason::kicked:
      return "kicked";
    case CloseReason::finished:
      return "finished";
    case CloseReason::room_closed:
      return "room_closed";
  }
  return {};
}

constexpr std::size_t kCloseReasons = kEnumCount<CloseReason>;

constexpr std::string_view name_of(CloseReason reason) {
  return spelling(reason).empty() ? "unknown" : spelling(reason);
}

struct Goodbye {
  CloseReason reason = CloseReason::left;
  std::string text;  ///< For a person to read.
};

}  // namespace homing
