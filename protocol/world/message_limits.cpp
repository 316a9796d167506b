#include "world/message_limits.hpp"

#include <algorithm>
#include <cmath>

namespace homing {

std::string_view explain(Rejection rejection) {
  switch (rejection) {
    case Rejection::none:
      break;
    case Rejection::bad_label:
      return "a kind or a key must have 1 to 32 bytes, and no control character";
    case Rejection::too_large:
      return "a message may hold at most 4096 bytes, and a property's text 512";
    case Rejection::too_many_messages:
      return "too many messages: a client may have 256 on their way, and rules may send 4096, or "
             "256 KiB, in a tick";
    case Rejection::bad_value:
      return "a property must be true, false, a finite number or text";
    case Rejection::too_many_properties:
      return "too many properties: the room and each ship may have 256, and all together 16384";
    case Rejection::no_ship:
      return "there is no such ship: a spectator or a client that is not in a room has none";
    case Rejection::unsupported:
      return "the server is too old for messages and properties";
  }
  return {};
}

bool is_label(std::string_view text) {
  const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7F; };
  return !text.empty() && text.size() <= kMaxLabelBytes && std::ranges::none_of(text, is_control);
}

Rejection check_message(std::string_view kind, std::string_view data) {
  if (!is_label(kind)) {
    return Rejection::bad_label;
  }
  return data.size() <= kMaxMessageBytes ? Rejection::none : Rejection::too_large;
}

Rejection check_property(std::string_view key, const Value& value) {
  if (!is_label(key)) {
    return Rejection::bad_label;
  }
  if (std::holds_alternative<ValueList>(value) || std::holds_alternative<ValueTable>(value) ||
      !std::isfinite(value.number_or(0))) {
    return Rejection::bad_value;
  }
  return value.text_or({}).size() <= kMaxPropertyTextBytes ? Rejection::none : Rejection::too_large;
}

std::string to_reason(std::string_view text) {
  const auto continues_a_character = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  std::size_t size = std::min(text.size(), kMaxReasonBytes);
  while (size > 0 && size < text.size() && continues_a_character(text[size])) {
    size--;
  }
  return std::string(text.substr(0, size));
}

}  // namespace homing
