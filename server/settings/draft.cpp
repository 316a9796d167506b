#include "settings/draft.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>

#include "settings/advice.hpp"
#include "settings/game_table.hpp"
#include "settings/load.hpp"
#include "settings/store.hpp"
#include "settings/text.hpp"

namespace homing {
namespace {

template <typename Named>
const Named* find_named(const std::vector<Named>& all, std::string_view name) {
  const auto found = std::ranges::find(all, name, &Named::name);
  return found == all.end() ? nullptr : &*found;
}

std::string_view nth_line(std::string_view text, std::size_t line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line) {
    text.remove_prefix(text.find('\n') + 1);
  }
  return text.substr(0, text.find('\n'));
}

constexpr int kMaxDotsInAKey = 1000;

/// toml++ limits how deeply values nest, but a key with too many parts overflows its stack.
std::optional<std::size_t> line_of_too_deep_a_key(std::string_view text) {
  std::size_t line = 1;
  int dots = 0;
  for (const char c : text) {
    line += c == '\n' ? 1 : 0;
    dots = c == '\n' || c == ',' ? 0 : dots + (c == '.' ? 1 : 0);
    if (dots > kMaxDotsInAKey) {
      return line;
    }
  }
  return std::nullopt;
}

/// A variable's or a flag's text is a TOML value if it reads as one that suits, and else a string.
toml::table value_from_text(std::string_view text, bool wants_string) {
  try {
    toml::table parsed =
        line_of_too_deep_a_key(text) ? toml::table() : toml::parse(fmt::format("value = {}", text));
    if (parsed.size() == 1 && (!wants_string || parsed["value"].is_string())) {
      return parsed;
    }
  } catch (const toml::parse_error&) {  // NOLINT(bugprone-empty-catch): then it is a string.
  }
  return toml::table{{"value", std::string(text)}};
}

/// A variable's name has one letter case, and an underscore for any punctuation.
std::string as_in_a_variable(std::string_view name) {
  std::string text = ascii_lower(name);
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; }, '_');
  return text;
}

/// The entry with that index, or else with that name, or else all whose names are like it.
std::vector<std::size_t> entries_called(std::string_view called, const SettingList& list) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(called.data(), called.data() + called.size(), number);
  if (error == std::errc{} && end == called.data() + called.size() && number < list.size()) {
    return {number};
  }

  const std::vector<std::string> names = entry_names(list);
  std::vector<std::size_t> alike;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == called) {
      return {index};
    }
    if (as_in_a_variable(names[index]) == as_in_a_variable(called)) {
      alike.push_back(index);
    }
  }
  return alike;
}

/// Lays one source over a draft.
class SourceReader {
 public:
  SourceReader(SettingsDraft& draft, std::string source, bool is_file, Scope scope)
      : draft_(draft),
        schema_(schema_of(draft.settings)),
        source_(std::move(source)),
        is_file_(is_file),
        scope_(scope) {}

  void read_top_level(std::string_view name, const toml::node& node) {
    if (const SettingList* list = find_named(schema_.lists, name)) {
      read_list(*list, node);
    } else if (const SettingSection* section = find_named(schema_.sections, name)) {
      read_table({name, std::string(name), section->keys}, node);
    } else if (name == kGameTable) {
      require_table(name, node);
      read_game(draft_.settings.game.config, node, kMaxGameDepth);
    } else if (name == kModesTable) {
      read_modes(node);
    } else {
      fail_on_key({}, name, node);
    }
  }

  /// `path` is "list", "section.key", "list.index.key" or "list.name.key".
  void assign(std::string_view path, std::string_view text) {
    const std::string_view name = path.substr(0, path.find('.'));
    const toml::table as_value = value_from_text(text, false);
    const toml::node& value = *as_value.get("value");
    if (name == path) {
      read_top_level(name, value);
      return;
    }

    std::string_view key = path.substr(name.size() + 1);
    if (name == kGameTable) {
      assign_in_game(key, value);
      return;
    }
    if (name == kModesTable) {
      read_mode(key, *value_from_text(text, true).get("value"));
      return;
    }
    const Table table = table_named(name, key, value);
    const SettingKey* known = find_named(table.keys, key);
    const bool wants_string = known != nullptr && std::holds_alternative<field::Text>(known->field);
    read_key(table, key, *value_from_text(text, wants_string).get("value"));
  }

 private:
  /// A section, or one entry of a list.
  struct Table {
    std::string_view name;
    std::string path;
    std::vector<SettingKey> keys;
  };

