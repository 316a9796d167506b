#pragma once

#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>

#include "settings/schema.hpp"

namespace homing {

/// Settings while their sources are laid over one another, with where each value came from.
struct SettingsDraft {
  Settings settings = default_settings();

  /// From a path such as "weapons[0].speed" to a place such as "game.toml:12".
  std::map<std::string, std::string> origins;

  /// The paths of the text settings that some source has given a value other than "".
  std::set<std::string> once_filled;

  /// Each throws SettingsError for a wrong key, type or range. A mode's file has Scope::mode.
  void apply_file(std::string_view text, const std::string& file_name, Scope scope);
  void apply_assignment(std::string_view path, std::string_view value, const std::string& origin);

  /// Throws SettingsError at the origin of the first of `paths` that was set.
  [[noreturn]] void blame(std::initializer_list<std::string> paths, std::string_view problem) const;
};

/// Throws SettingsError if settings that are each in range do not fit together.
void cross_check(const SettingsDraft& draft);

/// For Settings::warnings: keys that do nothing as the other settings stand. They are no errors,
/// since a mode or a class may switch off what they belong to.
std::vector<std::string> keys_without_effect(const SettingsDraft& draft);

/// Throws SettingsError if an empty value has switched off a protection that a lower source had
/// set.
void refuse_emptied_protections(const SettingsDraft& draft);

/// For Settings::warnings.
std::vector<std::string> weak_protections(const SettingsDraft& draft);

}  // namespace homing
