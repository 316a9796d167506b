// Lines are appended as text: a JSON tree of 10,000 missiles takes longer to build than a tick.

#include "world/world_json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <type_traits>
#include <utility>

#include "world/value_json.hpp"

namespace homing {
namespace {

constexpr std::size_t kTypicalEntryBytes = 192;

template <typename Number>
void append_number(std::string& line, Number number) {
  std::array<char, 32> digits{};
  line.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

void append_float(std::string& line, float value) {
  if (!std::isfinite(value)) {
    line += "null";
  } else if (value == 0 && std::signbit(value)) {
    line += "-0.0";  // Many parsers read "-0" as an integer, and lose the sign.
  } else {
    append_number(line, value);
  }
}

template <typename Id>
void append_id(std::string& line, std::string_view key, Id id) {
  line += key;
  if (id == Id::none) {
    line += "null";
  } else {
    append_number(line, static_cast<std::underlying_type_t<Id>>(id));
  }
}

template <typename Items, typename Append>
void append_array(std::string& line, std::string_view key, const Items& items, Append append) {
  line += key;
  line += '[';
  for (const auto& item : items) {
    append(line, item);
    line += ',';
  }
  if (line.back() == ',') {
    line.pop_back();
  }
  line += ']';
}

void append_position(std::string& line, glm::vec3 position) {
  append_array(line, R"(,"position":)", std::array{position.x, position.y, position.z},
               append_float);
}

void append_pose(std::string& line, const Pose& pose) {
  const glm::quat& q = pose.rotation;
  append_position(line, pose.position);
  append_array(line, R"(,"rotation":)", std::array{q.x, q.y, q.z, q.w}, append_float);
}

/// JSON has no way to write bytes that are not UTF-8. They are shown as U+FFFD.
void append_text(std::string& line, std::string_view key, const std::string& text) {
  line += key;
  line += to_json_text(text);
}

bool is_utf8(const nlohmann::json& text) {
  using Handler = nlohmann::json::error_handler_t;
  return text.dump(-1, ' ', false, Handler::ignore) == text.dump(-1, ' ', false, Handler::replace);
}

/// Writes "data", and also "hex" if "data" alone would lose some of the bytes.
void append_data(std::string& line, const std::string& data) {
  append_text(line, R"("data":)", data);
  if (!is_utf8(data)) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    line += R"(,"hex":")";
    for (const unsigned char byte : data) {
      line += {kDigits[byte / 16], kDigits[byte % 16]};
    }
    line += '"';
  }
}

void append_value(std::string& line, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value); text != nullptr && !is_utf8(*text)) {
    line += '{';
    append_data(line, *text);
    line += '}';
  } else {
    line += to_json_text(value);
  }
}

void append_properties(std::string& line, std::span<const Property> properties, ShipId ship) {
  line += R"(,"properties":{)";
  std::string_view separator;
  for (const Property& property : std::ranges::equal_range(properties, ship, {}, &Property::ship)) {
    append_text(line, std::exchange(separator, ","), property.key);
    line += ':';
    append_value(line, property.value);
  }
  line += '}';
}

void append_ship(std::string& line, const ShipView& ship, std::span<const RosterEntry> roster,
                 std::span<const Property> properties, std::span<const ShipClass> classes) {
  static const RosterEntry unknown;
  const auto found = std::ranges::lower_bound(roster, ship.id, {}, &RosterEntry::id);
  const RosterEntry& entry = found != roster.end() && found->id == ship.id ? *found : unknown;

  append_id(line, R"({"id":)", ship.id);
  append_text(line, R"(,"name":)", entry.name);
  append_pose(line, ship.pose);
  line += R"(,"team":)";
  append_number(line, entry.team);
  line += R"(,"health":)";
  append_float(line, entry.health);
  line += R"(,"score":)";
  append_number(line, entry.score);
  if (entry.ship_class >= 1 && entry.ship_class <= classes.size()) {
    append_text(line, R"(,"class":)", classes[entry.ship_class - 1].name);
  } else {
    line += R"(,"class":null)";
  }
  if (!entry.traits.kind.empty()) {
    append_text(line, R"(,"kind":)", entry.traits.kind);
  }
  append_properties(line, properties, ship.id);
  line += '}';
}

void append_missile(std::string& line, const MissileView& missile) {
  append_id(line, R"({"id":)", missile.id);
  append_id(line, R"(,"owner":)", missile.owner);
  append_id(line, R"(,"target":)", missile.target);
  append_pose(line, missile.pose);
  line += R"(,"weapon":)";
  append_number(line, missile.weapon);
  line += '}';
}

void append_event(std::string& line, const Event& event) {
  line += R"({"type":")";
  line += name_of(event.type);
  line += R"(","tick":)";
  append_number(line, count(event.tick));
  append_id(line, R"(,"missile":)", event.missile);
  append_id(line, R"(,"ship":)", event.ship);
  append_id(line, R"(,"by":)", event.by);
  append_position(line, event.position);
  line += '}';
}

void append_message(std::string& line, const PrintedMessage& printed) {
  append_text(line, R"({"kind":)", printed.message.kind);
  line += ',';
  append_data(line, printed.message.data);
  if (printed.from) {
    append_id(line, R"(,"from":)", *printed.from);
  }
  if (printed.to) {
    append_id(line, R"(,"to":)", *printed.to);
  }
  line += '}';
}

}  // namespace

std::string to_json_line(const World& world, std::span<const RosterEntry> roster,
                         std::span<const Property> properties,
                         std::span<const PrintedMessage> messages,
                         std::span<const ShipClass> classes) {
  std::string line;
  line.reserve(kTypicalEntryBytes *
               (1 + world.ships.size() + world.missiles.size() + world.events.size()));

  line += R"({"tick":)";
  append_number(line, count(world.tick));
  append_array(line, R"(,"ships":)", world.ships, [&](std::string& text, const ShipView& ship) {
    append_ship(text, ship, roster, properties, classes);
  });
  append_array(line, R"(,"missiles":)", world.missiles, append_missile);
  append_array(line, R"(,"events":)", world.events, append_event);
  append_properties(line, properties, ShipId::none);
  append_array(line, R"(,"messages":)", messages, append_message);
  line += '}';
  return line;
}

}  // namespace homing
