#include "web/wasm/values.hpp"

#include <limits>

#include "world/ship_fields.hpp"
#include "world/weapon_fields.hpp"

namespace homing::js {
namespace {

Word word_for(ClientState state) {
  switch (state) {
    case ClientState::connecting:
      return {"connecting"};
    case ClientState::playing:
      return {"playing"};
    case ClientState::resuming:
      return {"resuming"};
    case ClientState::closed:
      break;
  }
  return {"closed"};
}

}  // namespace

void push(Word word) {
  push_word(word.text.data(), word.text.size());
}

void push(const std::string& text) {
  push_text(text.data(), text.size());
}

void push(glm::vec3 point) {
  point = mirrored(point);
  push_object();
  field("x", point.x);
  field("y", point.y);
  field("z", point.z);
}

void push(glm::quat rotation) {
  rotation = mirrored(rotation);
  push_object();
  field("x", rotation.x);
  field("y", rotation.y);
  field("z", rotation.z);
  field("w", rotation.w);
}

void push(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    push(*flag);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    push(*text);
  } else {
    push(value.number_or(0));
  }
}

void push(const NextStage& next) {
  push_object();
  field("weapon", next.weapon);
  field("count", next.count);
  field("spread", next.spread);
  field("after_seconds", next.after_seconds);
  field("within", next.within);
}

void push(const WeaponSpec& weapon) {
  push_object();
  for_each_weapon_field(
      [&](const WeaponField& row, auto member) { field(row.name, weapon.*member); });
}

void push(const ShipSpec& ship) {
  push_object();
  for (const ShipField& row : kShipFields) {
    field(row.name, ship.*row.member);
  }
}

void push(const ShipClass& ship_class) {
  push_object();
  field("name", ship_class.name);
  field("ship", ship_class.ship);
  field("weapons", ship_class.weapons);
}

void push(const Sphere& sphere) {
  push_object();
  field("centre", sphere.centre);
  field("radius", sphere.radius);
}

void push(const Box& box) {
  push_object();
  field("centre", box.centre);
  field("size", mirrored(box.size));  // Lengths have no hand, so this undoes the mirroring.
  field("rotation", box.rotation);
}

void push(const LevelMesh& mesh) {
  std::vector<float> positions;
  for (const glm::vec3& vertex : mesh.vertices) {
    positions.insert(positions.end(), {mirrored(vertex).x, vertex.y, vertex.z});
  }
  std::vector<std::uint32_t> indices;
  for (const auto& triangle : mesh.triangles) {
    // Mirroring turns a triangle inside out, unless its order is reversed too.
    indices.insert(indices.end(), triangle.rbegin(), triangle.rend());
  }
  push_object();
  push_array(positions.data(), positions.size(), nullptr);
  name("positions");
  push_array(indices.data(), indices.size(), nullptr);
  name("indices");
}

void push(const Level& level) {
  push_object();
  field("size", level.size);
  field("spheres", level.spheres);
  field("boxes", level.boxes);
  if (level.mesh) {
    field("mesh", *level.mesh);
  }
}

void push(const RoomSpec& room, const ClientStatus& status) {
  push_object();
  field("name", status.room);
  field("mode", status.mode);
  field("tick_rate", room.tick_rate);
  field("snapshot_rate", room.snapshot_rate);
  field("score_limit", room.score_limit);
  field("level", room.level);
  field("ship", room.ship);
  field("classes", room.classes);
  field("weapons", room.weapons);
  field("teams", room.teams);
}

void push(const RosterEntry& entry, const RoomSpec& room) {
  const bool has_team = entry.team >= 1 && entry.team <= room.teams.size();
  const ShipClass* ship_class = class_of(room, entry.ship_class);
  push_object();
  field("id", entry.id);
  field("name", entry.name);
  field("team", has_team ? room.teams[entry.team - 1] : std::string());
  field("ship_class", ship_class != nullptr ? ship_class->name : std::string());
  field("is_player", entry.is_player);
  field("alive", entry.alive);
  field("radius", entry.radius);
  field("health", entry.health);
  field("full_health", entry.full_health);
  field("score", entry.score);
  field("kind", entry.traits.kind);
  field("lockable", entry.traits.lockable);
  field("solid", entry.traits.solid);
  field("listed", entry.traits.listed);
}

void push(const Event& event) {
  push_object();
  field("type", event.type);
  field("tick", event.tick);
  field("weapon", event.weapon);
  field("missile", number_of(event.missile));
  field("ship", event.ship);
  field("by", event.by);
  field("position", event.position);
}

void push(const ShotNews& news) {
  push_object();
  field("shot", news.shot);
  switch (news.kind) {
    case ShotNews::Kind::accepted:
      field("kind", Word{"accepted"});
      field("first_missile", news.first_missile);
      field("missiles", news.missiles);
      break;
    case ShotNews::Kind::refused:
      field("kind", Word{"refused"});
      field("refusal", Word{name_of(news.refusal)});
      field("reason", news.reason);
      break;
    case ShotNews::Kind::ended:
      field("kind", Word{"ended"});
      field("hits", news.hits);
      break;
  }
}

void push(const GameMessage& message) {
  push_object();
  field("tick", message.tick);
  field("kind", message.kind);
  field("text", message.data);
  push_array(reinterpret_cast<const std::uint8_t*>(message.data.data()), message.data.size(),
             nullptr);
  name("data");
}

void push(const Property& property) {
  push_object();
  field("ship", property.ship);
  field("key", property.key);
  field("value", property.value);
}

void push(const Ammunition& ammunition) {
  push_object();
  field("shots", ammunition.shots < 0 ? std::numeric_limits<double>::infinity() : ammunition.shots);
  field("reload_seconds", ammunition.reload_seconds);
}

void push(const LockProgress& lock) {
  push_object();
  field("ship", lock.ship);
  field("weapon", lock.weapon);
  field("progress", lock.progress);
}

void push(const Cockpit& cockpit) {
  push_object();
  field("ship", cockpit.ship);
  field("ammunition", cockpit.ammunition);
  field("locks", cockpit.locks);
  field("warnings", cockpit.warnings);
  field("boost_seconds", cockpit.boost_seconds);
  field("boost_cooldown", cockpit.boost_cooldown);
}

void push(const ClientStatus& status) {
  push_object();
  field("state", word_for(status.state));
  field("message", status.message);
  field("close_reason", status.close_reason);
  field("encoding", Word{status.encoding == Encoding::compact ? "compact" : "plain"});
  field("level_progress", status.level_progress);
}

void push(const ClientStats& stats) {
  push_object();
  field("round_trip_ms", stats.round_trip_ms);
  field("jitter_ms", stats.jitter_ms);
  field("delay_ms", stats.delay_ms);
  field("correction_metres", stats.correction_metres);
  field("bytes_received", stats.bytes_received);
  field("bytes_sent", stats.bytes_sent);
  field("snapshots", stats.snapshots);
  field("frames", stats.frames);
  field("starved_frames", stats.starved_frames);
  field("checksums", stats.checksums);
  field("checksum_failures", stats.checksum_failures);
  field("resumes", stats.resumes);
}

}  // namespace homing::js
