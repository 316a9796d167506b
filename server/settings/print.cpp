#include <fmt/core.h>

#include "settings/game_table.hpp"
#include "settings/load.hpp"
#include "settings/schema.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

std::string toml_lines(const std::vector<SettingKey>& keys) {
  std::string lines;
  for (const SettingKey& key : keys) {
    const auto* text = std::get_if<field::Text>(&key.field);
    if (const std::optional<std::string> value = field::written(key.field)) {
      lines += fmt::format("{} = {}\n", key.name, *value);
    } else if (text != nullptr && text->value->empty()) {
      lines += fmt::format("{} = \"\"\n", key.name);
    } else if (text != nullptr) {
      lines +=
          fmt::format("# {} is set and is not shown. Give it again with this file.\n", key.name);
    }
  }
  return lines;
}

std::string toml_of(const SettingsSchema& schema, const Settings& settings) {
  // An empty list is a plain key, which would belong to any section above it.
  std::string toml;
  for (const SettingList& list : schema.lists) {
    if (list.size() == 0) {
      toml += fmt::format("{} = []\n", list.name);
    }
  }
  for (const SettingSection& section : schema.sections) {
    toml += fmt::format("\n[{}]\n{}", section.name, toml_lines(section.keys));
  }
  toml +=
      fmt::format("\n[{}]\n{}\n[{}]\n", kGameTable, game_lines(settings.game.config), kModesTable);
  for (const auto& [name, file] : settings.mode_files) {
    toml += fmt::format("{} = {}\n", toml_key(name), quote_text(file));
  }
  for (const SettingList& list : schema.lists) {
    for (std::size_t index = 0; index < list.size(); ++index) {
      toml += fmt::format("\n[[{}]]\n{}", list.name, toml_lines(list.keys_of_entry(index)));
    }
  }
  return toml;
}

/// Unlike field::written, it gives a secret too.
std::optional<std::string> comparable(const field::Any& field) {
  const auto* text = std::get_if<field::Text>(&field);
  return text != nullptr ? *text->value : field::written(field);
}

}  // namespace

std::string to_toml(const Settings& settings) {
  Settings copy = settings;
  for (const SecretSetting& secret : secrets_of(copy)) {
    if (!secret.file->empty()) {
      secret.value->clear();
    }
  }
  return toml_of(schema_of(copy), copy);
}

std::string mode_to_toml(Settings settings) {
  settings.mode_files.clear();
  SettingsSchema schema = schema_of(settings);
  for (SettingSection& section : schema.sections) {
    std::erase_if(section.keys, [](const SettingKey& key) { return key.scope != Scope::mode; });
  }
  return toml_of(schema, settings);
}

std::vector<std::string> server_wide_differences(Settings one, Settings other) {
  const std::vector<SettingSection> ones = schema_of(one).sections;
  const std::vector<SettingSection> others = schema_of(other).sections;

  std::vector<std::string> paths;
  for (std::size_t section = 0; section < ones.size(); ++section) {
    for (std::size_t index = 0; index < ones[section].keys.size(); ++index) {
      const SettingKey& key = ones[section].keys[index];
      if (key.scope == Scope::server &&
          comparable(key.field) != comparable(others[section].keys[index].field)) {
        paths.push_back(fmt::format("{}.{}", ones[section].name, key.name));
      }
    }
  }
  return paths;
}

}  // namespace homing
