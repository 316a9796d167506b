#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "settings/load.hpp"

namespace homing {

inline const std::filesystem::path& project_root() {
  static const auto root = std::filesystem::path(HOMING_TESTS_DIR).parent_path();
  return root;
}

/// A file that lasts as long as this does.
class ScratchFile {
 public:
  ScratchFile(std::string_view name, std::string_view text)
      : path_(testing::TempDir() + std::to_string(getpid()) + "-" + std::string(name)) {
    std::ofstream(path_, std::ios::binary) << text;
  }
  ~ScratchFile() { std::filesystem::remove(path_); }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// The message of the SettingsError that `load` throws.
template <typename Load>
std::string error_from(const Load& load) {
  try {
    load();
  } catch (const SettingsError& error) {
    return error.what();
  }
  return "accepted";
}

inline std::string error_of(std::string_view toml, SettingsSources sources = {}) {
  sources.file = "game.toml";
  return error_from([&] { parse_settings(toml, sources); });
}

}  // namespace homing
