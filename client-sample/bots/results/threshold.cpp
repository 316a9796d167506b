#include "bots/results/threshold.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace homing::bots {
namespace {

struct Operator {
  std::string_view sign;
  Comparison comparison;
};

// Longer signs come first, so that "<=" is not read as "<".
constexpr std::array kOperators{
    Operator{"<=", Comparison::at_most}, Operator{">=", Comparison::at_least},
    Operator{"==", Comparison::equal},   Operator{"!=", Comparison::unequal},
    Operator{"<", Comparison::less},     Operator{">", Comparison::greater},
};

[[noreturn]] void refuse_threshold(std::string_view text, std::string_view fault) {
  throw std::invalid_argument(fmt::format("bad threshold \"{}\": {}", text, fault));
}

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// The count that a key such as "weapons.lance.hit" names. Only the server knows the weapons, so
/// one that no bot fired is not refused, but is not measured.
std::optional<Figure> weapon_figure(std::string_view key, const Results& results) {
  constexpr std::string_view kFamily = "weapons.";
  const std::size_t dot = key.rfind('.');
  if (!key.starts_with(kFamily) || dot <= kFamily.size()) {
    return std::nullopt;
  }
  const auto& weapons = results.shots.weapons;
  const auto weapon = weapons.find(std::string(key.substr(kFamily.size(), dot - kFamily.size())));
  const bool was_fired = weapon != weapons.end();
  for (const auto& [label, count] : (was_fired ? weapon->second : WeaponCounts{}).named()) {
    if (key.substr(dot + 1) == label) {
      return Figure{std::string(key), Figure::Kind::count, static_cast<double>(count), was_fired};
    }
  }
  return std::nullopt;
}

void check_key(std::string_view key, std::string_view text) {
  static const std::vector<Figure> kFigures = figures_of(Results{});
  if (std::ranges::find(kFigures, key, &Figure::key) != kFigures.end() || weapon_figure(key, {})) {
    return;
  }

  std::vector<Figure> known = kFigures;
  for (const auto& [label, count] : WeaponCounts{}.named()) {
    known.push_back({std::string("weapons.NAME.") + label});
  }
  const std::string family = std::string(key.substr(0, key.find('.'))) + ".";
  std::string all;
  std::string relatives;
  for (const Figure& figure : known) {
    all += ", " + figure.key;
    relatives += figure.key.starts_with(family) ? ", " + figure.key : "";
  }
  refuse_threshold(text, fmt::format("the report has no \"{}\"; it has {}", key,
                                     (relatives.empty() ? all : relatives).substr(2)));
}

double parse_limit(std::string_view word, std::string_view text) {
  if (word == "true" || word == "false") {
    return word == "true" ? 1 : 0;
  }
  double limit = 0;
  const char* const end = word.data() + word.size();
  const auto result = std::from_chars(word.data(), end, limit);
  if (result.ec != std::errc{} || result.ptr != end || !std::isfinite(limit)) {
    refuse_threshold(text, fmt::format("\"{}\" is not a number", word));
  }
  return limit;
}

bool holds(const Threshold& threshold, double value) {
  switch (threshold.comparison) {
    case Comparison::less:
      return value < threshold.limit;
    case Comparison::at_most:
      return value <= threshold.limit;
    case Comparison::greater:
      return value > threshold.limit;
    case Comparison::at_least:
      return value >= threshold.limit;
    case Comparison::equal:
      return value == threshold.limit;
    case Comparison::unequal:
      break;
  }
  return value != threshold.limit;
}

}  // namespace

Threshold parse_threshold(std::string_view text) {
  const std::size_t at = std::min(text.find_first_of("<>=!"), text.size());
  const std::string_view rest = text.substr(at);
  const auto found = std::ranges::find_if(
      kOperators, [&](const Operator& candidate) { return rest.starts_with(candidate.sign); });
  if (found == kOperators.end()) {
    refuse_threshold(text,
                     "write a key, one of < <= > >= == != and a number, in quotes for the shell, "
                     "as in 'fire_ack_ms.p99<100'");
  }

  const std::string_view key = without_spaces(text.substr(0, at));
  check_key(key, text);
  return {.text = std::string(without_spaces(text)),
          .key = std::string(key),
          .comparison = found->comparison,
          .limit = parse_limit(without_spaces(rest.substr(found->sign.size())), text)};
}

std::vector<ThresholdResult> judge(std::span<const Threshold> thresholds, const Results& results) {
  const std::vector<Figure> figures = figures_of(results);
  std::vector<ThresholdResult> verdicts;
  for (const Threshold& threshold : thresholds) {
    const std::optional<Figure> of_weapon = weapon_figure(threshold.key, results);
    const Figure& figure =
        of_weapon ? *of_weapon : *std::ranges::find(figures, threshold.key, &Figure::key);
    verdicts.push_back({threshold, figure, figure.measured && holds(threshold, figure.value)});
  }
  return verdicts;
}

}  // namespace homing::bots
