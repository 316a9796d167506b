#include "client/c-api/c_structs.hpp"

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
  return result;
}

homing_status to_c(const ClientStatus& status, const ClientStats& stats) {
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
          .restarts = status.restarts};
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
          .listed = entry.traits.listed};
}

homing_weapon to_c(const WeaponSpec& weapon) {
  return {.name = weapon.name.c_str(),
          .speed = weapon.speed,
          .damage = weapon.damage,
          .cooldown = weapon.cooldown,
          .lock_range = weapon.lock_range,
          .lock_angle = weapon.lock_angle,
          .blast_radius = weapon.blast_radius,
          .salvo = weapon.salvo,
          .lifetime = weapon.lifetime};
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
          .weapon = missile.weapon};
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
