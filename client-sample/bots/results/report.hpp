#pragma once

// The three forms of a run's report.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bots/results/results.hpp"
#include "bots/results/threshold.hpp"

namespace homing::bots {

std::string to_summary(const Results& results, std::span<const ThresholdResult> verdicts);
std::string to_json(const Results& results, std::span<const ThresholdResult> verdicts);

/// One page that needs no other file and no scripts.
std::string to_html(const Results& results, std::span<const ThresholdResult> verdicts);

/// What a reader must know before trusting the figures, a sentence each.
std::vector<std::string> warnings_of(const Results& results);

/// 1 if a bot could not join or was dropped, else 99 if a threshold failed, else 0.
int exit_code_of(const Results& results, std::span<const ThresholdResult> verdicts);

/// Replaces control characters, so that others' words cannot forge a line or drive a terminal.
std::string printable(std::string_view text);

/// The figures whose keys share the part before the dot, such as "shots".
struct FigureRow {
  std::string name;
  std::vector<std::pair<std::string, std::string>> cells;  ///< A label, or none, and a value.
};

std::vector<FigureRow> rows_of(const Results& results);

}  // namespace homing::bots
