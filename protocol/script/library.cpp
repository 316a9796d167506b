// Lua's hooks do not run inside a library function, so one that can loop for as long as its
// arguments say is replaced by one that lets the Sandbox check it. tests/fuzz/lua_library.cpp holds
// the replacements to Lua's own.

#include "script/library.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>

#include "script/lua.hpp"
#include "script/patterns.hpp"
#include "script/sandbox.hpp"

namespace homing::script {
namespace {

constexpr std::size_t kMaxPrintedBytes = 1 << 16;

/// For a function whose first upvalue is the one that it replaces.
int call_original(lua_State* lua) {
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

int print_line(lua_State* lua) {
  std::string line;
  for (int index = 1, count = lua_gettop(lua); index <= count; ++index) {
    luaL_tolstring(lua, index, nullptr);
    line.append(index > 1 ? " " : "").append(check_text(lua, -1).substr(0, kMaxPrintedBytes));
    lua_pop(lua, 1);
    if (line.size() >= kMaxPrintedBytes) {
      break;
    }
  }
  Sandbox::of(lua).outside().print(line);
  return 0;
}

/// Lua runs finalizers with its hooks off, out of reach of the limits.
int set_metatable_without_finalizer(lua_State* lua) {
  lua_settop(lua, 2);
  if (lua_istable(lua, 2)) {
    lua_pushliteral(lua, "__gc");
    luaL_argcheck(lua, lua_rawget(lua, 2) == LUA_TNIL, 2, "__gc is not available");
    lua_pop(lua, 1);
  }
  return call_original(lua);
}

int draw_random(lua_State* lua) {
  const auto& draw = Sandbox::of(lua).outside().random;
  if (lua_isnone(lua, 1)) {
    lua_pushnumber(lua, draw());
    return 1;
  }
  const int last = lua_isnone(lua, 2) ? 1 : 2;
  const lua_Integer low = last == 1 ? 1 : luaL_checkinteger(lua, 1);
  const lua_Integer high = luaL_checkinteger(lua, last);
  luaL_argcheck(lua, low <= high, last, "interval is empty");

  const auto first = static_cast<std::uint64_t>(low);
  const std::uint64_t width = static_cast<std::uint64_t>(high) - first;
  luaL_argcheck(lua, width < std::uint64_t{1} << 53U, last, "interval is too large");
  const auto offset = static_cast<std::uint64_t>(draw() * static_cast<double>(width + 1));
  const std::uint64_t drawn = first + offset;
  lua_pushinteger(lua, static_cast<lua_Integer>(drawn));
  return 1;
}

/// For a function that reads each of any number of strings, which may all be the same long one.
/// The second upvalue is how many bytes they may come to.
int call_with_bounded_text(lua_State* lua) {
  lua_Integer bytes_left = lua_tointeger(lua, lua_upvalueindex(2));
  for (int index = 1, count = lua_gettop(lua); index <= count; ++index) {
    if (lua_type(lua, index) == LUA_TSTRING) {
      bytes_left -= static_cast<lua_Integer>(lua_rawlen(lua, index));
      luaL_argcheck(lua, bytes_left >= 0, index, "too much text for one call");
    }
  }
  return call_original(lua);
}

/// Copies what it has so far, so that the time goes by the result's size and not by the count.
int repeat_string(lua_State* lua) {
  const std::string_view text = check_text(lua, 1);
  const lua_Integer count = luaL_checkinteger(lua, 2);
  const std::string_view separator = optional_text(lua, 3);
  const std::size_t period = text.size() + separator.size();
  if (count <= 0 || period == 0) {
    lua_pushliteral(lua, "");
    return 1;
  }
  if (period > static_cast<std::size_t>(std::numeric_limits<int>::max() / count)) {
    raise_error(lua, "resulting string too large");
  }

  const std::size_t size = period * static_cast<std::size_t>(count);
  luaL_Buffer buffer;
  char* bytes = luaL_buffinitsize(lua, &buffer, size);
  std::ranges::copy(separator, std::ranges::copy(text, bytes).out);
  for (std::size_t done = period; done < size; done *= 2) {
    std::memcpy(bytes + done, bytes, std::min(done, size - done));
  }
  luaL_pushresultsize(&buffer, size - separator.size());
  return 1;
}

/// Lua's integers wrap round.
lua_Integer plus(lua_Integer one, lua_Integer other) {
  return static_cast<lua_Integer>(static_cast<lua_Unsigned>(one) +
                                  static_cast<lua_Unsigned>(other));
}

lua_Integer length_of_list(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  return luaL_len(lua, 1);
}

/// Copies `count` items of the first argument to the table at `target`, the last first if asked.
void copy_items(lua_State* lua, lua_Integer from, lua_Integer count, int target, lua_Integer to,
                bool backward) {
  Sandbox& sandbox = Sandbox::of(lua);
  for (lua_Integer done = 0; done < count; ++done) {
    const lua_Integer offset = backward ? count - 1 - done : done;
    lua_geti(lua, 1, plus(from, offset));
    lua_seti(lua, target, plus(to, offset));
    sandbox.step(lua);
  }
}

int insert_item(lua_State* lua) {
  const lua_Integer end = plus(length_of_list(lua), 1);
  if (lua_gettop(lua) != 2 && lua_gettop(lua) != 3) {
    raise_error(lua, "wrong number of arguments to 'insert'");
  }
  lua_Integer place = end;
  if (lua_gettop(lua) == 3) {
    place = luaL_checkinteger(lua, 2);
    luaL_argcheck(lua, place >= 1 && place <= end, 2, "position out of bounds");
    copy_items(lua, place, end - place, 1, plus(place, 1), true);
  }
  lua_seti(lua, 1, place);
  return 0;
}

int remove_item(lua_State* lua) {
  const lua_Integer size = length_of_list(lua);
  const lua_Integer place = luaL_optinteger(lua, 2, size);
  luaL_argcheck(lua, place == size || (place >= 1 && place - 1 <= size), 2,
                "position out of bounds");
  lua_geti(lua, 1, place);
  copy_items(lua, plus(place, 1), size - place, 1, place, false);
  lua_pushnil(lua);
  lua_seti(lua, 1, std::max(place, size));
  return 1;
}

int move_items(lua_State* lua) {
  const lua_Integer first = luaL_checkinteger(lua, 2);
  const lua_Integer last = luaL_checkinteger(lua, 3);
  const lua_Integer to = luaL_checkinteger(lua, 4);
  const int target = lua_isnoneornil(lua, 5) ? 1 : 5;
  luaL_checktype(lua, 1, LUA_TTABLE);
  luaL_checktype(lua, target, LUA_TTABLE);

  if (first <= last) {
    luaL_argcheck(lua, first > 0 || last < LUA_MAXINTEGER + first, 3, "too many elements to move");
    luaL_argcheck(lua, to <= LUA_MAXINTEGER - (last - first), 4, "destination wrap around");
    const bool overlaps = to > first && to <= last && lua_compare(lua, 1, target, LUA_OPEQ) != 0;
    copy_items(lua, first, last - first + 1, target, to, overlaps);
  }
  lua_pushvalue(lua, target);
  return 1;
}

int concatenate_items(lua_State* lua) {
  const lua_Integer size = length_of_list(lua);
  const std::string_view separator = optional_text(lua, 2);
  const lua_Integer first = luaL_optinteger(lua, 3, 1);
  const lua_Integer last = luaL_optinteger(lua, 4, size);

  Sandbox& sandbox = Sandbox::of(lua);
  luaL_Buffer buffer;
  luaL_buffinit(lua, &buffer);
  for (lua_Integer index = first; index <= last; ++index) {
    if (lua_geti(lua, 1, index); lua_isstring(lua, -1) == 0) {
      luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                 luaL_typename(lua, -1), index);
    }
    luaL_addvalue(&buffer);
    if (index == last) {
      break;
    }
    luaL_addlstring(&buffer, separator.data(), separator.size());
    sandbox.step(lua);
  }
  luaL_pushresult(&buffer);
  return 1;
}

int unpack_items(lua_State* lua) {
  const lua_Integer first = luaL_optinteger(lua, 2, 1);
  const lua_Integer last = lua_isnoneornil(lua, 3) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 3);
  if (first > last) {
    return 0;
  }
  const lua_Unsigned span = static_cast<lua_Unsigned>(last) - static_cast<lua_Unsigned>(first);
  if (span >= LUAI_MAXSTACK || lua_checkstack(lua, static_cast<int>(span) + 2) == 0) {
    raise_error(lua, "too many results to unpack");
  }

