// Any settings are either refused with a SettingsError, or print as TOML that reads back the same.

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "settings/load.hpp"

/// The input is a file. Each NUL after that starts a variable or a --set pair.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);

  homing::SettingsSources sources;
  for (std::size_t at = input.find('\0'); at != std::string_view::npos;) {
    const std::size_t start = at + 1;
    at = input.find('\0', start);
    const std::string_view pair = input.substr(start, at - start);
    (pair.starts_with("HOMING_") ? sources.environment : sources.assignments).emplace_back(pair);
  }

  homing::Settings settings;
  try {
    settings = homing::parse_settings(input.substr(0, input.find('\0')), sources);
  } catch (const homing::SettingsError&) {
    return 0;
  }

  settings.auth.secret.clear();
  settings.auth.audience.clear();  // It needs a secret.
  settings.admin.token.clear();
  settings.results.token.clear();
  const std::string printed = homing::to_toml(settings);
  if (homing::to_toml(homing::parse_settings(printed)) != printed) {
    std::abort();
  }
  return 0;
}
