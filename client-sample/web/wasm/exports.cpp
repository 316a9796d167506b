// What JavaScript may call. ../package/src/module.ts declares the same functions.

#include <algorithm>

#include "client/replica/by_id.hpp"
#include "motion/obstacles.hpp"
#include "schema/homing_generated.h"
#include "web/wasm/columns.hpp"
#include "web/wasm/values.hpp"
#include "web/wasm/web_socket.hpp"

namespace homing::js {
namespace {

/// The core takes Time{} for long ago, and a page's clock starts at 0.
Time time_at(double milliseconds) {
  return Time{} + std::chrono::hours(24) + from_seconds(milliseconds / 1000);
}

template <typename Items = std::string>
Items argument(int index) {
  Items items(argument_size(index) / sizeof(typename Items::value_type), {});
  copy_argument(index, items.data());
  return items;
}

/// Pushes `items` only if they differ from those that JavaScript `has`.
template <typename Item>
void push_if_changed(std::span<const Item> items, std::vector<Item>& has, const auto&... context) {
  if (!std::ranges::equal(items, has)) {
    has.assign(items.begin(), items.end());
    push(has, context...);
  }
}

static_assert(std::has_unique_object_representations_v<SessionKey>, "its bytes are a ticket");

}  // namespace

/// It is never freed: each client has an instance of the module, and the memory goes with that.
struct Client {
  Client(const ClientOptions& options, Time now) : core(options, socket, now) {}

  /// As the player sees it or, if nothing is being drawn, as the server last told it.
  [[nodiscard]] glm::vec3 nose(Time now) const {
    const bool is_drawn = drawn_ship && now - drawn_at < std::chrono::milliseconds(250);
    const ShipView ship = is_drawn ? *drawn_ship : core.newest_own_ship().value_or(ShipView{});
    return ship.pose.rotation * glm::vec3(0, 0, 1);
  }

  WebSocket socket;
  ClientCore core;

