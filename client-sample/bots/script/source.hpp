#pragma once

#include <span>
#include <string>
#include <string_view>

#include "script/sources.hpp"

namespace homing::bots {

struct BuiltIn {
  std::string_view name;
  std::string_view text;
};

/// The files of the scenarios folder, which the build embeds.
std::span<const BuiltIn> built_in_scenarios();

/// A built-in name, or else a file's path. Throws ScriptError.
script::Source read_scenario(const std::string& name);

}  // namespace homing::bots
