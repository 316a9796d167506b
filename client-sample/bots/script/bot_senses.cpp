#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <limits>

#include "bots/script/behaviour.hpp"
#include "bots/script/bot_methods.hpp"

namespace homing::bots {
namespace {

const RosterEntry* find_entry(const Client& client, ShipId ship) {
  const auto roster = client.roster();
  const auto entry = std::ranges::lower_bound(roster, ship, {}, &RosterEntry::id);
  return entry != roster.end() && entry->id == ship ? &*entry : nullptr;
}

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
  lua_createtable(lua, 0, 12);
  set_field(lua, "id", entry.id);
  set_field(lua, "name", entry.name);
  set_field(lua, "team", entry.team);
  set_field(lua, "position", ship.pose.position);
  set_field(lua, "velocity", ship.velocity);
  set_field(lua, "health", entry.health);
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

int bot_random_point(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const float reach = 0.4F * bot.client().room().level.size;
  const auto coordinate = [&] { return bot.dice().between(-reach, reach); };
  return give_result(lua, glm::vec3{coordinate(), coordinate(), coordinate()});
}

/// The only method that makes the client fly the room's missiles.
int bot_incoming(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  const auto own = client.newest_own_ship();
  if (!own) {
    return push_nothing(lua);
  }
  const MissileView* threat =
      nearest<MissileView>(client.sample().missiles, own->pose.position,
                           [&](const MissileView& missile) { return missile.target == own->id; });
  if (threat == nullptr) {
    return push_nothing(lua);
  }

  lua_createtable(lua, 0, 3);
  set_field(lua, "owner", threat->owner);
  set_field(lua, "position", threat->pose.position);
  set_field(lua, "distance", glm::distance(own->pose.position, threat->pose.position));
  return 1;
}

int bot_weapons(lua_State* lua) {
  const RoomSpec& room = Behaviour::of(lua).bot().client().room();
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const WeaponSpec& weapon : room.weapons) {
    lua_createtable(lua, 0, 4);
    set_field(lua, "name", weapon.name);
    set_field(lua, "cooldown", weapon.cooldown);
    set_field(lua, "lock_range", weapon.lock_range);
    set_field(lua, "lock_angle", weapon.lock_angle);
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
    luaL_Reg{"incoming", bot_incoming},
    luaL_Reg{"weapons", bot_weapons},
};

}  // namespace

std::span<const luaL_Reg> sense_methods() {
  return kSenseMethods;
}

}  // namespace homing::bots
