// Lines are appended as text: a JSON tree of 10,000 missiles takes longer to build than a tick.

#include "world/world_json.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <type_traits>

namespace homing {
namespace {

constexpr std::size_t kTypicalEntryBytes = 176;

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

void append_ship(std::string& line, const ShipView& ship, std::span<const RosterEntry> roster) {
  const auto entry = std::ranges::lower_bound(roster, ship.id, {}, &RosterEntry::id);
  const nlohmann::json name = entry != roster.end() && entry->id == ship.id ? entry->name : "";

  append_id(line, R"({"id":)", ship.id);
  line += R"(,"name":)";
  line += name.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  append_pose(line, ship.pose);
  line += '}';
}

void append_missile(std::string& line, const MissileView& missile) {
  append_id(line, R"({"id":)", missile.id);
  append_id(line, R"(,"owner":)", missile.owner);
  append_id(line, R"(,"target":)", missile.target);
  append_pose(line, missile.pose);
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

}  // namespace

std::string to_json_line(const World& world, std::span<const RosterEntry> roster) {
  std::string line;
  line.reserve(kTypicalEntryBytes *
               (1 + world.ships.size() + world.missiles.size() + world.events.size()));

  line += R"({"tick":)";
  append_number(line, count(world.tick));
  append_array(line, R"(,"ships":)", world.ships,
               [&](std::string& text, const ShipView& ship) { append_ship(text, ship, roster); });
  append_array(line, R"(,"missiles":)", world.missiles, append_missile);
  append_array(line, R"(,"events":)", world.events, append_event);
  line += '}';
  return line;
}

}  // namespace homing
