#include "records.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace homing::godot {
namespace {

/// The same as HOMING_LAYOUT_GODOT. Two mirrors make a rotation again.
Transform3D to_transform(const homing_vec3& position, const homing_quat& rotation) {
  const glm::mat3 axes = glm::mat3_cast(glm::quat(rotation.w, rotation.x, rotation.y, rotation.z));
  const auto row = [&](int index, float sign) {
    return Vector3{sign * axes[0][index], sign * axes[1][index], -sign * axes[2][index]};
  };
  return {{row(0, -1), row(1, 1), row(2, 1)}, to_godot(position)};
}

// A weapon's fields, by their types in the C API.

Variant setting(const auto& plain) {
  return plain;
}

Variant setting(const homing_vec3& in_world) {
  return to_godot(in_world);
}

Variant setting(const homing_points& on_ship) {
  Variant points = Variant::empty(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY);
  for (const homing_vec3& point : std::span(on_ship.items, on_ship.count)) {
    points.call("append", Vector3{point.x, point.y, -point.z});
  }
  return points;
}

Variant setting(const homing_next_stage& next) {
  Variant record = Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  record.set("weapon", next.weapon);
  record.set("count", next.count);
  record.set("spread", next.spread);
  record.set("after_seconds", next.after_seconds);
  record.set("within", next.within);
  return record;
}

/// C has no bool, so the table's own type says which numbers are flags.
Variant setting(std::string_view declared, const auto& value) {
  return declared == "bool" ? Variant(setting(value).whole() != 0) : setting(value);
}

}  // namespace

Vector3 to_godot(const homing_vec3& in_world) {
  return {-in_world.x, in_world.y, in_world.z};
}

homing_vec3 to_world(const Vector3& in_godot) {
  return {-in_godot.x, in_godot.y, in_godot.z};
}

Variant value_of(const homing_property& property) {
  switch (property.type) {
    case HOMING_VALUE_FLAG:
      return property.whole != 0;
    case HOMING_VALUE_WHOLE:
      return property.whole;
    case HOMING_VALUE_NUMBER:
      return property.number;
    case HOMING_VALUE_TEXT:
      return property.text;
    default:
      return {};
  }
}

void fill(const Variant& record, const homing_weapon& weapon) {
#define HOMING_WEAPON_FIELD(type, member, ...) record.set(#member, setting(#type, weapon.member));
#include "homing/weapon_fields.def"
#undef HOMING_WEAPON_FIELD
}

void fill(const Variant& record, const homing_ship_spec& spec) {
#define HOMING_SHIP_FIELD(member, ...) record.set(#member, spec.member);
#include "homing/ship_fields.def"
#undef HOMING_SHIP_FIELD
}

void fill(const Variant& record, const homing_class& ship_class) {
  record.set("name", ship_class.name);
  for (const std::uint8_t weapon : std::span(ship_class.weapons, ship_class.weapon_count)) {
    record.get("weapons").call("append", weapon);
  }
}

// Mirroring turns the winding clockwise, which is the front to Godot.
void fill(const Variant& record, const homing_mesh& mesh) {
  Variant vertices = Variant::empty(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY);
  std::ranges::transform(std::span(mesh.vertices, mesh.vertex_count),
                         vertices.resize<Vector3>(mesh.vertex_count).begin(),
                         [](const homing_vec3& vertex) { return to_godot(vertex); });
  Variant indices = Variant::empty(GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY);
  const std::span given(mesh.indices, std::size_t{3} * mesh.triangle_count);
  std::ranges::copy(given, indices.resize<std::uint32_t>(given.size()).begin());
  record.set("mesh_hash", mesh.hash);
  record.set("vertices", vertices);
  record.set("indices", indices);
}

void fill(const Variant& record, const homing_status& status) {
  record.set("state", status.state);
  record.set("ship", status.ship);
  record.set("message", status.message);
  record.set("close_reason", status.close_reason);
  record.set("mode", status.mode);
  record.set("restarts", status.restarts);
  record.set("level_progress", status.level_progress);
  record.set("tick", status.tick);
  record.set("tick_fraction", status.tick_fraction);
  record.set("transport", status.transport);
  record.set("encoding", status.encoding);
  record.set("round_trip_ms", status.round_trip_ms);
  record.set("jitter_ms", status.jitter_ms);
  record.set("loss_percent", status.loss_percent);
  record.set("delay_ms", status.delay_ms);
  record.set("bytes_received", status.bytes_received);
  record.set("bytes_sent", status.bytes_sent);
}

