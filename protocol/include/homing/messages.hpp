#pragma once

// What a game's rules and its clients tell each other. A message is something that happened, such
// as a line of chat. A property is something that is so, such as the time left.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "homing/ids.hpp"
#include "homing/value.hpp"

namespace homing {

/// Of a message's kind, a property's key and an object's kind. None may be empty, or hold a
/// control character.
constexpr std::size_t kMaxLabelBytes = 32;
constexpr std::size_t kMaxMessageBytes = 4096;
constexpr std::size_t kMaxPropertyTextBytes = 512;

/// It arrives once and in order.
struct GameMessage {
  Tick tick{};  ///< In which it left the rules.
  std::string kind;
  std::string data;  ///< Any bytes.

  bool operator==(const GameMessage&) const = default;
};

struct Property {
  ShipId ship = ShipId::none;  ///< none for one of the room's.
  std::string key;
  Value value;  ///< A flag, a finite number or text.

  bool operator==(const Property&) const = default;
};

/// Who is told of a ship's property. Spectators get only those for `all`. A ship without a team
/// is a team of one.
enum class Audience : std::uint8_t { all, team, owner };

/// Why a message was not sent, or a property not set.
enum class Rejection : std::uint8_t {
  none,
  bad_label,
  too_large,
  too_many_messages,
  bad_value,
  too_many_properties,
  no_ship,
  unsupported,
};

/// The enumerator's own spelling, such as "too_large".
std::string_view name_of(Rejection rejection);

/// A sentence that states the limit, for a person to read.
std::string_view explain(Rejection rejection);

}  // namespace homing