  ShipColumns ships;
  ShipColumns newest_ships;
  MissileColumns missiles;
  std::size_t full_snapshot_bytes = 0;
  std::optional<ShipView> drawn_ship;
  Time drawn_at;
  std::vector<RosterEntry> roster;
  std::vector<Property> properties;
  std::optional<Obstacles> obstacles;  ///< Indexed when first swept.
};

HOMING_EXPORT(create) Client* create(double now, bool spectate, bool is_plain, bool predict) {
  auto* client = new Client({.name = argument(0),
                             .room = argument(1),
                             .team = argument(2),
                             .token = argument(3),
                             .spectate = spectate,
                             .transport = Transport::tcp,
                             .encoding = is_plain ? Encoding::plain : Encoding::compact,
                             .predict = predict,
                             .mode = argument(4),
                             .ship_class = argument(5)},
                            time_at(now));
  if (SessionKey key; argument_size(6) == sizeof key) {
    copy_argument(6, &key);
    client->core.take_over(key);
  }
  return client;
}

// ---- The connection

HOMING_EXPORT(socketOpened) void socket_opened(Client* client) {
  client->socket.on_opened();
}

HOMING_EXPORT(socketMessage) void socket_message(Client* client, double now) {
  client->socket.on_message(argument<std::vector<std::uint8_t>>(0), time_at(now));
}

HOMING_EXPORT(socketClosed) void socket_closed(Client* client, double now) {
  client->socket.on_closed(argument(0), time_at(now));
}

HOMING_EXPORT(cachedMesh) void cached_mesh(Client* client) {
  client->socket.on_cached_mesh(argument<std::vector<std::uint8_t>>(0));
}

HOMING_EXPORT(poll) void poll(Client* client, double now, bool takes_messages) {
  ClientCore& core = client->core;
  client->socket.run(core, time_at(now));

  std::vector<ShotNews> shots;
  core.take_shot_news(shots);
  std::vector<GameMessage> messages;
  if (takes_messages) {
    core.take_messages(messages);
  }
  const Time deadline = std::min(core.next_deadline(), client->socket.next_due());

  push_object();
  field("status", core.status());
  field("ship", core.status().ship);
  field("restarts", core.status().restarts);
  field("shots", shots);
  field("messages", messages);
  field("bytes_received", core.stats().bytes_received);
  field("bytes_sent", core.stats().bytes_sent);
  field("wait_ms", to_seconds(deadline - time_at(now)) * 1000);
}

HOMING_EXPORT(ticket) void ticket(Client* client) {
  const SessionKey key = client->core.session_key();
  push_array(reinterpret_cast<const std::uint8_t*>(&key), sizeof key, nullptr);
}

HOMING_EXPORT(simulate)
void simulate(Client* client, double latency_ms, double jitter_ms, double loss_percent) {
  client->socket.simulate({.latency = from_seconds(latency_ms / 1000),
                           .jitter = from_seconds(jitter_ms / 1000),
                           .loss = loss_percent / 100});
}

HOMING_EXPORT(drop) void drop(Client* client, double now, double pause_ms) {
  client->core.drop(from_seconds(pause_ms / 1000), time_at(now));
}

HOMING_EXPORT(leave) void leave(Client* client) {
  client->core.leave();
}

// ---- Reading

HOMING_EXPORT(frame) void frame(Client* client, double now) {
  const World& world = client->core.sample(time_at(now));
  const ShipView* own = find_by_id(world.ships, client->core.status().ship);
  client->drawn_ship = own != nullptr ? std::optional(*own) : std::nullopt;
  client->drawn_at = time_at(now);
  client->full_snapshot_bytes =
      world.ships.size() * sizeof(fb::ShipState) + world.missiles.size() * sizeof(fb::MissileState);
  push_object();
  field("tick", static_cast<double>(world.tick) + world.fraction);
  field("events", world.events);
  client->ships.push(world.ships);
  name("ships");
  client->missiles.push(world.missiles);
  name("missiles");
}

HOMING_EXPORT(newestShips) void newest_ships(Client* client) {
  client->newest_ships.push(client->core.newest_ships());
}

HOMING_EXPORT(room) void room(Client* client) {
  client->roster.clear();  // JavaScript forgets it too, since its teams and classes are the room's.
  client->obstacles.reset();
  push(client->core.room(), client->core.status());
}

HOMING_EXPORT(sweep)
void sweep(Client* client, float x, float y, float z, float to_x, float to_y, float to_z,
           float radius) {
  const Obstacles& obstacles =
      client->obstacles ? *client->obstacles : client->obstacles.emplace(client->core.room().level);
  const glm::vec3 from = mirrored(glm::vec3(x, y, z));
  push(obstacles.sweep(from, mirrored(glm::vec3(to_x, to_y, to_z)), radius).value_or(1));
}

HOMING_EXPORT(roster) void roster(Client* client) {
  push_if_changed(client->core.roster(), client->roster, client->core.room());
}

HOMING_EXPORT(properties) void properties(Client* client) {
  push_if_changed(client->core.properties(), client->properties);
}

HOMING_EXPORT(property) void property(Client* client, ShipId ship) {
  if (const Value& value = client->core.property(argument(0), ship); !value.is_nothing()) {
    push(value);
  }
}

HOMING_EXPORT(cockpit) void cockpit(Client* client, double now) {
  push(client->core.cockpit(time_at(now)));
}

HOMING_EXPORT(stats) void stats(Client* client) {
  push(client->core.stats());
  field("full_snapshot_bytes_per_second",
        static_cast<double>(client->full_snapshot_bytes) * client->core.room().snapshot_rate);
}

// ---- Playing

HOMING_EXPORT(steer)
void steer(Client* client, float pitch, float yaw, float roll, float throttle, float strafe_right,
           float strafe_up, std::uint32_t buttons) {
  client->core.steer(
      {pitch, yaw, roll, throttle, strafe_right, strafe_up, static_cast<std::uint16_t>(buttons)});
}

HOMING_EXPORT(lock) void lock(Client* client, WeaponIndex weapon) {
  client->core.lock(weapon, argument<std::vector<ShipId>>(0));
}

HOMING_EXPORT(fire)
void fire(Client* client, double now, WeaponIndex weapon, ShipId ship, MissileId missile,
          bool has_aim, float x, float y, float z) {
  const glm::vec3 aim = has_aim ? mirrored(glm::vec3(x, y, z)) : client->nose(time_at(now));
  push(missile != MissileId::none ? client->core.fire(weapon, aim, missile, time_at(now))
                                  : client->core.fire(weapon, aim, ship, time_at(now)));
}

HOMING_EXPORT(chooseClass) void choose_class(Client* client, ClassIndex ship_class) {
  client->core.choose_class(ship_class);
}

HOMING_EXPORT(send) void send(Client* client) {
  if (const Rejection rejection = client->core.send(argument(0), argument(1));
      rejection != Rejection::none) {
    push_object();
    field("reason", rejection);
    field("message", std::string(explain(rejection)));
  }
}

}  // namespace homing::js
