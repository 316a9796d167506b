// The sandbox's own string and table functions give what Lua's do, and fail when Lua's do. An input
// is four bytes that choose numbers, and then a pattern, a text and a replacement, each on a line.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "script/lua.hpp"
#include "script/sandbox.hpp"

namespace {

/// Lua's releases word some errors differently, so only the fact of one is compared.
constexpr const char* kTranscript = R"lua(
local input = ...
local fields, field = { "", "", "" }, 1
for at = 5, #input do
  local byte = input:sub(at, at)
  if byte == "\n" and field < 3 then field = field + 1 else fields[field] = fields[field] .. byte end
end
local pattern, text, replacement = fields[1], fields[2], fields[3]

local function number(at)
  local byte = input:byte(at) or 0
  local extremes = { math.maxinteger, math.maxinteger - 1, math.mininteger, math.mininteger + 1 }
  return extremes[byte - 251] or byte % 16 < 15 and byte % 16 - 4 or nil
end
local a, b, c = number(1), number(2), number(3)

local transcript = ""
local function note(ok, ...)
  for index = 1, ok and select("#", ...) or 0 do
    local value = select(index, ...)
    transcript = transcript .. type(value) .. (type(value) == "table" and "" or tostring(value))
  end
  transcript = transcript .. (ok and "\n" or "failed\n")
end

note(pcall(string.find, text, pattern, a))
note(pcall(string.find, text, pattern, a, true))
note(pcall(string.match, text, pattern, a))
note(pcall(string.gsub, text, pattern, replacement, b))
note(pcall(string.gsub, text, pattern, { a = "A", b = false, c = {}, 7 }))
note(pcall(string.gsub, text, pattern, function(...) note(true, ...) return (select(-1, ...)) end))
note(pcall(function()
  local next_match = text:gmatch(pattern, a)
  for _ = 0, #text + 1 do note(true, next_match()) end
end))
note(pcall(string.rep, text, (a or 0) % 7 - 1, replacement))

-- Each read and write of this list goes into the transcript, in order.
local function list()
  local items = { text:byte(1, (input:byte(4) or 0) % 8) }
  return setmetatable({}, {
    __len = function() return #items end,
    __index = function(_, key) note(true, "get", key) return items[key] end,
    __newindex = function(_, key, value) note(true, "set", key, value) items[key] = value end,
  })
end
note(pcall(table.insert, list(), a))
note(pcall(table.insert, list(), a, b))
note(pcall(table.remove, list(), a))
note(pcall(table.concat, list(), replacement, a, b))
note(pcall(table.unpack, list(), a, b))
note(pcall(table.sort, list()))
if a and b and b / 2 - a / 2 < 100 then
  note(pcall(table.move, list(), a, b, c))
  note(pcall(table.move, list(), a, b, c, list()))
end
return transcript
)lua";

std::string transcript_of(lua_State* lua, std::string_view input) {
  luaL_loadstring(lua, kTranscript);
  lua_pushlstring(lua, input.data(), input.size());
  lua_call(lua, 1, 1);
  return std::string(homing::script::check_text(lua, -1));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace homing::script;
  const std::string_view input(reinterpret_cast<const char*>(data), size);

  std::string ours;
  Sandbox sandbox("fuzz.lua",
                  {.memory_bytes = 32 << 20, .string_bytes = 1 << 20, .out_of_time = "out of time"},
                  {});
  sandbox.time().reset(std::chrono::milliseconds(100));
  try {
    sandbox.call([&](lua_State* lua) { ours = transcript_of(lua, input); });
  } catch (const homing::ScriptError&) {
    if (!sandbox.is_stopped()) {
      throw;
    }
    return 0;  // Lua's own might never end.
  }

  lua_State* plain = luaL_newstate();
  luaL_openlibs(plain);
  const std::string theirs = transcript_of(plain, input);
  lua_close(plain);
  if (ours != theirs) {
    std::cerr << "ours:\n" << ours << "\nLua's:\n" << theirs;
    std::abort();
  }
  return 0;
}
