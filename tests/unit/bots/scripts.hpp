#pragma once

#include <string>

#include "bots/script/scenario.hpp"

namespace homing::bots {

inline Scenario load_text(const std::string& text) {
  Interpreter interpreter({"test.lua", script::as_lua_text(text, "test.lua")});
  return load_scenario(interpreter);
}

/// Empty if the text loads.
inline std::string error_of(const std::string& text) {
  try {
    load_text(text);
  } catch (const ScriptError& error) {
    return error.what();
  }
  return "";
}

inline const std::string kOneGroup = "group { behaviour = function() end }";

}  // namespace homing::bots

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