  Sandbox& sandbox = Sandbox::of(lua);
  const int count = static_cast<int>(span) + 1;
  for (int offset = 0; offset < count; ++offset) {
    lua_geti(lua, 1, first + offset);
    sandbox.step(lua);
  }
  return count;
}

/// Always gives Lua's sort a function to compare with, since each call is a step.
int sort_items(lua_State* lua) {
  if (lua_gettop(lua) > 0 && lua_isnoneornil(lua, 2)) {
    lua_settop(lua, 1);
    lua_pushcfunction(lua, [](lua_State* same) {
      lua_pushboolean(same, lua_compare(same, 1, 2, LUA_OPLT));
      return 1;
    });
  }
  return call_original(lua);
}

struct Replacement {
  const char* library;
  const char* name;
  lua_CFunction function;  ///< Null removes it.
};

constexpr Replacement kReplacements[] = {
    {"_G", "collectgarbage", nullptr},
    {"_G", "dofile", nullptr},
    {"_G", "load", nullptr},
    {"_G", "loadfile", nullptr},
    {"_G", "warn", nullptr},
    {"_G", "xpcall", nullptr},  // A handler that is called for a limit runs with the hooks off.
    {"_G", "print", print_line},
    {"_G", "setmetatable", set_metatable_without_finalizer},
    {"math", "max", call_with_bounded_text},
    {"math", "min", call_with_bounded_text},
    {"math", "random", draw_random},
    {"math", "randomseed", nullptr},
    {"string", "char", call_with_bounded_text},
    {"string", "find", find_pattern},
    {"string", "format", call_with_bounded_text},
    {"string", "gmatch", iterate_matches},
    {"string", "gsub", replace_matches},
    {"string", "match", match_pattern},
    {"string", "pack", call_with_bounded_text},
    {"string", "rep", repeat_string},
    {"table", "concat", concatenate_items},
    {"table", "insert", insert_item},
    {"table", "move", move_items},
    {"table", "remove", remove_item},
    {"table", "sort", sort_items},
    {"table", "unpack", unpack_items},
    {"utf8", "char", call_with_bounded_text},
};

}  // namespace

void open_library(lua_State* lua, std::size_t string_bytes) {
  for (const luaL_Reg& library :
       {luaL_Reg{LUA_GNAME, luaopen_base}, luaL_Reg{LUA_TABLIBNAME, luaopen_table},
        luaL_Reg{LUA_STRLIBNAME, luaopen_string}, luaL_Reg{LUA_UTF8LIBNAME, luaopen_utf8},
        luaL_Reg{LUA_MATHLIBNAME, luaopen_math}}) {
    luaL_requiref(lua, library.name, library.func, 1);
    lua_pop(lua, 1);
  }

  for (const auto& [library, name, function] : kReplacements) {
    lua_getglobal(lua, library);
    if (function == nullptr) {
      lua_pushnil(lua);
    } else {
      lua_getfield(lua, -1, name);
      lua_pushinteger(lua, 2 * static_cast<lua_Integer>(string_bytes));
      lua_pushcclosure(lua, function, 2);
    }
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
  }
}

}  // namespace homing::script