void fill(const Variant& record, const homing_stats& stats) {
  record.set("round_trips", stats.round_trips);
  record.set("last_round_trip_ms", stats.last_round_trip_ms);
  record.set("snapshots", stats.snapshots);
  record.set("frames", stats.frames);
  record.set("starved_frames", stats.starved_frames);
  record.set("clock_resyncs", stats.clock_resyncs);
  record.set("checksums", stats.checksums);
  record.set("checksum_failures", stats.checksum_failures);
  record.set("resumes", stats.resumes);
  record.set("dropped_messages", stats.dropped_messages);
  record.set("correction_metres", stats.correction_metres);
}

void fill(const Variant& record, const homing_room& room) {
  record.set("name", room.name);
  record.set("tick_rate", room.tick_rate);
  record.set("snapshot_rate", room.snapshot_rate);
  record.set("size", room.size);
  record.set("score_limit", room.score_limit);
}

void fill(const Variant& record, const homing_sphere& sphere) {
  record.set("centre", to_godot(sphere.centre));
  record.set("radius", sphere.radius);
}

void fill(const Variant& record, const homing_box& box) {
  record.set("transform", to_transform(box.centre, box.rotation));
  record.set("size", Vector3{box.size.x, box.size.y, box.size.z});
}

void fill(const Variant& record, const homing_roster_entry& entry) {
  record.set("id", entry.id);
  record.set("name", entry.name);
  record.set("team", entry.team);
  record.set("team_name", entry.team_name);
  record.set("ship_class", entry.ship_class);
  record.set("kind", entry.kind);
  record.set("radius", entry.radius);
  record.set("health", entry.health);
  record.set("full_health", entry.full_health);
  record.set("score", entry.score);
  record.set("is_player", entry.is_player != 0);
  record.set("alive", entry.alive != 0);
  record.set("lockable", entry.lockable != 0);
  record.set("solid", entry.solid != 0);
  record.set("listed", entry.listed != 0);
}

void fill(const Variant& record, const homing_ship& ship) {
  record.set("id", ship.id);
  record.set("life", ship.life);
  record.set("transform", to_transform(ship.position, ship.rotation));
  record.set("velocity", to_godot(ship.velocity));
}

void fill(const Variant& record, const homing_missile& missile) {
  record.set("id", missile.id);
  record.set("shot", missile.shot);
  record.set("weapon", missile.weapon);
  record.set("owner", missile.owner);
  record.set("target", missile.target);
  record.set("target_missile", missile.target_missile);
  record.set("ancestor", missile.ancestor);
  record.set("launched", missile.launched);
  record.set("transform", to_transform(missile.position, missile.rotation));
  record.set("speed", missile.speed);
  record.set("opacity", missile.opacity);
}

void fill(const Variant& record, const homing_cockpit& cockpit) {
  record.set("boost_seconds", cockpit.boost_seconds);
  record.set("boost_cooldown", cockpit.boost_cooldown);
}

void fill(const Variant& record, const homing_magazine& magazine) {
  record.set("shots", magazine.shots);
  record.set("reload_seconds", magazine.reload_seconds);
}

void fill(const Variant& record, const homing_lock_progress& lock) {
  record.set("ship", lock.ship);
  record.set("weapon", lock.weapon);
  record.set("progress", lock.progress);
}

void fill(const Variant& record, const homing_event& event) {
  record.set("type", event.type);
  record.set("tick", event.tick);
  record.set("missile", event.missile);
  record.set("weapon", event.weapon);
  record.set("ship", event.ship);
  record.set("by", event.by);
  record.set("position", to_godot(event.position));
  record.set("offset", to_godot(event.offset));
}

void fill(const Variant& record, const homing_shot_news& news) {
  record.set("shot", news.shot);
  record.set("kind", news.kind);
  record.set("refusal", homing_refusal_name(news.refusal));
  record.set("reason", news.reason);
  record.set("first_missile", news.first_missile);
  record.set("missiles", news.missiles);
  record.set("hits", news.hits);
}

void fill(const Variant& record, const homing_message& message) {
  record.set("tick", message.tick);
  record.set("kind", message.kind);
  record.set("data", Variant::from_bytes({message.data, message.data_size}));
}

}  // namespace homing::godot
