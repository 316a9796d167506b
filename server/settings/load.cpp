#include "settings/load.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <map>
#include <numeric>
#include <system_error>
#include <utility>

#include "settings/draft.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

constexpr std::size_t kMaxSettingsFileBytes = 16 << 20;

/// The variables that start with HOMING_, by name. A list sorts before its entries.
using Variables = std::map<std::string, std::string>;

Variables our_variables(const std::vector<std::string>& environment) {
  Variables variables;
  for (const std::string& variable : environment) {
    const std::size_t equals = variable.find('=');
    if (variable.starts_with("HOMING_") && equals != std::string::npos) {
      variables[variable.substr(0, equals)] = variable.substr(equals + 1);
    }
  }
  return variables;
}

std::string replace_each(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// Kubernetes and Docker describe each service, such as one named "homing-server", in variables.
bool describes_a_service(std::string_view name, std::string_view value) {
  const auto has = [name](std::string_view part) { return name.find(part) != std::string::npos; };
  return has("_SERVICE_") || has("_PORT_") ||
         (name.ends_with("_PORT") && value.find("://") != std::string::npos);
}

/// Ignoring HOMING_AUTH_SECRET for want of an underscore would leave a server open. Ports are let
/// be, since orchestrators set variables of that form. Names such as HOMING_ADMIN_TOKEN get only a
/// warning, since a matchmaker that shares the environment may use them for itself.
void refuse_single_underscore(SettingsDraft& draft, const SettingsSchema& schema,
                              const std::string& variable, std::string_view path) {
  for (const SettingSection& section : schema.sections) {
    for (const SettingKey& key : section.keys) {
      if (path != fmt::format("{}_{}", section.name, key.name) || path.ends_with("_port")) {
        continue;
      }
      std::string meant = variable;
      meant.insert(meant.size() - key.name.size(), "_");
      const std::string advice = "two underscores go between section and key, as in " + meant;
      if (section.name != "admin" && section.name != "results" && key.name != "script") {
        throw SettingsError(fmt::format("{}: {}", variable, advice));
      }
      draft.settings.warnings.push_back(fmt::format("{} is ignored: {}", variable, advice));
    }
  }
}

/// Whether the path goes through a name of the user's choosing, as of a weapon or a mode.
bool has_free_names(const SettingsSchema& schema, std::string_view path) {
  const std::string_view table = path.substr(0, path.find('.'));
  return std::ranges::count(schema.lists, table, &SettingList::name) > 0 ||
         (table != path && (table == kGameTable || table == kModesTable));
}

void apply_variables(SettingsDraft& draft, const Variables& variables) {
  const SettingsSchema schema = schema_of(draft.settings);
  for (const auto& [name, value] : variables) {
    const std::string path = replace_each(ascii_lower(name.substr(name.find('_') + 1)), "__", ".");
    const bool is_free = has_free_names(schema, path);
    // A weapon may be named "port_gun".
    if (!is_free && describes_a_service(name, value)) {
      continue;
    }
    if (is_free || path.find('.') != std::string::npos) {
      // A file of variables that was saved on Windows leaves a carriage return on each value.
      draft.apply_assignment(path, trim_blanks(value), name);
    } else {
      refuse_single_underscore(draft, schema, name, path);
    }
  }
}

void apply_flag(SettingsDraft& draft, std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string_view key = trim_blanks(assignment.substr(0, equals));
  const std::string path = replace_each(replace_each(std::string(key), "[", "."), "]", "");

  // What is not KEY=VALUE is not repeated, since it may hold a secret. An entry's name is free
  // text.
  if (equals == std::string_view::npos || (key.find_first_of(": ") != std::string_view::npos &&
                                           !has_free_names(schema_of(draft.settings), path))) {
    throw SettingsError("command line: --set takes KEY=VALUE, as in server.tick_rate=30");
  }
  draft.apply_assignment(path, trim_blanks(assignment.substr(equals + 1)), "command line");
}

/// The divisor of `tick_rate` that differs from `wanted` by the smallest factor.
int nearest_divisor(int tick_rate, int wanted) {
  const auto factor = [wanted](double rate) { return std::max(rate / wanted, wanted / rate); };
  int nearest = 1;
  for (int rate = 2; rate <= tick_rate; ++rate) {
    if (tick_rate % rate == 0 && factor(rate) <= factor(nearest)) {
      nearest = rate;
    }
  }
  return nearest;
}

/// After the last source, so that the order of the sources does not matter to a class.
void complete_classes(Settings& settings) {
  RoomSpec& room = settings.game.room;
  room.classes.clear();
  for (const ClassSettings& given : settings.classes) {
    ShipClass& made = room.classes.emplace_back(ShipClass{given.name, room.ship});
    for (std::size_t index = 0; index < kShipFields.size(); ++index) {
      float& value = made.ship.*kShipFields[index].member;
      value = given.ship[index].value_or(value);
    }
    if (!given.weapons) {
      made.weapons.resize(room.weapons.size());
      std::iota(made.weapons.begin(), made.weapons.end(), WeaponIndex{0});
      continue;
    }
    // cross_check refuses a name that is not found.
    for (const std::string& name : *given.weapons) {
      const auto found = std::ranges::find(room.weapons, name, &WeaponSpec::name);
      made.weapons.push_back(static_cast<WeaponIndex>(found - room.weapons.begin()));
    }
  }
}

SettingsDraft combine_sources(std::string_view toml, const std::string& file_name,
                              const SettingsSources& sources) {
  SettingsDraft draft;
  draft.apply_file(toml, file_name, Scope::server);
  apply_variables(draft, our_variables(sources.environment));
  for (const std::string& assignment : sources.assignments) {
    apply_flag(draft, assignment);
  }

  RoomSpec& room = draft.settings.game.room;
  if (!draft.origins.contains("server.snapshot_rate")) {
    room.snapshot_rate = nearest_divisor(room.tick_rate, room.snapshot_rate);
  }
  refuse_emptied_protections(draft);
  for (const SecretSetting& secret : secrets_of(draft.settings)) {
    if (!secret.value->empty() && !secret.file->empty()) {
      draft.blame({secret.key + "_file"}, fmt::format("set {0} or {0}_file, not both", secret.key));
    }
  }
  complete_classes(draft.settings);
  cross_check(draft);

  std::vector<std::string>& modes = draft.settings.game.modes;
  modes.emplace_back(kDefaultMode);
  for (const auto& [name, file] : draft.settings.mode_files) {
    modes.push_back(name);
  }
  return draft;
}

/// Reads pipes too. `described` opens the message if it fails.
std::string read_small_file(const std::filesystem::path& path, std::string_view described) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 4096> block{};
  while (file && text.size() <= kMaxSettingsFileBytes) {
    file.read(block.data(), block.size());
    text.append(block.data(), file.gcount());
  }

  if (text.size() > kMaxSettingsFileBytes) {
    throw SettingsError(fmt::format("{} is over {} MiB", described, kMaxSettingsFileBytes >> 20));
  }
  if (!file.eof()) {
    const std::string reason = std::generic_category().message(errno);
    throw SettingsError(fmt::format("{} cannot be read: {}", described, reason));
  }
  return text;
}