  static Table entry_of(const SettingList& list, std::size_t index) {
    return {list.name, fmt::format("{}[{}]", list.name, index), list.keys_of_entry(index)};
  }

  /// For a list, takes the entry's index or name off the front of `rest`.
  Table table_named(std::string_view name, std::string_view& rest, const toml::node& value) const {
    if (const SettingSection* section = find_named(schema_.sections, name)) {
      return {name, std::string(name), section->keys};
    }
    const SettingList* list = find_named(schema_.lists, name);
    if (list == nullptr) {
      fail_on_key({}, name, value);
    }

    // A name may hold dots, and a key never does.
    const std::size_t dot = rest.rfind('.');
    const std::vector<std::size_t> meant = dot != std::string_view::npos
                                               ? entries_called(rest.substr(0, dot), *list)
                                               : std::vector<std::size_t>();
    if (meant.size() != 1) {
      fail(value, advice_on_entry(*list));
    }
    rest.remove_prefix(dot + 1);
    return entry_of(*list, meant.front());
  }

  void read_list(const SettingList& list, const toml::node& node) {
    const toml::array* entries = node.as_array();
    if (entries == nullptr) {
      fail(node, fmt::format("{0} must be a list. Start each entry with [[{0}]]", list.name));
    }
    if (entries->size() < list.min_size || entries->size() > list.max_size) {
      fail(node, fmt::format("{} must have from {} to {} entries, not {}", list.name, list.min_size,
                             list.max_size, entries->size()));
    }

    const std::string prefix = fmt::format("{}[", list.name);
    std::erase_if(draft_.origins, [&](const auto& old) { return old.first.starts_with(prefix); });
    draft_.origins[std::string(list.name)] = origin_of(node);
    list.reset(entries->size());
    for (std::size_t index = 0; index < entries->size(); ++index) {
      read_table(entry_of(list, index), (*entries)[index]);
    }
  }

  void read_table(const Table& table, const toml::node& node) {
    require_table(table.path, node);
    draft_.origins[table.path] = origin_of(node);
    for (const auto& [key, value] : *node.as_table()) {
      read_key(table, key.str(), value);
    }
  }

  void read_key(const Table& table, std::string_view name, const toml::node& node) {
    const SettingKey* key = find_named(table.keys, name);
    if (key == nullptr) {
      fail_on_key(table, name, node);
    }

    const std::string path = fmt::format("{}.{}", table.path, name);
    if (key->scope == Scope::server) {
      refuse_in_a_mode(path, node);
    }
    store(path, key->field, node);
  }

  void store(const std::string& path, const field::Any& field, const toml::node& node) {
    if (!store_node(node, field) || !make_absolute(field)) {
      fail(node, fmt::format("{} must be {}{}", path, field::allowed(field),
                             what_was_given(node, field)));
    }
    read_inner_keys(path, field, node);
    draft_.origins[path] = origin_of(node);
    if (!node.value_or(std::string_view{}).empty()) {
      draft_.once_filled.insert(path);
    }
  }

  /// So that a local path means the same wherever it is printed. Links stay unresolved, since a
  /// mounted folder may swap them. False if the result is no path that could be printed.
  [[nodiscard]] bool make_absolute(const field::Any& field) const {
    namespace fs = std::filesystem;
    const auto* text = std::get_if<field::Text>(&field);
    if (text == nullptr || text->kind != field::TextKind::local_path || text->value->empty()) {
      return true;
    }
    *text->value = fs::absolute((is_file_ ? fs::path(source_).parent_path() : "") / *text->value);
    return field::is_text_of_kind(*text->value, text->kind);
  }

  void read_game(Value& value, const toml::node& node, int depth_left) {
    if (const toml::node* deep = depth_left < 0 ? &node : nested_deeper_than(node, depth_left)) {
      fail(*deep, fmt::format("game has tables or lists more than {} deep", kMaxGameDepth));
    }
    lay_over(value, node);
    if (!is_within_game_limits(draft_.settings.game.config)) {
      fail(node, fmt::format("game may hold at most {} values and {} MiB of text", kMaxGameValues,
                             kMaxGameTextBytes >> 20));
    }
  }

  /// `path` is keys with dots between them.
  void assign_in_game(std::string_view path, const toml::node& node) {
    if (!is_printable_text(path) || !is_utf8(node.value_or(std::string_view{}))) {
      fail(node, "the keys and text of game must be UTF-8");
    }
    Value* value = &draft_.settings.game.config;
    int depth_left = kMaxGameDepth;
    for (std::size_t start = 0; start <= path.size() && depth_left >= 0; --depth_left) {
      const std::string_view key = path.substr(start, path.find('.', start) - start);
      auto* table =
          value->is_nothing() ? &value->emplace<ValueTable>() : std::get_if<ValueTable>(value);
      if (table == nullptr || key.empty()) {
        fail(node, fmt::format("game has no table with a key {}. A list is set whole",
                               quote_text(path, kMaxQuotedBytes)));
      }
      value = &(*table)[std::string(key)];
      start += key.size() + 1;
    }
    read_game(*value, node, depth_left);
  }

