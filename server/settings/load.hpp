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

/// Throws SettingsError.
Settings load_settings(const SettingsSources& sources);

/// As load_settings, with `toml` as the text of the file. It opens no file, so it leaves
/// `auth.secret_file` unread, and it gives no warnings.
Settings parse_settings(std::string_view toml, const SettingsSources& sources = {});

/// Every setting but the secret, as TOML that reads back the same.
std::string to_toml(const Settings& settings);

}  // namespace homing
