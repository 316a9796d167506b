#include "client/c-api/c_structs.hpp"

#include <cstring>
#include <type_traits>

namespace homing {
namespace {

template <typename Enum>
constexpr auto raw(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

homing_vec3 to_c(glm::vec3 vector) {
  return {vector.x, vector.y, vector.z};
}

homing_quat to_c(glm::quat rotation) {
  return {rotation.x, rotation.y, rotation.z, rotation.w};
}

const homing_vec3* as_c_array(const std::vector<glm::vec3>& points) {
  static_assert(sizeof(glm::vec3) == sizeof(homing_vec3));
  return reinterpret_cast<const homing_vec3*>(points.data());
}

template <typename Field>
auto field_to_c(const Field& field) {
  if constexpr (std::is_same_v<Field, std::string>) {
    return field.c_str();
  } else if constexpr (std::is_same_v<Field, glm::vec3>) {
    return to_c(field);
  } else if constexpr (std::is_same_v<Field, std::vector<glm::vec3>>) {
    return homing_points{as_c_array(field), field.size()};
  } else if constexpr (std::is_same_v<Field, NextStage>) {
    return homing_next_stage{field.weapon.c_str(), field.count, field.spread, field.after_seconds,
                             field.within};
  } else if constexpr (std::is_enum_v<Field>) {
    return raw(field);
  } else {
    return field;
  }
}

void set_if_given(std::string& setting, const char* text) {
  if (text != nullptr && *text != '\0') {
    setting = text;
  }
}

}  // namespace

ClientOptions from_c(const homing_options& options) {
  ClientOptions result{.spectate = options.spectate != 0,
                       .transport = static_cast<Transport>(options.transport),
                       .encoding = static_cast<Encoding>(options.encoding),
                       .insecure = options.insecure != 0,
                       .predict = options.no_prediction == 0,
                       .net = {options.latency_ms, options.jitter_ms, options.loss_percent}};
  set_if_given(result.server, options.server);
  set_if_given(result.name, options.name);
  set_if_given(result.room, options.room);
  set_if_given(result.team, options.team);
  set_if_given(result.token, options.token);
  set_if_given(result.ca_file, options.ca_file);
  set_if_given(result.fingerprint, options.fingerprint);
  set_if_given(result.mode, options.mode);
  set_if_given(result.ship_class, options.ship_class);
  set_if_given(result.level_cache, options.level_cache);
  return result;
}

Controls from_c(const homing_controls& controls) {
  return {.pitch = controls.pitch,
          .yaw = controls.yaw,
          .roll = controls.roll,
          .throttle = controls.throttle,
          .strafe_right = controls.strafe_right,
          .strafe_up = controls.strafe_up,
          .buttons = static_cast<std::uint16_t>(controls.buttons)};
}

homing_status to_c(const ClientStatus& status, const ClientStats& stats, const World& frame) {
  return {.message = status.message.c_str(),
          .close_reason = status.close_reason.c_str(),
          .bytes_received = stats.bytes_received,
          .bytes_sent = stats.bytes_sent,
          .state = raw(status.state),
          .ship = raw(status.ship),
          .transport = raw(status.transport),
          .encoding = raw(status.encoding),
          .round_trip_ms = stats.round_trip_ms,
          .jitter_ms = stats.jitter_ms,
          .loss_percent = stats.loss_percent,
          .delay_ms = stats.delay_ms,
          .mode = status.mode.c_str(),
          .restarts = status.restarts,
          .tick = raw(frame.tick),
          .tick_fraction = frame.fraction,
          .level_progress = status.level_progress};
}

homing_stats to_c(const ClientStats& stats) {
  return {.round_trips = stats.round_trips,
          .snapshots = stats.snapshots,
          .frames = stats.frames,
          .starved_frames = stats.starved_frames,
          .clock_resyncs = stats.clock_resyncs,
          .checksum_failures = stats.checksum_failures,
          .resumes = stats.resumes,
          .dropped_messages = stats.dropped_messages,
          .last_round_trip_ms = stats.last_round_trip_ms,
          .correction_metres = stats.correction_metres,
          .checksums = stats.checksums};
}

homing_room to_c(const RoomSpec& room, const std::string& name) {
  return {.name = name.c_str(),
          .tick_rate = room.tick_rate,
          .snapshot_rate = room.snapshot_rate,
          .size = room.level.size,
          .score_limit = room.score_limit};
}

homing_roster_entry to_c(const RosterEntry& entry, const RoomSpec& room) {
  const bool has_team = entry.team != 0 && entry.team <= room.teams.size();
  return {.name = entry.name.c_str(),
          .team_name = has_team ? room.teams[entry.team - 1].c_str() : "",
          .id = raw(entry.id),
          .team = entry.team,
          .is_player = entry.is_player,
          .alive = entry.alive,
          .radius = entry.radius,
          .health = entry.health,
          .full_health = entry.full_health,
          .score = entry.score,
          .kind = entry.traits.kind.c_str(),
          .lockable = entry.traits.lockable,
          .solid = entry.traits.solid,
          .listed = entry.traits.listed,
          .ship_class = entry.ship_class};
}

homing_weapon to_c(const WeaponSpec& weapon) {
  homing_weapon result;
  std::memset(&result, 0, sizeof result);  // A newer caller may read the padding as a field.
#define HOMING_WEAPON_FIELD(type, member, ...) result.member = field_to_c(weapon.member);
#include "homing/weapon_fields.def"
#undef HOMING_WEAPON_FIELD
  return result;
}

homing_ship_spec to_c(const ShipSpec& ship) {
  return {
#define HOMING_SHIP_FIELD(member, ...) .member = ship.member,
#include "homing/ship_fields.def"
#undef HOMING_SHIP_FIELD
  };
}

homing_class to_c(const ShipClass& ship_class) {
  return {.name = ship_class.name.c_str(),
          .weapons = ship_class.weapons.data(),
          .weapon_count = ship_class.weapons.size()};
}

homing_team to_c(const std::string& team) {
  return {.name = team.c_str()};
}

homing_mesh to_c(const LevelMesh* mesh) {
  if (mesh == nullptr) {
    return {};
  }
  static_assert(sizeof mesh->triangles[0] == 3 * sizeof(std::uint32_t));
  return {.hash = mesh->hash,
          .vertices = as_c_array(mesh->vertices),
          .indices = reinterpret_cast<const std::uint32_t*>(mesh->triangles.data()),
          .vertex_count = static_cast<std::uint32_t>(mesh->vertices.size()),
          .triangle_count = static_cast<std::uint32_t>(mesh->triangles.size())};
}

homing_cockpit to_c(const Cockpit& cockpit) {
  return {.boost_seconds = cockpit.boost_seconds, .boost_cooldown = cockpit.boost_cooldown};
}

homing_magazine to_c(const Ammunition& ammunition) {
  return {.shots = ammunition.shots, .reload_seconds = ammunition.reload_seconds};
}

homing_lock_progress to_c(const LockProgress& lock) {
  return {.ship = raw(lock.ship), .weapon = lock.weapon, .progress = lock.progress};
}

homing_sphere to_c(const Sphere& sphere) {
  return {.centre = to_c(sphere.centre), .radius = sphere.radius};
}

homing_box to_c(const Box& box) {
  return {.centre = to_c(box.centre), .size = to_c(box.size), .rotation = to_c(box.rotation)};
}

homing_ship to_c(const ShipView& ship) {
  return {.id = raw(ship.id),
          .life = ship.life,
          .position = to_c(ship.pose.position),
          .rotation = to_c(ship.pose.rotation),
          .velocity = to_c(ship.velocity)};
}

homing_missile to_c(const MissileView& missile) {
  return {.id = raw(missile.id),
          .shot = raw(missile.shot),
          .owner = raw(missile.owner),
          .target = raw(missile.target),
          .position = to_c(missile.pose.position),
          .rotation = to_c(missile.pose.rotation),
          .speed = missile.speed,
          .opacity = missile.opacity,
          .weapon = missile.weapon,
          .launched = raw(missile.launched),
          .target_missile = raw(missile.target_missile),
          .ancestor = raw(missile.ancestor)};
}

homing_event to_c(const Event& event) {
  return {.tick = raw(event.tick),
          .missile = raw(event.missile),
          .type = raw(event.type),
          .weapon = event.weapon,
          .ship = raw(event.ship),
          .by = raw(event.by),
          .position = to_c(event.position),
          .offset = to_c(event.offset)};
}

homing_shot_news to_c(const ShotNews& news) {
  return {.shot = raw(news.shot),
          .first_missile = raw(news.first_missile),
          .kind = raw(news.kind),
          .refusal = raw(news.refusal),
          .missiles = news.missiles,
          .hits = news.hits,
          .reason = news.reason.c_str()};
}

homing_message to_c(const GameMessage& message) {
  return {.tick = raw(message.tick),
          .kind = message.kind.c_str(),
          .data = message.data.c_str(),
          .data_size = message.data.size()};
}

homing_property to_c(const Property& property) {
  homing_property result{.key = property.key.c_str(),
                         .text = "",
                         .number = property.value.number_or(0),
                         .ship = raw(property.ship)};
  if (const auto* flag = std::get_if<bool>(&property.value)) {
    result.type = HOMING_VALUE_FLAG;
    result.whole = *flag ? 1 : 0;
  } else if (const auto* whole = std::get_if<std::int64_t>(&property.value)) {
    result.type = HOMING_VALUE_WHOLE;
    result.whole = *whole;
  } else if (std::holds_alternative<double>(property.value)) {
    result.type = HOMING_VALUE_NUMBER;
  } else if (const auto* text = std::get_if<std::string>(&property.value)) {
    result.type = HOMING_VALUE_TEXT;
    result.text = text->c_str();
    result.text_size = text->size();
  }
  return result;
}

}  // namespace homing
