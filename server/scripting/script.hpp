#pragma once

// A room's rules, written in Lua. docs/lua.md is the reference.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "homing/rules.hpp"
#include "script/script_error.hpp"
#include "script/sources.hpp"

namespace homing {

/// The text of a script's main file and of its modules. It never changes, so threads may share it.
class GameScript {
 public:
  explicit GameScript(script::Sources sources) : sources_(std::move(sources)) {}

  /// The main file first.
  [[nodiscard]] std::vector<std::filesystem::path> files() const { return sources_.files(); }
  [[nodiscard]] const script::Sources& sources() const { return sources_; }

 private:
  script::Sources sources_;
};

/// Reads and compiles the script with every module that it names, and opens a trial match with it.
/// Throws ScriptError.
std::shared_ptr<const GameScript> load_game_script(const std::filesystem::path& file,
                                                   const GameSettings& game);

enum class ScriptLogKind : std::uint8_t {
  print,
  error,    ///< One call was abandoned, and play goes on.
  stopped,  ///< The script will not run again, and has closed its room.
};

/// Called on the room's thread, with one short line, and at a limited rate.
using ScriptLog = std::function<void(ScriptLogKind kind, std::string_view text)>;

/// The rules of one room. They never read the disk.
std::unique_ptr<Rules> make_script_rules(std::shared_ptr<const GameScript> script,
                                         std::string room_name, ScriptLog log);

}  // namespace homing
