#include "settings/game_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "settings/text.hpp"

namespace homing {
namespace {

// NOLINTBEGIN(misc-no-recursion): values nest, at most kMaxGameDepth deep.

struct GameSize {
  void add(const Value& value) {
    values += 1;
    text_bytes += value.text_or("").size();
    if (const auto* list = std::get_if<ValueList>(&value)) {
      std::ranges::for_each(*list, [this](const Value& element) { add(element); });
    } else if (const auto* table = std::get_if<ValueTable>(&value)) {
      for (const auto& [key, member] : *table) {
        text_bytes += key.size();
        add(member);
      }
    }
  }

  std::size_t values = 0;
  std::size_t text_bytes = 0;
};

/// Unlike quote_text, its escapes are TOML's, so that any UTF-8 reads back the same.
std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const Character character = take_character(text);
    if (character.bytes == "\n") {
      quoted += "\\n";
    } else if (!character.is_printable()) {
      quoted += fmt::format("\\u{:04X}", character.code);
    } else {
      quoted += character.bytes == "\"" || character.bytes == "\\" ? "\\" : "";
      quoted += character.bytes;
    }
  }
  return quoted + '"';
}

std::string inline_toml(const Value& value);

std::vector<std::string> key_value_pairs(const ValueTable& table) {
  std::vector<std::string> pairs;
  for (const auto& [key, member] : table) {
    pairs.push_back(fmt::format("{} = {}", toml_key(key), inline_toml(member)));
  }
  return pairs;
}

std::string inline_toml(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    return fmt::format("{}", *flag);
  }
  if (const auto* whole = std::get_if<std::int64_t>(&value)) {
    return fmt::format("{}", *whole);
  }
  if (const auto* real = std::get_if<double>(&value)) {
    // Rules can tell 2.0 from 2, so it must not read back as a whole number.
    const std::string digits = fmt::format("{}", *real);
    return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
  }
  if (const auto* list = std::get_if<ValueList>(&value)) {
    std::vector<std::string> elements(list->size());
    std::ranges::transform(*list, elements.begin(), inline_toml);
    return fmt::format("[{}]", fmt::join(elements, ", "));
  }
  if (const auto* table = std::get_if<ValueTable>(&value)) {
    return fmt::format("{{{}}}", fmt::join(key_value_pairs(*table), ", "));
  }
  return toml_string(value.text_or(""));
}

}  // namespace

const toml::node* nested_deeper_than(const toml::node& node, int depth) {
  if (depth <= 0) {
    return node.is_value() ? nullptr : &node;
  }
  const toml::node* found = nullptr;
  const auto search = [&](const toml::node& child) {
    found = found != nullptr ? found : nested_deeper_than(child, depth - 1);
  };
  if (const toml::array* array = node.as_array()) {
    std::for_each(array->begin(), array->end(), search);
  } else if (const toml::table* table = node.as_table()) {
    for (const auto& [key, member] : *table) {
      search(member);
    }
  }
  return found;
}

void lay_over(Value& value, const toml::node& node) {
  node.visit([&value]<typename Node>(const Node& given) {
    if constexpr (toml::is_table<Node>) {
      if (!std::holds_alternative<ValueTable>(value)) {
        value = ValueTable{};
      }
      for (const auto& [key, member] : given) {
        lay_over(std::get<ValueTable>(value)[std::string(key.str())], member);
      }
    } else if constexpr (toml::is_array<Node>) {
      ValueList& list = value.emplace<ValueList>();
      for (const toml::node& element : given) {
        lay_over(list.emplace_back(), element);
      }
    } else if constexpr (toml::is_date<Node> || toml::is_time<Node> || toml::is_date_time<Node>) {
      value = (std::ostringstream() << given).str();
    } else {
      value = given.get();
    }
  });
}

// NOLINTEND(misc-no-recursion)

bool is_within_game_limits(const Value& table) {
  GameSize size;
  size.add(table);
  return size.values <= kMaxGameValues && size.text_bytes <= kMaxGameTextBytes;
}

std::string game_lines(const Value& table) {
  std::string lines;
  for (const std::string& pair : key_value_pairs(std::get<ValueTable>(table))) {
    lines += pair + '\n';
  }
  return lines;
}

std::string toml_key(std::string_view key) {
  const auto may_be_bare = [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) || c == '_' || c == '-';
  };
  return !key.empty() && std::ranges::all_of(key, may_be_bare) ? std::string(key)
                                                               : toml_string(key);
}

}  // namespace homing
