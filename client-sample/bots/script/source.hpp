#pragma once

#include <span>
#include <string>
#include <string_view>

namespace homing::bots {

struct ScenarioSource {
  std::string name;
  std::string text;
};

struct BuiltIn {
  std::string_view name;
  std::string_view text;
};

/// The files of the scenarios folder, which the build embeds.
std::span<const BuiltIn> built_in_scenarios();

/// A built-in name, or else a file's path. Throws ScriptError.
ScenarioSource read_scenario(const std::string& name);

/// Drops what editors put around a file's text. Throws ScriptError for what is not UTF-8 text.
std::string as_lua_text(std::string bytes, const std::string& name);

}  // namespace homing::bots