std::string_view flaw_in_secret(std::string_view secret) {
  if (secret.empty()) {
    return "is empty";
  }
  if (secret.find('\0') != std::string_view::npos) {
    return "is UTF-16 or binary";
  }
  if (!is_printable_text(secret.substr(0, secret.find_first_of("\r\n")))) {
    return "is not printable text";
  }
  return secret.find_first_of("\r\n") != std::string_view::npos ? "has several lines"
                                                                : "is too long";
}

void read_secret_file(const SecretSetting& secret, const std::string& origin) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

  // The path is left out of messages, in case it is the secret itself.
  const std::string described = fmt::format("{}: the file that {}_file names", origin, secret.key);
  const std::string text = read_small_file(*secret.file, described);
  std::string& value = *secret.value;
  value = trim_blanks(
      std::string_view(text).substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));

  if (value.empty() || !field::is_text_of_kind(value, field::TextKind::secret)) {
    throw SettingsError(fmt::format("{} {}, and must hold one line of UTF-8 text", described,
                                    flaw_in_secret(value)));
  }
}

void read_secret_files(SettingsDraft& draft, const Settings* running) {
  Settings before = running != nullptr ? *running : Settings{};
  const std::vector<SecretSetting> secrets = secrets_of(draft.settings);
  for (std::size_t index = 0; index < secrets.size(); ++index) {
    const SecretSetting& secret = secrets[index];
    if (secret.file->empty()) {
      continue;
    }
    std::error_code unreadable;
    if (running == nullptr || std::filesystem::is_regular_file(*secret.file, unreadable)) {
      read_secret_file(secret, draft.origins[secret.key + "_file"]);
    } else {
      *secret.value = *secrets_of(before)[index].value;
    }
  }
}

