#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>

#include "arena/match.hpp"
#include "scripting/script.hpp"

#define EXPECT_HAS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

namespace homing {

/// A game's folder, and a match under its main.lua.
class Scripted : public testing::Test {
 protected:
  Scripted() {
    std::string pattern = (std::filesystem::temp_directory_path() / "homing-lua-XXXXXX").string();
    root = mkdtemp(pattern.data());
    folder = root / "game";
    settings.room.teams = {"red", "blue"};
    settings.room.weapons = {{.name = "dart", .speed = 30}, {.name = "mine", .lifetime = 0.1F}};
  }

  ~Scripted() override { std::filesystem::remove_all(root); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << text;
  }

  std::shared_ptr<const GameScript> load(const std::string& text) const {
    write("main.lua", text);
    return load_game_script(folder / "main.lua", settings);
  }

  /// Empty if it loads.
  std::string load_error(const std::string& text) const {
    try {
      load(text);
    } catch (const ScriptError& error) {
      return error.what();
    }
    return "";
  }

  void start(const std::string& text) { start(load(text)); }

  void start(std::shared_ptr<const GameScript> script) {
    printed = errors = stopped = "";
    const auto log = [this](ScriptLogKind kind, std::string_view text) {
      std::string& lines = kind == ScriptLogKind::print   ? printed
                           : kind == ScriptLogKind::error ? errors
                                                          : stopped;
      lines.append(text).append("\n");
      on_log();
    };
    match.emplace(settings, make_script_rules(std::move(script), "hangar", log));
  }

  /// Runs `body` as on_message, from its second line, for a player called ada.
  void run_in_hook(const std::string& body) {
    start("function on_message(game, ship, kind, data)\n" + body + "\nend");
    ada = match->join("ada", 0);
    match->deliver(ada, {.kind = "go"});
    match->step();
  }

  void run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      match->step();
    }
  }

  std::filesystem::path root;
  std::filesystem::path folder;
  GameSettings settings;
  std::optional<Match> match;
  ShipId ada = ShipId::none;
  std::string printed;
  std::string errors;
  std::string stopped;
  std::function<void()> on_log = [] {};
};

}  // namespace homing
