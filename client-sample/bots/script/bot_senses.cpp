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

/// Tells the living ships of other teams from the rest.
auto enemy_test(const Client& client) {
  const ShipId self = client.status().ship;
  const RosterEntry* own = find_entry(client, self);
  return [self, team = own != nullptr ? own->team : TeamIndex{0}](const RosterEntry& entry) {
    return entry.alive && entry.id != self && (team == 0 || entry.team != team);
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

void set_point(lua_State* lua, const char* key, glm::vec3 point) {
  push_point(lua, point);
  lua_setfield(lua, -2, key);
}

void set_text(lua_State* lua, const char* key, const std::string& text) {
  lua_pushlstring(lua, text.data(), text.size());
  lua_setfield(lua, -2, key);
}

int push_nothing(lua_State* lua) {
  lua_pushnil(lua);
  return 1;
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

  lua_createtable(lua, 0, 7);
  push_ship_id(lua, id);
  lua_setfield(lua, -2, "id");
  set_text(lua, "name", entry->name);
  set_point(lua, "position", ship->pose.position);
  set_point(lua, "velocity", ship->velocity);
  set_number(lua, "health", entry->health);
  lua_pushinteger(lua, entry->score);
  lua_setfield(lua, -2, "score");
  if (const auto own = client.newest_own_ship()) {
    set_number(lua, "distance", glm::distance(own->pose.position, ship->pose.position));
  }
  return 1;
}

int bot_enemies(lua_State* lua) {
  const Client& client = Behaviour::of(lua).bot().client();
  const auto is_enemy = enemy_test(client);
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const RosterEntry& entry : client.roster()) {
    if (is_enemy(entry)) {
      push_ship_id(lua, entry.id);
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
  push_ship_id(lua, enemy != nullptr ? enemy->id : ShipId::none);
  return 1;
}

int bot_random_enemy(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const auto roster = bot.client().roster();
  const auto is_enemy = enemy_test(bot.client());

  // Most ships are enemies, so a first guess usually spares reading the whole roster.
  if (!roster.empty()) {
    if (const RosterEntry& guess = roster[bot.dice().below(roster.size())]; is_enemy(guess)) {
      push_ship_id(lua, guess.id);
      return 1;
    }
  }
  ShipId chosen = ShipId::none;
  std::uint64_t seen = 0;
  for (const RosterEntry& entry : roster) {
    if (is_enemy(entry) && bot.dice().below(++seen) == 0) {
      chosen = entry.id;
    }
  }
  push_ship_id(lua, chosen);
  return 1;
}

int bot_random_point(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const float reach = 0.4F * bot.client().room().level.size;
  const auto coordinate = [&] { return bot.dice().between(-reach, reach); };
  push_point(lua, {coordinate(), coordinate(), coordinate()});
  return 1;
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
  push_ship_id(lua, threat->owner);
  lua_setfield(lua, -2, "owner");
  set_point(lua, "position", threat->pose.position);
  set_number(lua, "distance", glm::distance(own->pose.position, threat->pose.position));
  return 1;
}

int bot_weapons(lua_State* lua) {
  const RoomSpec& room = Behaviour::of(lua).bot().client().room();
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const WeaponSpec& weapon : room.weapons) {
    lua_createtable(lua, 0, 4);
    set_text(lua, "name", weapon.name);
    set_number(lua, "cooldown", weapon.cooldown);
    set_number(lua, "lock_range", weapon.lock_range);
    set_number(lua, "lock_angle", weapon.lock_angle);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

constexpr std::array kSenseMethods{
    luaL_Reg{"time", bot_time},
    luaL_Reg{"ship", bot_ship},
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
