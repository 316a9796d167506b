#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "bots/results/results.hpp"

namespace homing::bots {

enum class Comparison : std::uint8_t { less, at_most, greater, at_least, equal, unequal };

/// A condition on one figure of the report, such as "fire_ack_ms.p99<100".
struct Threshold {
  std::string text;
  std::string key;
  Comparison comparison = Comparison::less;
  double limit = 0;
};

/// Throws std::invalid_argument with a message that names the fault.
Threshold parse_threshold(std::string_view text);

struct ThresholdResult {
  Threshold threshold;
  Figure figure;
  bool passed = false;
};

/// A figure that was never measured fails: a run without shots proves nothing about their latency.
std::vector<ThresholdResult> judge(std::span<const Threshold> thresholds, const Results& results);

}  // namespace homing::bots
