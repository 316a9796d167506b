#include "settings/load.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <map>
#include <system_error>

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
/// be, since orchestrators set variables of that form.
void refuse_single_underscore(const SettingsSchema& schema, const std::string& variable,
                              std::string_view path) {
  for (const SettingSection& section : schema.sections) {
    for (const SettingKey& key : section.keys) {
      if (path == fmt::format("{}_{}", section.name, key.name) && !path.ends_with("_port")) {
        std::string meant = variable;
        meant.insert(meant.size() - key.name.size(), "_");
        throw SettingsError(fmt::format("{}: two underscores go between section and key, as in {}",
                                        variable, meant));
      }
    }
  }
}

bool is_in_a_list(const SettingsSchema& schema, std::string_view path) {
  return std::ranges::count(schema.lists, path.substr(0, path.find('.')), &SettingList::name) > 0;
}

void apply_variables(SettingsDraft& draft, const Variables& variables) {
  const SettingsSchema schema = schema_of(draft.settings);
  for (const auto& [name, value] : variables) {
    const std::string path = replace_each(ascii_lower(name.substr(name.find('_') + 1)), "__", ".");
    const bool is_of_a_list = is_in_a_list(schema, path);
    // A weapon may be named "port_gun".
    if (!is_of_a_list && describes_a_service(name, value)) {
      continue;
    }
    if (is_of_a_list || path.find('.') != std::string::npos) {
      // A file of variables that was saved on Windows leaves a carriage return on each value.
      draft.apply_assignment(path, trim_blanks(value), name);
    } else {
      refuse_single_underscore(schema, name, path);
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
                                           !is_in_a_list(schema_of(draft.settings), path))) {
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

SettingsDraft combine_sources(std::string_view toml, const std::string& file_name,
                              const SettingsSources& sources) {
  SettingsDraft draft;
  draft.apply_file(toml, file_name);
  apply_variables(draft, our_variables(sources.environment));
  for (const std::string& assignment : sources.assignments) {
    apply_flag(draft, assignment);
  }

  RoomSpec& room = draft.settings.game.room;
  if (!draft.origins.contains("server.snapshot_rate")) {
    room.snapshot_rate = nearest_divisor(room.tick_rate, room.snapshot_rate);
  }
  refuse_emptied_protections(draft);
  cross_check(draft);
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

void read_secret_file(SettingsDraft& draft) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  AuthSettings& auth = draft.settings.auth;

  // The path is left out of messages, in case it is the secret itself.
  const std::string described =
      draft.origins["auth.secret_file"] + ": the file that auth.secret_file names";
  const std::string text = read_small_file(auth.secret_file, described);
  auth.secret = trim_blanks(
      std::string_view(text).substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));

  if (auth.secret.empty() || !field::is_text_of_kind(auth.secret, field::TextKind::secret)) {
    throw SettingsError(fmt::format("{} {}, and must hold one line of UTF-8 text", described,
                                    flaw_in_secret(auth.secret)));
  }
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
  const Variables variables = our_variables(sources.environment);
  const auto named = variables.find("HOMING_CONFIG");
  const bool from_variable = sources.file.empty() && named != variables.end();
  const std::string file =
      from_variable ? std::string(trim_blanks(named->second)) : sources.file.string();

  SettingsDraft draft =
      combine_sources(file.empty() ? "" : read_small_file(file, file), file, sources);
  if (!draft.settings.auth.secret_file.empty()) {
    read_secret_file(draft);
  }

  draft.settings.warnings = weak_protections(draft);
  if (from_variable && file.empty()) {
    draft.settings.warnings.emplace_back("HOMING_CONFIG is empty, so no settings file was read");
  }
  return std::move(draft.settings);
}

Settings parse_settings(std::string_view toml, const SettingsSources& sources) {
  const std::string name = sources.file.empty() ? "settings" : sources.file.string();
  return combine_sources(toml, name, sources).settings;
}

}  // namespace homing
