#include "settings/schema.hpp"

#include <limits>
#include <type_traits>

#include "world/track.hpp"
#include "world/weapon_fields.hpp"

namespace homing {
namespace {

using field::Choice;
using field::Flag;
using field::Number;
using field::Text;
using field::TextKind;
using Integer = field::Whole<int>;
using Keys = std::vector<SettingKey>;

constexpr double kMaxTurnRateSetting = 36000;
constexpr double kSecondsInADay = 86400;

template <typename T>
field::Vector<T> coordinates(T& value) {
  return {&value, -kMaxArenaSize, kMaxArenaSize};
}

Keys of_a_mode(Keys keys) {
  for (SettingKey& key : keys) {
    key.scope = Scope::mode;
  }
  return keys;
}

Keys server_keys(ServerSettings& s, RoomSpec& room) {
  return {
      {"bind", Text{&s.bind, TextKind::address}, "Where players connect. \"::\" serves IPv4 too."},
      {"port", Integer{&s.port, 0, 65535}, "For TCP and UDP. 0 takes a free one."},
      {"admin_bind", Text{&s.admin_bind, TextKind::address}, "Where the admin port listens."},
      {"admin_port", Integer{&s.admin_port, 0, 65535},
       "HTTP: /healthz, /readyz, /metrics and /rooms. 0 takes a free one."},
      {"threads", Integer{&s.threads, 0, 256},
       "Worker threads, which carry the rooms. 0 follows the CPU quota."},
      {"tick_rate", Integer{&room.tick_rate, 1, 240}, "Simulation steps a second.", Scope::mode},
      {"snapshot_rate", Integer{&room.snapshot_rate, 1, 240},
       "Snapshots a second. It must divide tick_rate; unset, it is the divisor nearest to 20.",
       Scope::mode},
      {"drain_seconds", Number{&s.drain_seconds, 0, kSecondsInADay},
       "How long play may go on after SIGTERM or SIGINT."},
      {"trusted_proxies", field::Names{&s.trusted_proxies, 256, TextKind::address_range},
       "Proxies that may give a client's address, by X-Forwarded-For or the PROXY protocol."},
  };
}

Keys web_keys(WebSettings& s) {
  return {
      {"enabled", Flag{&s.enabled},
       "The game port also answers HTTP: the page at /, and a WebSocket at /play."},
      {"plaintext", Flag{&s.plaintext},
       "Allows http:// and ws:// from other machines too, not just from loopback."},
      {"origins", field::Names{&s.origins, 256, TextKind::origin},
       "Other sites whose pages may connect."},
      {"directory", Text{&s.directory, TextKind::local_path},
       "A folder to serve in place of homing's page. All but its hidden files are public."},
  };
}

Keys tls_keys(TlsSettings& s) {
  return {
      {"certificate", Text{&s.certificate, TextKind::path},
       "A PEM certificate chain. Without one the server signs its own."},
      {"key", Text{&s.key, TextKind::path}, "The certificate's PEM private key."},
      {"state_directory", Text{&s.state_directory, TextKind::path},
       "Keeps what must survive a restart: the self-signed certificate, and results that are not "
       "yet delivered."},
  };
}

Keys auth_keys(AuthSettings& s) {
  return {
      {"secret", Text{&s.secret, TextKind::secret},
       "When set, joining takes an HS256 JSON Web Token. Use 32 random bytes or more."},
      {"secret_file", Text{&s.secret_file, TextKind::path},
       "A file that holds the secret. Blanks and line ends around it are trimmed."},
      {"audience", Text{&s.audience, TextKind::line},
       "When set, a token's aud claim must be this, or a list that holds it."},
      {"replace_sessions", Flag{&s.replace_sessions},
       "A token's sub takes over its ship even from a client that is still connected."},
  };
}

Keys admin_keys(AdminSettings& s) {
  return {
      {"token", Text{&s.token, TextKind::secret},
       "The bearer token of the routes that change things. Without one the admin port is "
       "read-only."},
      {"token_file", Text{&s.token_file, TextKind::local_path}, "A file that holds the token."},
      {"room_wait_seconds", Number{&s.room_wait_seconds, 1, kSecondsInADay},
       "How long a room that POST /rooms opened waits for its players. After that it closes when "
       "it is empty."},
  };
}

Keys results_keys(ResultsSettings& s) {
  return {
      {"url", Text{&s.url, TextKind::url},
       "Each finished match is posted here as JSON. Empty posts nothing."},
      {"token", Text{&s.token, TextKind::secret}, "Sent with each result as a bearer token."},
      {"token_file", Text{&s.token_file, TextKind::local_path}, "A file that holds the token."},
      {"ca_file", Text{&s.ca_file, TextKind::local_path},
       "PEM authorities to trust for https. Empty is the system's."},
  };
}

Keys log_keys(LogSettings& s) {
  return {
      {"level", Choice{&s.level}, "The least severe lines to write."},
      {"format", Choice{&s.format}, "Of the lines on standard error."},
  };
}

Keys record_keys(RecordSettings& s) {
  return {
      {"directory", Text{&s.directory, TextKind::path},
       "Where each room's recording is written. Empty records nothing."},
      {"rotate_seconds", Number{&s.rotate_seconds, 0, 30 * kSecondsInADay},
       "A new file starts after this much play. 0 is never."},
      {"idle_seconds", Number{&s.idle_seconds, 0, kSecondsInADay},
       "A room that has had no player for this long is not recorded until one joins. 0 is never."},
      {"max_megabytes", Integer{&s.max_megabytes, 0, 1000000000},
       "Past this total, the folder's oldest recordings are deleted. 0 deletes nothing."},
  };
}

Keys agones_keys(AgonesSettings& s) {
  return {{"empty_seconds", Number{&s.empty_seconds, 0, kSecondsInADay},
           "How long an allocated server stays empty before it shuts down."}};
}

Keys limit_keys(Limits& s, GameSettings& game) {
  return {
      {"clients", Integer{&s.clients, 1, 1000000}, "On the server, spectators included."},
      {"spectators", Integer{&s.spectators, 0, 1000000}, "On the server. 0 admits none."},
      {"idle_seconds", Number{&s.idle_seconds, 0, kSecondsInADay},
       "A player who neither moves the stick nor fires for this long is closed. 0 is never."},
      {"rooms", Integer{&s.rooms, 1, 65536}, "Open at once, the default room included."},
      {"players_per_room", Integer{&s.players_per_room, 1, 4096},
       "Drones and spectators do not count.", Scope::mode},
      {"missiles_per_room", Integer{&game.missiles_per_room, 1, 2000000},
       "In flight. Further shots are refused.", Scope::mode},
      {"bytes_per_second", Integer{&s.bytes_per_second, 4000, 2000000000, true},
       "Sent to each client. 0 is unlimited."},
      {"messages_per_second", Integer{&s.messages_per_second, 50, 1000000},
       "Taken from each client."},
      {"handshake_seconds", Number{&s.handshake_seconds, 0.05, 600},
       "From connecting to asking to join."},
      {"pending_handshakes", Integer{&s.pending_handshakes, 1, 1000000},
       "Connections that have not joined yet."},
      {"connections_per_address", Integer{&s.connections_per_address, 0, 1000000},
       "From one IP address. 0 is unlimited."},
      {"exempt_private_addresses", Flag{&s.exempt_private_addresses},
       "Frees loopback and private ranges from connections_per_address."},
      {"name_length", Integer{&s.name_length, 1, 64},
       "Of the names that clients give for themselves and for rooms, in Unicode code points."},
  };
}

Keys session_keys(SessionSettings& s) {
  return {
      {"timeout_seconds", Number{&s.timeout_seconds, 0.1, 600},
       "A client that is silent for this long has dropped."},
      {"resume_seconds", Number{&s.resume_seconds, 0, 3600},
       "How long a dropped client's ship and score wait for it."},
  };
}

Keys replication_keys(Settings& s) {
  return {{"view_radius", Number{&s.view_radius, 0, 100000},
           "A player is sent what is this near, what chases it and what it fired. 0 is the whole "
           "room."}};
}

Keys arena_keys(GameSettings& s) {
  return {
      {"size", Number{&s.room.level.size, 1, kMaxArenaSize},
       "The edge of a cube centred on the origin. Ships stay inside; missiles may leave."},
      {"seed", field::Whole<std::uint64_t>{&s.seed, 0, std::numeric_limits<std::int64_t>::max()},
       "Of everything random in a room."},
  };
}

Keys rule_keys(RulesSettings& rules, GameSettings& s) {
  return {
      {"script", Text{&rules.script, TextKind::local_path},
       "The Lua file of the rules. Empty is the built-in game."},
      {"teams", field::Names{&s.room.teams, 16}, "Without teams, everyone fights everyone."},
      {"friendly_fire", Flag{&s.friendly_fire}, "Whether missiles harm their owner's team."},
      {"score_limit", Integer{&s.room.score_limit, 0, 1000000},
       "The score that wins a round. 0 plays for ever."},
      {"max_rewind_seconds", Number{&s.max_rewind_seconds, 0, 1},
       "How far back a lock may be judged, to match what the shooter saw."},
      {"spawn_protection_seconds", Number{&s.spawn_protection_seconds, 0, 3600},
       "Missiles do not harm a ship for this long after it spawns."},
      {"linger_seconds", Number{&rules.linger_seconds, 0, 3600},
       "How long a room stays open after the rules have finished its match."},
  };
}

Keys ship_keys(ShipSpec& s, GameSettings& game) {
  Keys keys;
  for (const ShipField& row : kShipFields) {
    keys.push_back({row.name, Number{&(s.*row.member), row.min, row.max}, row.help});
  }
  keys.push_back({"respawn_seconds", Number{&game.respawn_seconds, 0, kSecondsInADay},
                  "From being destroyed to the next life, for every class."});
  return keys;
}

Keys class_keys(ClassSettings& s) {
  Keys keys{{"name", Text{&s.name, TextKind::name}, "Required, and unique among the classes."},
            {"weapons", field::Names{&s.weapons, kMaxWeaponSettings},
             "Those that its players may fire. Unset, every weapon."}};
  for (std::size_t index = 0; index < kShipFields.size(); ++index) {
    const ShipField& row = kShipFields[index];
    keys.push_back({row.name, Number{&s.ship[index], row.min, row.max}, "Unset, as in [ship]."});
  }
  return keys;
}

/// The kind of setting that suits a weapon's field.
template <typename T>
field::Any setting_for(T& value, const WeaponField& row) {
  if constexpr (std::is_enum_v<T>) {
    return Choice{&value};
  } else if constexpr (std::is_same_v<T, bool>) {
    return Flag{&value};
  } else if constexpr (std::is_same_v<T, int>) {
    return Integer{&value, static_cast<std::int64_t>(row.min), static_cast<std::int64_t>(row.max)};
  } else if constexpr (std::is_same_v<T, float>) {
    return Number{&value, row.min, row.max};
  } else if constexpr (std::is_same_v<T, glm::vec3>) {
    return field::Vector<glm::vec3>{&value, row.min, row.max};
  } else if constexpr (std::is_same_v<T, std::vector<glm::vec3>>) {
    return field::Points{&value, kMaxMuzzles, row.min, row.max};
  } else if constexpr (std::is_same_v<T, NextStage>) {
    return field::Stage{&value};
  } else {
    return Text{&value, TextKind::name};
  }
}

Keys weapon_keys(WeaponSpec& weapon) {
  Keys keys;
  for_each_weapon_field([&](const WeaponField& row, auto member) {
    keys.push_back({row.name, setting_for(weapon.*member, row), row.help});
  });
  return keys;
}

Keys drone_keys(DroneGroup& s) {
  return {
      {"count", Integer{&s.count, 0, kMaxDroneSettings}, "Ships in this group."},
      {"speed", Number{&s.speed, 0, kMaxSpeedSetting}, "At 0 it neither moves nor turns."},
      {"turn_rate", Number{&s.turn_rate, 0, kMaxTurnRateSetting},
       "Toward a new random heading every 1 to 3 s, and back from walls."},
      {"fire_rate", Number{&s.fire_rate, 0, 10000},
       "Shots a second at a random other ship, free of cooldown and lock limits. Interceptors and "
       "flares are kept for missiles that threaten it."},
      {"weapon", Text{&s.weapon, TextKind::reference}, "Empty is the first."},
      {"team", Text{&s.team, TextKind::reference}, "One of rules.teams, or empty."},
      {"position", coordinates(s.position), "Where it starts. Random if unset."},
      {"heading", coordinates(s.heading), "Where its nose points at first. Random if unset."},
  };
}

Keys spawn_point_keys(SpawnPoint& s) {
  return {
      {"position", coordinates(s.position), "Inside the arena and outside every obstacle."},
      {"heading", coordinates(s.heading), "Toward the origin if unset."},
      {"team", Text{&s.team, TextKind::reference}, "Empty serves every team."},
  };
}

Keys sphere_keys(Sphere& s) {
  return {
      {"position", coordinates(s.centre), "Of its centre."},
      {"radius", Number{&s.radius, 0.01, kMaxArenaSize}, "From its centre to its surface."},
  };
}

Keys box_keys(Box& s) {
  return {
      {"position", coordinates(s.centre), "Of its centre."},
      {"size", field::Vector<glm::vec3>{&s.size, 0.01, 2 * kMaxArenaSize}, "Whole edge lengths."},
      {"rotation", field::Rotation{&s.rotation}, "Degrees turn it about Z, then X, then Y."},
  };
}

Keys mesh_keys(MeshSettings& s) {
  return {
      {"file", Text{&s.file, TextKind::local_path}, "Required. A .glb, .gltf or .obj file."},
      {"position", coordinates(s.position), "Of the file's origin."},
      {"rotation", field::Rotation{&s.rotation}, "About the file's origin, as for a box."},
      {"scale", field::Scale{&s.scale}, "Before it is turned. 0.01 suits a file in centimetres."},
  };
}

template <typename Entry>
SettingList list_of(std::string_view name, std::vector<Entry>& entries, Keys (*keys)(Entry&),
                    std::size_t min_size, std::size_t max_size) {
  const auto keys_of_entry = [&entries, keys](std::size_t index) {
    return of_a_mode(keys(entries[index]));
  };
  return {.name = name,
          .min_size = min_size,
          .max_size = max_size,
          .size = [&entries] { return entries.size(); },
          .reset = [&entries](std::size_t size) { entries.assign(size, Entry{}); },
          .keys_of_entry = keys_of_entry};
}

}  // namespace

SettingsSchema schema_of(Settings& settings) {
  GameSettings& game = settings.game;
  RoomSpec& room = game.room;

  SettingsSchema schema;
  schema.sections = {
      {"server", server_keys(settings.server, room)},
      {"web", web_keys(settings.web)},
      {"tls", tls_keys(settings.tls)},
      {"auth", auth_keys(settings.auth)},
      {"admin", admin_keys(settings.admin)},
      {"results", results_keys(settings.results)},
      {"log", log_keys(settings.log)},
      {"record", record_keys(settings.record)},
      {"agones", agones_keys(settings.agones)},
      {"limits", limit_keys(settings.limits, game)},
      {"session", session_keys(settings.session)},
      {"replication", of_a_mode(replication_keys(settings))},
      {"arena", of_a_mode(arena_keys(game))},
      {"rules", of_a_mode(rule_keys(settings.rules, game))},
      {"ship", of_a_mode(ship_keys(room.ship, game))},
  };
  schema.lists = {
      list_of("weapons", room.weapons, weapon_keys, 1, kMaxWeaponSettings),
      list_of("classes", settings.classes, class_keys, 0, kMaxClasses),
      list_of("drones", game.drones, drone_keys, 0, kMaxDroneSettings),
      list_of("spawn_points", game.spawn_points, spawn_point_keys, 0, 4096),
      list_of("spheres", room.level.spheres, sphere_keys, 0, kMaxObstacleSettings),
      list_of("boxes", room.level.boxes, box_keys, 0, kMaxObstacleSettings),
      list_of("meshes", settings.meshes, mesh_keys, 0, kMaxObstacleSettings),
  };
  return schema;
}

std::vector<SecretSetting> secrets_of(Settings& settings) {
  return {{"auth.secret", &settings.auth.secret, &settings.auth.secret_file},
          {"admin.token", &settings.admin.token, &settings.admin.token_file},
          {"results.token", &settings.results.token, &settings.results.token_file}};
}

std::vector<SettingKey> next_stage_keys(NextStage& next) {
  return of_a_mode({
      {"weapon", Text{&next.weapon, TextKind::reference}, "The children's."},
      {"count", Integer{&next.count, 1, kMaxChildren}, "Children of each missile."},
      {"spread", Number{&next.spread, 0, 180}, "The angle between its nose and each of several."},
      {"after_seconds", Number{&next.after_seconds, 0, 120}, "It splits at this age. 0 is unset."},
      {"within", Number{&next.within, 0, 100000}, "It splits this near its target. 0 is unset."},
  });
}

std::vector<std::string> entry_names(const SettingList& list) {
  std::vector<std::string> names;
  for (std::size_t index = 0; index < list.size(); ++index) {
    for (const SettingKey& key : list.keys_of_entry(index)) {
      if (key.name == "name") {
        names.push_back(*std::get<Text>(key.field).value);
      }
    }
  }
  return names;
}

Settings default_settings() {
  Settings settings;
  settings.game.room.weapons = {
      WeaponSpec{},
      {.name = "lance",
       .law = Law::lead,
       .speed = 4,
       .turn_rate = 90,
       .lifetime = 4,
       .radius = 0.25F,
       .damage = 60,
       .cooldown = 2,
       .lock_range = 60,
       .lock_angle = 30,
       .on_target_lost = OnTargetLost::detonate,
       .acceleration = 18,
       .top_speed = 24,
       .blast_radius = 3},
      {.name = "swarm",
       .law = Law::pursuit,
       .speed = 8,
       .turn_rate = 200,
       .lifetime = 6,
       .damage = 6,
       .cooldown = 2.5F,
       .lock_range = 30,
       .lock_angle = 90,
       .on_target_lost = OnTargetLost::retarget,
       .break_orbit = true,
       .homing_delay = 0.5F,
       .salvo = 12,
       .spread = 50},
  };
  // They fire the first weapon rather than a named one, so a file may replace the weapons alone.
  settings.game.drones = {{.count = 6, .speed = 3, .fire_rate = 0.15F}};
  return settings;
}

}  // namespace homing
