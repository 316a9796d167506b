// The methods that lock and fire, and those that watch for missiles.

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <limits>

#include "bots/play/piloting.hpp"
#include "bots/script/behaviour.hpp"
#include "bots/script/bot_methods.hpp"
#include "world/ship_fields.hpp"
#include "world/weapon_fields.hpp"

namespace homing::bots {
namespace {

constexpr Duration kLockPatience = std::chrono::seconds(10);

/// The most that the client library lets wait for an answer.
constexpr int kMaxUnansweredShots = 64;

constexpr std::size_t kMaxThreats = 16;

bool is_carried(const Client& client, std::size_t weapon) {
  const RosterEntry* own = find_entry(client, client.status().ship);
  return own == nullptr ||
         carries(client.room(), own->ship_class, static_cast<WeaponIndex>(weapon));
}

/// Without a name, the first that its class carries.
std::optional<WeaponIndex> optional_weapon(lua_State* lua, int index, const Client& client) {
  const std::vector<WeaponSpec>& weapons = client.room().weapons;
  if (!lua_isnoneornil(lua, index)) {
    return check_name(lua, index, "weapon", weapons, client);
  }
  for (std::size_t weapon = 0; weapon < weapons.size(); ++weapon) {
    if (is_carried(client, weapon)) {
      return static_cast<WeaponIndex>(weapon);
    }
  }
  return std::nullopt;
}

/// none unless the argument is a missile from bot:threats() or bot:incoming().
MissileId optional_missile_id(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) {
    return MissileId::none;
  }
  lua_getfield(lua, index, "missile");
  const lua_Integer id = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  return MissileId{static_cast<std::uint64_t>(id)};
}

glm::vec3 check_vector_field(lua_State* lua, int index, const char* key) {
  luaL_checktype(lua, index, LUA_TTABLE);
  lua_getfield(lua, index, key);
  const auto vector = script::to_vector(lua, lua_gettop(lua));
  luaL_argexpected(lua, vector.has_value(), index, "a ship or a missile, as the bot saw it");
  lua_pop(lua, 1);
  return *vector;
}

/// Missiles are seen on the render clock, which is this far behind the newest ships.
float missile_age(const Client& client) {
  return client.stats().delay_ms / 1000;
}

/// Where to aim at the ship or the missile at `index`, from where both will be when the shot is.
glm::vec3 lead_argument(lua_State* lua, int index, const Client& client, const ShipView& own,
                        WeaponIndex weapon) {
  const glm::vec3 velocity = check_vector_field(lua, index, "velocity");
  const float age = optional_missile_id(lua, index) != MissileId::none ? missile_age(client) : 0;
  const glm::vec3 line = check_vector_field(lua, index, "position") + velocity * age -
                         own.pose.position + (velocity - own.velocity) * lag_seconds(client);
  return lead(line, velocity, own.velocity, client.room().weapons[weapon]);
}

int bot_weapons(lua_State* lua) {
  const Client& client = Behaviour::of(lua).bot().client();
  lua_newtable(lua);
  lua_Integer count = 0;
  for (std::size_t index = 0; index < client.room().weapons.size(); ++index) {
    if (!is_carried(client, index)) {
      continue;
    }
    const WeaponSpec& weapon = client.room().weapons[index];
    lua_createtable(lua, 0, 9);
    set_field(lua, "name", weapon.name);
    set_field(lua, "cooldown", weapon.cooldown);
    set_field(lua, "lock_range", weapon.lock_range);
    set_field(lua, "lock_angle", weapon.lock_angle);
    set_field(lua, "lock_seconds", weapon.lock_seconds);
    set_field(lua, "locks", weapon.locks);
    set_field(lua, "magazine", weapon.magazine);
    set_field(lua, "intercepts", weapon.intercepts);
    set_field(lua, "decoy_range", weapon.decoy_range);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

Ammunition ammunition_of(Client& client, std::optional<WeaponIndex> weapon) {
  return weapon && is_carried(client, *weapon) ? client.cockpit().ammunition[*weapon]
                                               : Ammunition{.shots = 0};
}

int bot_ammunition(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  const Ammunition ammunition = ammunition_of(client, optional_weapon(lua, 2, client));
  if (ammunition.shots < 0) {
    script::push(lua, std::numeric_limits<double>::infinity());
  } else {
    script::push(lua, ammunition.shots);
  }
  return 1 + give_result(lua, ammunition.reload_seconds);
}

int bot_is_ready(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const auto weapon = optional_weapon(lua, 2, bot.client());
  return give_result(lua, weapon && bot.client().newest_own_ship() && bot.has_cooled(*weapon) &&
                              ammunition_of(bot.client(), weapon).shots != 0);
}

template <std::vector<LockProgress> Cockpit::* kLocks>
int bot_lock_list(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  const std::vector<WeaponSpec>& weapons = client.room().weapons;
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const LockProgress& lock : client.cockpit().*kLocks) {
    lua_createtable(lua, 0, 3);
    set_field(lua, "id", lock.ship);
    set_field(lua, "weapon", weapons[lock.weapon].name);
    set_field(lua, "progress", lock.progress);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int bot_set_locks(lua_State* lua) {
  Client& client = Behaviour::of(lua).bot().client();
  const std::vector<ShipId> targets = script::check_ship_ids(lua, 2, kMaxLocks);
  const auto weapon = optional_weapon(lua, 3, client);
  client.lock(weapon.value_or(0), weapon ? targets : std::vector<ShipId>());
  return 0;
}

/// Names the target to the server if the lock is timed, which leaves the judging to it.
bool try_to_lock(Bot& bot, const ShipView& own, const ShipView& target, WeaponIndex weapon) {
  Client& client = bot.client();
  const WeaponSpec& spec = client.room().weapons[weapon];
  if (spec.lock_seconds > 0) {
    client.lock(weapon, std::array{target.id});
    const std::vector<LockProgress>& locks = client.cockpit().locks;
    if (locks.empty() || locks.front().progress < 1) {
      return false;
    }
  }
  return can_lock(own.pose, target.pose.position, spec) &&
         !(minds_obstacles(client.room(), client.cockpit().ship) &&
           bot.obstacles().sweep(own.pose.position, target.pose.position, 0));
}

int keep_locking(lua_State* lua, int /*status*/, lua_KContext looks_left) {
  Behaviour& behaviour = Behaviour::of(lua);
  Client& client = behaviour.bot().client();
  const auto weapon = optional_weapon(lua, 3, client);
  const auto target = find_ship(client, optional_ship_id(lua, 2));
  const auto own = client.newest_own_ship();
  if (!weapon || !own || !target || looks_left == 0) {
    client.lock(0, {});
    return fail_after_a_look(lua);
  }

  behaviour.bot().set_task(Chasing{target->id});
  if (try_to_lock(behaviour.bot(), *own, *target, *weapon)) {
    return give_result(lua, true);
  }
  behaviour.wait(kLookInterval);
  return lua_yieldk(lua, 0, looks_left - 1, keep_locking);
}

int bot_lock(lua_State* lua) {
  const Client& client = Behaviour::of(lua).bot().client();
  const auto weapon = optional_weapon(lua, 3, client);
  const Duration timed = from_seconds(weapon ? client.room().weapons[*weapon].lock_seconds : 0);
  return keep_locking(lua, LUA_OK, (kLockPatience + timed) / kLookInterval);
}

int bot_lead(lua_State* lua) {
  const Client& client = Behaviour::of(lua).bot().client();
  const auto weapon = optional_weapon(lua, 3, client);
  const auto own = client.newest_own_ship();
  return own && weapon ? give_result(lua, lead_argument(lua, 2, client, *own, *weapon))
                       : give_result(lua, Value{});
}

int fire_when_possible(lua_State* lua, int /*status*/, lua_KContext /*context*/) {
  Behaviour& behaviour = Behaviour::of(lua);
  Bot& bot = behaviour.bot();
  const MissileId missile = optional_missile_id(lua, 2);
  const ShipId ship = missile == MissileId::none ? optional_ship_id(lua, 2) : ShipId::none;
  const auto weapon = optional_weapon(lua, 3, bot.client());

  // Skipping the shot would hide a stalled server. It goes late instead, and is timed as late.
  if (bot.unanswered_shots() >= kMaxUnansweredShots) {
    behaviour.hold_until(Time::clock::now() + kLookInterval);
    return lua_yieldk(lua, 0, 0, fire_when_possible);
  }
  const auto own = bot.client().newest_own_ship();
  if (!own || !weapon) {
    return give_result(lua, false);
  }

  glm::vec3 aim = nose_of(own->pose.rotation);
  if (!lua_isnoneornil(lua, 4)) {
    aim = check_vector(lua, 4);
  } else if (missile != MissileId::none) {
    aim = lead_argument(lua, 2, bot.client(), *own, *weapon);
  }
  return give_result(lua, bot.fire(*weapon, aim, ship, missile, behaviour.clock()));
}

int bot_fire(lua_State* lua) {
  return fire_when_possible(lua, LUA_OK, 0);
}

/// The nearest few that are `wanted`.
template <class Test>
std::vector<const MissileView*> nearest_missiles(Bot& bot, const ShipView& own, std::size_t most,
                                                 Test wanted) {
  std::vector<const MissileView*> found;
  for (const MissileView& missile : bot.sample().missiles) {
    if (wanted(missile)) {
      found.push_back(&missile);
    }
  }
  const auto kept = found.begin() + static_cast<std::ptrdiff_t>(std::min(most, found.size()));
  std::ranges::partial_sort(found, kept, {}, [&](const MissileView* missile) {
    return glm::distance(missile->pose.position, own.pose.position);
  });
  found.erase(kept, found.end());
  return found;
}

glm::vec3 velocity_of(const MissileView& missile) {
  return nose_of(missile.pose.rotation) * missile.speed;
}

/// From the missile to the ship, both as of the newest snapshot.
glm::vec3 line_from(const MissileView& missile, const ShipView& own, const Client& client) {
  return own.pose.position - missile.pose.position - velocity_of(missile) * missile_age(client);
}

void push_threat(lua_State* lua, const Client& client, const ShipView& own,
                 const MissileView& missile) {
  const float seconds =
      seconds_to_meet(line_from(missile, own, client), velocity_of(missile) - own.velocity);
  lua_createtable(lua, 0, 8);
  set_field(lua, "missile", missile.id);
  set_field(lua, "owner", missile.owner);
  set_field(lua, "weapon", client.room().weapons[missile.weapon].name);
  set_field(lua, "position", missile.pose.position);
  set_field(lua, "velocity", velocity_of(missile));
  set_field(lua, "distance", glm::distance(own.pose.position, missile.pose.position));
  set_field(lua, "seconds", std::max(seconds - lag_seconds(client), 0.0F));
  set_field(lua, "chasing", missile.target == own.id);
}

int bot_incoming(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const Client& client = bot.client();
  if (const auto own = client.newest_own_ship()) {
    const auto chases = [&](const MissileView& missile) { return missile.target == own->id; };
    if (const auto nearest = nearest_missiles(bot, *own, 1, chases); !nearest.empty()) {
      push_threat(lua, client, *own, *nearest.front());
      return 1;
    }
  }
  return give_result(lua, Value{});
}

int bot_threats(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  const Client& client = bot.client();
  lua_newtable(lua);
  const auto own = client.newest_own_ship();
  const RosterEntry* entry = own ? find_entry(client, own->id) : nullptr;
  if (entry == nullptr) {
    return 1;
  }

  // Sampling may move the roster's entries.
  const auto threatens = [&, team = entry->team,
                          radius = entry->radius](const MissileView& missile) {
    const WeaponSpec& weapon = client.room().weapons[missile.weapon];
    if (missile.target == own->id) {
      return true;
    }
    if (missile.owner == own->id || weapon.damage == 0 ||
        !passes_within(line_from(missile, *own, client), velocity_of(missile) - own->velocity,
                       2 * radius + weapon.radius + weapon.blast_radius)) {
      return false;
    }
    const RosterEntry* owner = find_entry(client, missile.owner);
    return team == 0 || owner == nullptr || owner->team != team;
  };
  lua_Integer count = 0;
  for (const MissileView* missile : nearest_missiles(bot, *own, kMaxThreats, threatens)) {
    push_threat(lua, client, *own, *missile);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int bot_events(lua_State* lua) {
  Bot& bot = Behaviour::of(lua).bot();
  bot.sample();
  const std::vector<WeaponSpec>& weapons = bot.client().room().weapons;
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const Event& event : bot.take_events()) {
    lua_createtable(lua, 0, 6);
    set_field(lua, "type", name_of(event.type));
    set_field(lua, "ship", event.ship);
    set_field(lua, "by", event.by);
    set_field(lua, "position", event.position);
    if (event.missile != MissileId::none && event.weapon < weapons.size()) {
      set_field(lua, "missile", event.missile);
      set_field(lua, "weapon", weapons[event.weapon].name);
    }
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

constexpr std::array kWeaponMethods{
    luaL_Reg{"weapons", bot_weapons},
    luaL_Reg{"ammunition", bot_ammunition},
    luaL_Reg{"is_ready", bot_is_ready},
    luaL_Reg{"locks", bot_lock_list<&Cockpit::locks>},
    luaL_Reg{"warnings", bot_lock_list<&Cockpit::warnings>},
    luaL_Reg{"set_locks", bot_set_locks},
    luaL_Reg{"lock", bot_lock},
    luaL_Reg{"lead", bot_lead},
    luaL_Reg{"fire", bot_fire},
    luaL_Reg{"incoming", bot_incoming},
    luaL_Reg{"threats", bot_threats},
    luaL_Reg{"events", bot_events},
};

}  // namespace

std::span<const luaL_Reg> weapon_methods() {
  return kWeaponMethods;
}

}  // namespace homing::bots
