#include "settings/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "settings/text.hpp"

namespace homing {
namespace {

struct KnownKey {
  std::string_view table;
  std::string_view name;
};

std::vector<KnownKey> known_keys() {
  Settings settings;
  const SettingsSchema schema = schema_of(settings);

  std::vector<KnownKey> known;
  const auto add = [&known](std::string_view table, const std::vector<SettingKey>& keys) {
    known.push_back({"", table});
    for (const SettingKey& key : keys) {
      known.push_back({table, key.name});
    }
  };
  for (const SettingSection& section : schema.sections) {
    add(section.name, section.keys);
  }
  for (const SettingList& list : schema.lists) {
    list.reset(1);
    add(list.name, list.keys_of_entry(0));
  }
  add(kGameTable, {});
  add(kModesTable, {});
  NextStage next;
  for (const SettingKey& key : next_stage_keys(next)) {
    known.push_back({kNextStageTable, key.name});
  }
  return known;
}

bool holds_any(std::string_view line, std::initializer_list<std::string_view> pieces) {
  return std::ranges::any_of(
      pieces, [line](std::string_view piece) { return line.find(piece) != std::string::npos; });
}

bool has_decimal_comma(std::string_view line) {
  const std::size_t comma = line.find(',');
  const auto digit_at = [line](std::size_t at) {
    return at < line.size() && line[at] >= '0' && line[at] <= '9';
  };
  return comma != std::string_view::npos && digit_at(comma - 1) && digit_at(comma + 1) &&
         !holds_any(line, {"[", "{", "\""});
}

}  // namespace

std::string advice_on_key(std::string_view table, std::string_view key) {
  if (table == "classes" && key == "respawn_seconds") {
    return "Every class waits the same time, so set it in [ship]. Rules can respawn ships at times "
           "of their own";
  }
  const std::string typed = ascii_lower(key.substr(0, 64));
  const std::vector<KnownKey> known = known_keys();

  // A slip in a key of this table is likeliest, and then a right key in the wrong table.
  const KnownKey nearest = std::ranges::min(known, {}, [&](const KnownKey& candidate) {
    const std::size_t distance = edit_distance(typed, candidate.name);
    return candidate.table == table ? 2 * distance : 6 * distance + 3;
  });
  if (nearest.table.empty() && !table.empty()) {
    return fmt::format("The nearest is {}, which goes above the first section", nearest.name);
  }

  std::vector<std::string_view> here;
  for (const KnownKey& candidate : known) {
    if (candidate.table == table) {
      here.push_back(candidate.name);
    }
  }
  return fmt::format("The nearest is {}{}{}. Allowed here: {}", nearest.table,
                     nearest.table.empty() ? "" : ".", nearest.name, fmt::join(here, ", "));
}

std::string advice_on_mode_keys() {
  Settings settings;
  const SettingsSchema schema = schema_of(settings);
  const auto is_of_a_mode = [](const SettingKey& key) { return key.scope == Scope::mode; };

  std::vector<std::string> allowed;
  for (const SettingSection& section : schema.sections) {
    if (std::ranges::all_of(section.keys, is_of_a_mode)) {
      allowed.push_back(fmt::format("[{}]", section.name));
      continue;
    }
    for (const SettingKey& key : section.keys) {
      if (is_of_a_mode(key)) {
        allowed.push_back(fmt::format("{}.{}", section.name, key.name));
      }
    }
  }
  for (const SettingList& list : schema.lists) {
    allowed.push_back(fmt::format("[[{}]]", list.name));
  }
  return fmt::format("A mode may set {} and [{}]", fmt::join(allowed, ", "), kGameTable);
}

std::string advice_on_entry(const SettingList& list) {
  std::vector<std::string> names = entry_names(list);
  for (std::string& name : names) {
    name = quote_text(name);
  }
  const std::string by_name =
      names.empty() ? "" : fmt::format(", or by its name ({})", fmt::join(names, ", "));
  return fmt::format(
      "{0} is a list of {1}. Pick one entry by its number from 0, as in {0}.0.KEY{2}, or set the "
      "whole list, as in {0}=[{{KEY=VALUE}}]",
      list.name, list.size(), by_name);
}

std::string advice_on_syntax(std::string_view line, std::string_view parser_said) {
  const std::string code = ascii_lower(line.substr(0, line.find('#')));
  if (holds_any(ascii_lower(parser_said), {"utf-8"})) {
    return "the file is not UTF-8. Save it as UTF-8";
  }
  if (holds_any(trim_blanks(line), {"\r"})) {
    return "lines end in a lone carriage return. Save the file with LF or CRLF line ends";
  }
  if (holds_any(code, {"\u201C", "\u201D", "\u2018", "\u2019"})) {
    return "the line has typographic quotes. Use straight ones (\")";
  }
  if (holds_any(code, {"\u00A0", "\u3000", "\u200B", "\uFEFF"})) {
    return "the line has a no-break, full-width or invisible space. Use an ordinary one";
  }
  if (holds_any(ascii_lower(line), {"secret", "token"})) {
    return "this line is not valid TOML 1.0. A secret goes in quotes, and only once";
  }
  if (holds_any(parser_said, {"inline table"})) {
    return fmt::format(
        "{}. Settings are TOML 1.0, where a {{table}} stays on one line and has no comma after its "
        "last key",
        parser_said);
  }
  if (has_decimal_comma(code)) {
    return "a number has a comma. Write a decimal point, and no separator between thousands";
  }
  if (holds_any(code, {"\\"})) {
    return fmt::format(
        "{}. Put text that holds backslashes in single quotes. Settings are TOML 1.0, "
        "which has no \\e or \\x",
        parser_said);
  }
  if (holds_any(parser_said, {"parsing value", "parsing boolean", "parsing floating"})) {
    return fmt::format("{}. Text goes in quotes, and numbers take no units", parser_said);
  }
  return fmt::format("{}. Settings are TOML 1.0", parser_said);
}

}  // namespace homing
