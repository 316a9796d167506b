#include "script/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace homing::script {
namespace {

constexpr std::size_t kMaxValueDepth = 16;
constexpr std::size_t kMaxValueBytes = 256 << 10;

/// What each value counts for beside its text.
constexpr std::size_t kBytesPerValue = 16;

class ValueReader {
 public:
  ValueReader(lua_State* lua, int argument) : lua_(lua), argument_(argument) {}

  Value read(int index) {
    count_bytes(kBytesPerValue);
    switch (lua_type(lua_, index)) {
      case LUA_TNONE:
      case LUA_TNIL:
        return {};
      case LUA_TBOOLEAN:
        return lua_toboolean(lua_, index) != 0;
      case LUA_TNUMBER:
        return read_number(index);
      case LUA_TSTRING:
        return read_text(index);
      case LUA_TTABLE:
        return read_table(lua_absindex(lua_, index));
      default:
        refuse(fmt::format("a {} cannot leave the script", luaL_typename(lua_, index)));
    }
  }

 private:
  Value read_number(int index) {
    if (lua_isinteger(lua_, index) != 0) {
      return std::int64_t{lua_tointeger(lua_, index)};
    }
    if (!std::isfinite(lua_tonumber(lua_, index))) {
      refuse("a number must be finite");
    }
    return lua_tonumber(lua_, index);
  }

  /// From a copy, since reading a number as text changes it, which would confuse `next`.
  std::string read_text(int index) {
    lua_pushvalue(lua_, index);
    count_bytes(check_text(lua_, -1).size());
    std::string text(check_text(lua_, -1));
    lua_pop(lua_, 1);
    return text;
  }

  Value read_table(int table) {
    if (std::ranges::count(open_tables_, lua_topointer(lua_, table)) > 0) {
      refuse("a table holds itself");
    }
    if (open_tables_.size() == kMaxValueDepth) {
      refuse(fmt::format("tables may nest at most {} deep", kMaxValueDepth));
    }
    luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
    open_tables_.push_back(lua_topointer(lua_, table));

    ValueTable fields;
    bool has_text_key = false;
    for_each_pair(table, [&] {
      has_text_key = has_text_key || lua_isinteger(lua_, -2) == 0;
      if (lua_isstring(lua_, -2) == 0) {
        refuse(fmt::format("a key must be text or a number, not a {}", luaL_typename(lua_, -2)));
      }
      const auto [field, is_new] = fields.try_emplace(read_text(-2));
      if (!is_new) {
        refuse(fmt::format("the key {} is there both as text and as a number", field->first));
      }
      field->second = read(-1);
    });
    open_tables_.pop_back();
    return has_text_key ? Value(std::move(fields)) : as_list_if_whole(std::move(fields));
  }

  /// As pairs() goes, with each key and value on top of the stack.
  template <typename Visit>
  void for_each_pair(int table, Visit visit) {
    if (luaL_getmetafield(lua_, table, "__pairs") == LUA_TNIL) {
      for (lua_pushnil(lua_); lua_next(lua_, table) != 0; lua_pop(lua_, 1)) {
        visit();
      }
      return;
    }

    lua_pushvalue(lua_, table);
    lua_call(lua_, 1, 3);
    while (true) {
      lua_pushvalue(lua_, -3);
      lua_pushvalue(lua_, -3);
      lua_rotate(lua_, -3, -1);
      lua_call(lua_, 2, 2);
      if (lua_isnil(lua_, -2)) {
        break;
      }
      visit();
      lua_pop(lua_, 1);
    }
    lua_pop(lua_, 4);
  }

  static Value as_list_if_whole(ValueTable fields) {
    ValueList list;
    for (std::size_t key = 1; key <= fields.size(); ++key) {
      if (!fields.contains(std::to_string(key))) {
        return fields;
      }
    }
    for (std::size_t key = 1; key <= fields.size(); ++key) {
      list.push_back(std::move(fields[std::to_string(key)]));
    }
    return list.empty() ? Value(ValueTable{}) : Value(std::move(list));
  }

  void count_bytes(std::size_t bytes) {
    if (bytes_ += bytes; bytes_ > kMaxValueBytes) {
      refuse(fmt::format("a value may hold at most {} KiB", kMaxValueBytes >> 10U));
    }
  }

  [[noreturn]] void refuse(const std::string& fault) {
    luaL_argerror(lua_, argument_, fault.c_str());
    std::abort();  // luaL_argerror never returns, but is not declared so.
  }

  lua_State* lua_;
  int argument_;
  std::vector<const void*> open_tables_;
  std::size_t bytes_ = 0;
};

struct ValuePusher {
  lua_State* lua;

  void operator()(std::monostate /*nothing*/) const { lua_pushnil(lua); }

  void operator()(const ValueTable& table) const {
    lua_createtable(lua, 0, static_cast<int>(table.size()));
    for (const auto& [key, value] : table) {
      push(lua, key);
      push(lua, value);
      lua_rawset(lua, -3);
    }
  }

  void operator()(const auto& other) const { push(lua, other); }
};

}  // namespace

void AsLua<Value>::push(lua_State* lua, const Value& value) {
  luaL_checkstack(lua, 3, nullptr);
  std::visit(ValuePusher{lua}, static_cast<const Value::variant&>(value));
}

Value check_value(lua_State* lua, int index) {
  return ValueReader(lua, index).read(index);
}

std::optional<ShipId> to_ship_id(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) {
    return ShipId::none;
  }
  lua_istable(lua, index) ? void(lua_getfield(lua, index, "id")) : lua_pushvalue(lua, index);
  int is_whole = 0;
  const lua_Integer id = lua_tointegerx(lua, -1, &is_whole);
  lua_pop(lua, 1);
  if (is_whole == 0 || id < 0 || id > std::numeric_limits<std::uint32_t>::max()) {
    return std::nullopt;
  }
  return static_cast<ShipId>(id);
}

ShipId optional_ship_id(lua_State* lua, int index) {
  const auto ship = to_ship_id(lua, index);
  luaL_argexpected(lua, ship.has_value(), index, "a ship or its id");
  return *ship;
}

std::vector<ShipId> check_ship_ids(lua_State* lua, int index, std::size_t most) {
  const int top = lua_gettop(lua);
  luaL_argexpected(lua, lua_istable(lua, index) && lua_getfield(lua, index, "id") == LUA_TNIL,
                   index, "a list of ships");
  std::vector<ShipId> ships;
  while (ships.size() < most && lua_rawgeti(lua, index, std::ssize(ships) + 1) != LUA_TNIL) {
    const std::optional<ShipId> ship = to_ship_id(lua, lua_gettop(lua));
    luaL_argexpected(lua, ship.has_value(), index, "a list of ships");
    ships.push_back(*ship);
    lua_pop(lua, 1);
  }
  lua_settop(lua, top);
  return ships;
}

}  // namespace homing::script