std::string read_toml_file(const std::string& file, const std::string& described, bool is_reload) {
  std::error_code unreadable;
  if (is_reload && std::filesystem::is_other(file, unreadable)) {
    throw SettingsError(described + " is not a regular file, so it cannot be read again");
  }
  return read_small_file(file, described);
}

/// Empty for none.
std::string main_file_of(const SettingsSources& sources) {
  Variables variables = our_variables(sources.environment);
  return sources.file.empty() ? std::string(trim_blanks(variables["HOMING_CONFIG"]))
                              : sources.file.string();
}

SettingsDraft load_main_draft(const SettingsSources& sources, const Settings* running) {
  const std::string file = main_file_of(sources);
  SettingsDraft draft = combine_sources(
      file.empty() ? "" : read_toml_file(file, file, running != nullptr), file, sources);
  read_secret_files(draft, running);

  std::vector<std::string>& warnings = draft.settings.warnings;
  std::ranges::move(weak_protections(draft), std::back_inserter(warnings));
  std::ranges::move(keys_without_effect(draft), std::back_inserter(warnings));
  if (file.empty() && our_variables(sources.environment).contains("HOMING_CONFIG")) {
    warnings.emplace_back("HOMING_CONFIG is empty, so no settings file was read");
  }
  return draft;
}

Settings load_mode(SettingsDraft draft, const std::string& name, const std::string& file,
                   bool is_reload) {
  const std::string& origin = draft.origins.at(fmt::format("{}.{}", kModesTable, name));
  const std::string toml = read_toml_file(file, fmt::format("{}: {}", origin, file), is_reload);

  RoomSpec& room = draft.settings.game.room;
  const bool inherits_a_rate = draft.origins.erase("server.snapshot_rate") > 0;
  const int wanted_rate = inherits_a_rate ? room.snapshot_rate : RoomSpec{}.snapshot_rate;
  draft.apply_file(toml, file, Scope::mode);
  if (!draft.origins.contains("server.snapshot_rate")) {
    room.snapshot_rate = nearest_divisor(room.tick_rate, wanted_rate);
  }

  complete_classes(draft.settings);
  try {
    cross_check(draft);
  } catch (const SettingsError& error) {
    // The line to blame may be the main file's, and sound in every other mode.
    throw SettingsError(fmt::format("{} (in the mode {})", error.what(), quote_text(name)));
  }
  draft.settings.game.mode = name;
  draft.settings.warnings = keys_without_effect(draft);
  return std::move(draft.settings);
}

}  // namespace

std::vector<std::string> process_environment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    variables.emplace_back(*variable);
  }
  return variables;
}

Settings load_settings(const SettingsSources& sources) {
  return load_main_draft(sources, nullptr).settings;
}

SettingsByMode load_settings_by_mode(const SettingsSources& sources, const Settings* running) {
  const SettingsDraft draft = load_main_draft(sources, running);
  SettingsByMode loaded{.modes = {draft.settings}};
  if (const std::string file = main_file_of(sources); !file.empty()) {
    loaded.files.emplace_back(file);
  }
  for (const auto& [name, file] : draft.settings.mode_files) {
    loaded.modes.push_back(load_mode(draft, name, file, running != nullptr));
    loaded.files.emplace_back(file);

    std::vector<std::string>& warnings = loaded.modes.front().warnings;
    for (const std::string& warning : std::exchange(loaded.modes.back().warnings, {})) {
      if (std::ranges::count(warnings, warning) == 0) {
        warnings.push_back(fmt::format("{} (in the mode {})", warning, quote_text(name)));
      }
    }
  }
  return loaded;
}

Settings parse_settings(std::string_view toml, const SettingsSources& sources) {
  const std::string name = sources.file.empty() ? "settings" : sources.file.string();
  return combine_sources(toml, name, sources).settings;
}

}  // namespace homing
