#pragma once

// Every setting, declared once. Reading, printing and the tables of docs/settings.md walk this.

#include <functional>
#include <string_view>
#include <vector>

#include "settings/field.hpp"
#include "settings/settings.hpp"

namespace homing {

constexpr std::size_t kMaxObstacleSettings = 10000;
constexpr int kMaxDroneSettings = 4096;
constexpr double kMaxSpeedSetting = 10000;
constexpr std::size_t kMaxModes = 256;
constexpr std::size_t kMaxWeaponSettings = 64;

// The two tables whose keys are the user's own.
constexpr std::string_view kGameTable = "game";
constexpr std::string_view kModesTable = "modes";

/// A mode's file may set only what is of a mode, and a reload changes nothing else.
enum class Scope : std::uint8_t { server, mode };

struct SettingKey {
  std::string_view name;
  field::Any field;
  std::string_view help;
  Scope scope = Scope::server;
};

/// A `[name]` table.
struct SettingSection {
  std::string_view name;
  std::vector<SettingKey> keys;
};

/// A `[[name]]` list of tables.
struct SettingList {
  std::string_view name;
  std::size_t min_size = 0;
  std::size_t max_size = 0;
  std::function<std::size_t()> size;
  std::function<void(std::size_t)> reset;  ///< To this many entries with their defaults.
  std::function<std::vector<SettingKey>(std::size_t)> keys_of_entry;
};

struct SettingsSchema {
  std::vector<SettingSection> sections;
  std::vector<SettingList> lists;
};

/// The result points into `settings`.
SettingsSchema schema_of(Settings& settings);

/// A secret, which may instead be given by a file. The key of that is `key` and "_file".
struct SecretSetting {
  std::string key;
  std::string* value;
  const std::string* file;
};

/// The result points into `settings`.
std::vector<SecretSetting> secrets_of(Settings& settings);

/// A weapon's `next`.
constexpr std::string_view kNextStageTable = "weapons.next";
std::vector<SettingKey> next_stage_keys(NextStage& next);

/// In order. Empty if the list's entries have no `name`.
std::vector<std::string> entry_names(const SettingList& list);

/// What a server plays when it is told nothing.
Settings default_settings();

}  // namespace homing
