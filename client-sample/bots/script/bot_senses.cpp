#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <limits>

#include "bots/script/behaviour.hpp"
#include "bots/script/bot_methods.hpp"
#include "motion/trig.hpp"
#include "world/ship_fields.hpp"

namespace homing::bots {
namespace {

/// Tells the living, lockable ships of other teams from the rest.
auto enemy_test(const Client& client) {
  const ShipId self = client.status().ship;
  const RosterEntry* own = find_entry(client, self);
  return [self, team = own != nullptr ? own->team : TeamIndex{0}](const RosterEntry& entry) {
    return entry.alive && entry.traits.lockable && entry.id != self &&
           (team == 0 || entry.team != team);
  };
}

/// The item nearest to `from` among those that are `wanted`, or null.
template <class Item, class Test>
const Item* nearest(std::span<const Item> items, glm::vec3 from, Test wanted) {
  const Item* best = nullptr;
  float best_distance = std::numeric_limits<float>::infinity();
  for (const Item& item : items) {
    const float distance = glm::distance(item.pose.position, from);
    if (distance < best_distance && wanted(item)) {
      best = &item;
      best_distance = distance;
    }
  }
  return best;
}

int push_nothing(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
}

void push_ship(lua_State* lua, const Client& client, const RosterEntry& entry,
               const ShipView& ship) {
  lua_createtable(lua, 0, 16);
  set_field(lua, "id", entry.id);
  set_field(lua, "name", entry.name);
  set_field(lua, "team", entry.team);
  set_field(lua, "position", ship.pose.position);
  set_field(lua, "velocity", ship.velocity);
  set_field(lua, "nose", nose_of(ship.pose.rotation));
  set_field(lua, "radius", entry.radius);
  set_field(lua, "health", entry.health);
  set_field(lua, "full_health", entry.full_health);
  if (const ShipClass* ship_class = class_of(client.room(), entry.ship_class)) {
    set_field(lua, "class", ship_class->name);
  }
  set_field(lua, "score", entry.score);
  set_field(lua, "kind", entry.traits.kind);
  set_field(lua, "lockable", entry.traits.lockable);
  set_field(lua, "solid", entry.traits.solid);
  set_field(lua, "listed", entry.traits.listed);
  if (const auto own = client.newest_own_ship()) {
    set_field(lua, "distance", glm::distance(own->pose.position, ship.pose.position));
  }
}

int bot_time(lua_State* lua) {
  lua_pushnumber(lua, to_seconds(Behaviour::of(lua).age()));
  return 1;
}

int bot_ship(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  const ShipId id = lua_isnone(lua, 2) ? client.status().ship : optional_ship_id(lua, 2);
  const auto ship = find_ship(client, id);
  const RosterEntry* entry = find_entry(client, id);
  if (!ship || entry == nullptr) {
    return push_nothing(lua);
  }

  push_ship(lua, client, *entry, *ship);
  return 1;
}

int bot_objects(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  const std::string_view kind = script::optional_text(lua, 2);
  std::vector<ShipView> objects;
  std::ranges::copy_if(client.newest_ships(), std::back_inserter(objects),
                       [&](const ShipView& ship) {
                         const RosterEntry* entry = find_entry(client, ship.id);
                         return entry != nullptr && !entry->traits.kind.empty() &&
                                (kind.empty() || entry->traits.kind == kind);
                       });
  if (const auto own = client.newest_own_ship()) {
    std::ranges::sort(objects, {}, [&](const ShipView& object) {
      return glm::distance(own->pose.position, object.pose.position);
    });
  }

  lua_newtable(lua);
  lua_Integer count = 0;
  for (const ShipView& object : objects) {
    push_ship(lua, client, *find_entry(client, object.id), object);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int bot_property(lua_State* lua) {
  const Client& client = Behaviour::of(lua).bot().client();
  const std::string_view key = check_text(lua, 2);

  // A ship of nil, as from bot:ship() while it is dead, must not read as the room.
  const ShipId ship = optional_ship_id(lua, 3);
  return lua_isnone(lua, 3) || ship != ShipId::none ? give_result(lua, client.property(key, ship))
                                                    : push_nothing(lua);
}

int bot_status(lua_State* lua) {
  const ClientStatus& status = Behaviour::of(lua).bot().client().status();
  lua_createtable(lua, 0, 4);
  set_field(lua, "ship", status.ship);
  set_field(lua, "room", status.room);
  set_field(lua, "mode", status.mode);
  set_field(lua, "restarts", status.restarts);
  return 1;
}

int bot_refusal(lua_State* lua) {
  const std::optional<ShotNews> news = Behaviour::of(lua).bot().take_refusal();
  if (!news) {
    return push_nothing(lua);
  }
  script::push(lua, name_of(news->refusal));
  script::push(lua, news->reason);
  return 2;
}

int bot_enemies(lua_State* lua) {
  const Client& client = Behaviour::of(lua).bot().client();
  const auto is_enemy = enemy_test(client);
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const RosterEntry& entry : client.roster()) {
    if (is_enemy(entry)) {
      script::push(lua, entry.id);
      lua_rawseti(lua, -2, ++count);
    }
  }
  return 1;
}

int bot_nearest_enemy(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  const auto own = client.newest_own_ship();
  if (!own) {
    return push_nothing(lua);
  }
  const auto is_enemy = enemy_test(client);
  const ShipView* enemy =
      nearest(client.newest_ships(), own->pose.position, [&](const ShipView& ship) {
        const RosterEntry* entry = find_entry(client, ship.id);
        return entry != nullptr && is_enemy(*entry);
      });
  return give_result(lua, enemy != nullptr ? enemy->id : ShipId::none);
}

int bot_random_enemy(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const auto roster = bot.client().roster();
  const auto is_enemy = enemy_test(bot.client());

  // Most ships are enemies, so a first guess usually spares reading the whole roster.
  if (!roster.empty()) {
    if (const RosterEntry& guess = roster[bot.dice().below(roster.size())]; is_enemy(guess)) {
      return give_result(lua, guess.id);
    }
  }
  ShipId chosen = ShipId::none;
  std::uint64_t seen = 0;
  for (const RosterEntry& entry : roster) {
    if (is_enemy(entry) && bot.dice().below(++seen) == 0) {
      chosen = entry.id;
    }
  }
  return give_result(lua, chosen);
}

/// The way to the first obstacle straight up or down, within the arena.
std::optional<float> vertical_gap(Bot& bot, glm::vec3 point, float sign) {
  const float way = std::max(bot.client().room().level.size / 2 - sign * point.y, 0.0F);
  const auto share = bot.obstacles().sweep(point, point + glm::vec3(0, sign * way, 0), 0);
  return share ? std::optional(*share * way) : std::nullopt;
}

int bot_random_point(lua_State* lua) {
  constexpr int kMostTries = 16;
  Bot& bot = Behaviour::of(lua).bot();
  const Level& level = bot.client().room().level;
  const float reach = 0.4F * level.size;
  const auto coordinate = [&] { return bot.dice().between(-reach, reach); };
  for (int tries = 1;; ++tries) {
    const glm::vec3 point{coordinate(), coordinate(), coordinate()};
    const bool is_underground =
        level.mesh && !vertical_gap(bot, point, -1) && vertical_gap(bot, point, 1);
    if (!is_underground || tries == kMostTries) {
      return give_result(lua, point);
    }
  }
}

int bot_altitude(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const auto own = bot.client().newest_own_ship();
  if (!lua_isnoneornil(lua, 2)) {
    return give_result(lua, vertical_gap(bot, check_vector(lua, 2), -1));
  }
  return own ? give_result(lua, vertical_gap(bot, own->pose.position, -1)) : push_nothing(lua);
}

int bot_cast_ray(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const glm::vec3 from = check_vector(lua, 2);
  const glm::vec3 to = check_vector(lua, 3);
  const double radius = luaL_optnumber(lua, 4, 0);
  luaL_argcheck(lua, radius >= 0 && radius <= 1000, 4, "the radius must be from 0 to 1000");
  const auto share = bot.obstacles().sweep(from, to, static_cast<float>(radius));
  if (!share) {
    return push_nothing(lua);
  }
  lua_createtable(lua, 0, 2);
  set_field(lua, "position", from + (to - from) * *share);
  set_field(lua, "distance", glm::distance(from, to) * *share);
  return 1;
}

int bot_classes(lua_State* lua) {
  const RoomSpec& room = Behaviour::of(lua).bot().client().room();
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const ShipClass& ship_class : room.classes) {
    lua_newtable(lua);
    set_field(lua, "name", ship_class.name);
    for (const ShipField& field : kShipFields) {
      set_field(lua, std::string(field.name).c_str(), ship_class.ship.*field.member);
    }
    std::vector<std::string> weapons;
    for (const WeaponIndex weapon : ship_class.weapons) {
      if (weapon < room.weapons.size()) {
        weapons.push_back(room.weapons[weapon].name);
      }
    }
    set_field(lua, "weapons", weapons);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

constexpr std::array kSenseMethods{
    luaL_Reg{"time", bot_time},
    luaL_Reg{"ship", bot_ship},
    luaL_Reg{"objects", bot_objects},
    luaL_Reg{"property", bot_property},
    luaL_Reg{"status", bot_status},
    luaL_Reg{"refusal", bot_refusal},
    luaL_Reg{"enemies", bot_enemies},
    luaL_Reg{"nearest_enemy", bot_nearest_enemy},
    luaL_Reg{"random_enemy", bot_random_enemy},
    luaL_Reg{"random_point", bot_random_point},
    luaL_Reg{"altitude", bot_altitude},
    luaL_Reg{"cast_ray", bot_cast_ray},
    luaL_Reg{"classes", bot_classes},
};

}  // namespace

std::span<const luaL_Reg> sense_methods() {
  return kSenseMethods;
}

}  // namespace homing::bots
