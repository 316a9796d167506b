#include "options/net_conditions.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>

namespace homing {
namespace {

struct NetKey {
  std::string_view name;
  float NetConditions::* field;
  int most;
  std::string_view unit;
};

constexpr std::array kNetKeys{
    NetKey{"latency", &NetConditions::latency_ms, 10000, "milliseconds"},
    NetKey{"jitter", &NetConditions::jitter_ms, 10000, "milliseconds"},
    NetKey{"loss", &NetConditions::loss_percent, 100, "percent"},
    NetKey{"duplicate", &NetConditions::duplicate_percent, 100, "percent"},
};

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string in_quotes(std::string_view text) {
  return std::string("\"").append(text).append("\"");
}

template <typename Number>
std::optional<Number> read_number(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, number);
  return result.ec == std::errc{} && result.ptr == end ? std::optional(number) : std::nullopt;
}

void set_condition(NetConditions& conditions, std::string_view name, std::string_view value) {
  if (name == "seed") {
    const auto seed = read_number<std::uint64_t>(value);
    if (!seed) {
      throw std::invalid_argument("seed must be a whole number, not " + in_quotes(value));
    }
    conditions.seed = *seed;
    return;
  }

  const auto key = std::ranges::find(kNetKeys, name, &NetKey::name);
  if (key == kNetKeys.end()) {
    throw std::invalid_argument("unknown key " + in_quotes(name) +
                                "; the keys are latency, jitter, loss, duplicate and seed");
  }
  const auto number = read_number<float>(value);
  if (!number || !(*number >= 0 && *number <= static_cast<float>(key->most))) {
    throw std::invalid_argument(std::string(name) + " must be a number from 0 to " +
                                std::to_string(key->most) + " (" + std::string(key->unit) +
                                "), not " + in_quotes(value));
  }
  conditions.*key->field = *number;
}

}  // namespace

NetConditions parse_net_conditions(std::string_view text) {
  NetConditions conditions;
  std::set<std::string_view> seen;
  while (!trimmed(text).empty()) {
    const std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(item.size() + 1, text.size()));

    const std::size_t equals = item.find('=');
    if (equals == std::string_view::npos) {
      throw std::invalid_argument("expected KEY=NUMBER, as in latency=75, not " + in_quotes(item));
    }
    const std::string_view name = trimmed(item.substr(0, equals));
    set_condition(conditions, name, trimmed(item.substr(equals + 1)));
    if (!seen.insert(name).second) {
      throw std::invalid_argument(std::string(name) + " is given twice");
    }
  }
  return conditions;
}

}  // namespace homing
