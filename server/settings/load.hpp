#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "settings/settings.hpp"

namespace homing {

/// Says where a setting is wrong and what is allowed. It never holds a secret.
class SettingsError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Each beats the one above it.
struct SettingsSources {
  std::filesystem::path file;            ///< Empty is HOMING_CONFIG's file, or none.
  std::vector<std::string> environment;  ///< As NAME=VALUE.
  std::vector<std::string> assignments;  ///< As KEY=VALUE, from flags. A later one wins.
};

/// This process's variables, for SettingsSources::environment.
std::vector<std::string> process_environment();

/// The server's settings, which are also the default mode's. Throws SettingsError.
Settings load_settings(const SettingsSources& sources);

struct SettingsByMode {
  /// As load_settings gives them, and then with each mode's file. The first has all the warnings.
  std::vector<Settings> modes;
  std::vector<std::filesystem::path> files;  ///< The TOML files that were read.
};

/// A pipe can be read only once. So for a reload, give the settings that are `running`: a secret
/// that is not in a regular file then stays, and settings that are not are an error.
SettingsByMode load_settings_by_mode(const SettingsSources& sources,
                                     const Settings* running = nullptr);

/// As load_settings, with `toml` as the text of the file. It opens no file, so it leaves
/// secrets' files unread, and it gives no warnings.
Settings parse_settings(std::string_view toml, const SettingsSources& sources = {});

/// Every setting but the secrets, as TOML that reads back the same.
std::string to_toml(const Settings& settings);

/// Only what a mode may set.
std::string mode_to_toml(Settings settings);

/// The keys, such as "server.port", that no mode may set and whose values differ.
std::vector<std::string> server_wide_differences(Settings one, Settings other);

}  // namespace homing
