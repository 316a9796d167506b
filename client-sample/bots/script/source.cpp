#include "bots/script/source.hpp"

#include <filesystem>

namespace homing::bots {

script::Source read_scenario(const std::string& name) {
  std::string names;
  for (const BuiltIn& built_in : built_in_scenarios()) {
    if (built_in.name == name) {
      return {name, std::string(built_in.text)};
    }
    names.append(" ").append(built_in.name);
  }
  if (std::error_code error; !std::filesystem::exists(std::filesystem::status(name, error))) {
    throw ScriptError(name + ": " + error.message() + "; a scenario is a Lua file or one of" +
                      names);
  }
  return script::read_source(name);
}

}  // namespace homing::bots