  void read_modes(const toml::node& node) {
    refuse_in_a_mode(kModesTable, node);
    require_table(kModesTable, node);
    for (const auto& [name, file] : *node.as_table()) {
      read_mode(name.str(), file);
    }
  }

  void read_mode(std::string_view name, const toml::node& node) {
    if (!field::is_text_of_kind(name, field::TextKind::name)) {
      fail(node, fmt::format("a mode's name must be 1 to {} bytes of printable text, not {}",
                             field::kMaxNameBytes, quote_text(name, kMaxQuotedBytes)));
    }
    if (name == kDefaultMode) {
      fail(node, "modes.default is taken: the default mode is this file's own settings");
    }
    const std::string path = fmt::format("{}.{}", kModesTable, name);
    if (node.value_or(std::string_view{}).empty()) {
      fail(node, fmt::format("{} must be the path of the mode's TOML file, in quotes", path));
    }
    auto& files = draft_.settings.mode_files;
    store(path, field::Text{&files[std::string(name)], field::TextKind::local_path}, node);
    if (files.size() > kMaxModes) {
      fail(node, fmt::format("there may be at most {} modes", kMaxModes));
    }
  }

  void require_table(std::string_view path, const toml::node& node) const {
    if (!node.is_table()) {
      fail(node, fmt::format("{} must be a table of keys", path));
    }
  }

  void refuse_in_a_mode(std::string_view path, const toml::node& node) const {
    if (scope_ == Scope::mode) {
      fail(node, fmt::format("{} is for the whole server, and belongs in the main file. {}", path,
                             advice_on_mode_keys()));
    }
  }

  void read_inner_keys(const std::string& path, const field::Any& field, const toml::node& node) {
    if (const auto* stage = std::get_if<field::Stage>(&field)) {
      read_table({kNextStageTable, path, next_stage_keys(*stage->value)}, node);
    }
  }

  [[nodiscard]] std::string origin_of(const toml::node& node) const {
    return is_file_ ? fmt::format("{}:{}", source_, node.source().begin.line) : source_;
  }

  [[noreturn]] void fail_on_key(const Table& table, std::string_view name,
                                const toml::node& node) const {
    const std::string path = fmt::format("{}{}{}", table.path, table.path.empty() ? "" : ".", name);
    fail(node, fmt::format("unknown key {}. {}", quote_text(path, kMaxQuotedBytes),
                           advice_on_key(table.name, name)));
  }

  [[noreturn]] void fail(const toml::node& node, std::string_view problem) const {
    throw SettingsError(fmt::format("{}: {}", origin_of(node), problem));
  }

  SettingsDraft& draft_;
  SettingsSchema schema_;
  std::string source_;
  bool is_file_;
  Scope scope_;
};

}  // namespace

void SettingsDraft::apply_file(std::string_view text, const std::string& file_name, Scope scope) {
  if (text.find('\0') != std::string_view::npos) {
    throw SettingsError(file_name + ":1: the file is UTF-16, or not text. Save it as UTF-8");
  }
  if (const std::optional<std::size_t> line = line_of_too_deep_a_key(text)) {
    throw SettingsError(
        fmt::format("{}:{}: a key has more than {} dots", file_name, *line, kMaxDotsInAKey));
  }

  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    throw SettingsError(fmt::format("{}:{}: {}", file_name, line,
                                    advice_on_syntax(nth_line(text, line), error.description())));
  }

  SourceReader reader(*this, file_name, true, scope);
  for (const auto& [name, node] : document) {
    reader.read_top_level(name.str(), node);
  }
}

void SettingsDraft::apply_assignment(std::string_view path, std::string_view value,
                                     const std::string& origin) {
  SourceReader(*this, origin, false, Scope::server).assign(path, value);
}

void SettingsDraft::blame(std::initializer_list<std::string> paths,
                          std::string_view problem) const {
  for (const std::string& path : paths) {
    if (const auto origin = origins.find(path); origin != origins.end()) {
      throw SettingsError(fmt::format("{}: {}", origin->second, problem));
    }
  }
  throw SettingsError(std::string(problem));
}

}  // namespace homing
