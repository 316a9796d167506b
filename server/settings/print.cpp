#include <fmt/core.h>

#include "settings/load.hpp"
#include "settings/schema.hpp"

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

}  // namespace

std::string to_toml(const Settings& settings) {
  Settings copy = settings;
  if (!copy.auth.secret_file.empty()) {
    copy.auth.secret.clear();
  }
  const SettingsSchema schema = schema_of(copy);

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
  for (const SettingList& list : schema.lists) {
    for (std::size_t index = 0; index < list.size(); ++index) {
      toml += fmt::format("\n[[{}]]\n{}", list.name, toml_lines(list.keys_of_entry(index)));
    }
  }
  return toml;
}

}  // namespace homing
