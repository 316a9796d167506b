#pragma once

// The limits on messages and properties that homing/messages.hpp does not state, and the checks
// that both ends make.

#include "homing/messages.hpp"

namespace homing {

/// That a client has sent and the server has yet to take.
constexpr std::size_t kMaxUnreceivedMessages = 256;

/// What the rules may send in one tick.
constexpr std::size_t kMaxMessagesPerTick = 4096;
constexpr std::size_t kMaxMessageBytesPerTick = 256 << 10;

constexpr std::size_t kMaxPropertiesPerOwner = 256;  ///< A ship, or the room itself.
constexpr std::size_t kMaxPropertiesPerRoom = 16384;

/// Of the reason for a forbidden shot, a kick or a closed room. A longer one is cut short.
constexpr std::size_t kMaxReasonBytes = 256;

bool is_label(std::string_view text);
Rejection check_message(std::string_view kind, std::string_view data);

/// A value of nothing passes: it removes the property.
Rejection check_property(std::string_view key, const Value& value);

/// At most kMaxReasonBytes of `text`, cut between characters.
std::string to_reason(std::string_view text);

}  // namespace homing
