#include "bots/script/source.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "bots/script/sandbox.hpp"

namespace homing::bots {
namespace {

constexpr std::size_t kMaxScenarioBytes = 1 << 20;

std::string read_scenario_file(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw ScriptError(path + ": this is a directory, not a Lua file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    std::string message = path + ": " + std::generic_category().message(errno);
    message += "; a scenario is a Lua file or one of";
    for (const BuiltIn& built_in : built_in_scenarios()) {
      message.append(" ").append(built_in.name);
    }
    throw ScriptError(message);
  }

  std::string bytes(kMaxScenarioBytes + 1, '\0');
  file.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  bytes.resize(static_cast<std::size_t>(file.gcount()));
  if (bytes.size() > kMaxScenarioBytes) {
    throw ScriptError(path + ": a scenario may hold at most 1 MB");
  }
  return bytes;
}

}  // namespace

ScenarioSource read_scenario(const std::string& name) {
  for (const BuiltIn& built_in : built_in_scenarios()) {
    if (built_in.name == name) {
      return {name, std::string(built_in.text)};
    }
  }
  return {name, as_lua_text(read_scenario_file(name), name)};
}

std::string as_lua_text(std::string bytes, const std::string& name) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    throw ScriptError(name + ":1: the file is saved as UTF-16 (\"Unicode\"); save it as UTF-8");
  }
  if (bytes.find('\0') != std::string::npos) {
    throw ScriptError(name + ":1: the file is binary or UTF-16; save it as UTF-8 text");
  }

  if (bytes.starts_with("\xEF\xBB\xBF")) {
    bytes.erase(0, 3);
  }
  if (bytes.starts_with("#!")) {
    bytes[0] = bytes[1] = '-';
  }
  if (bytes.ends_with('\x1A')) {  // The end-of-file mark of DOS, which `copy` still appends.
    bytes.pop_back();
  }
  return bytes;
}

}  // namespace homing::bots
