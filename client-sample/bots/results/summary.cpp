#include <fmt/core.h>

#include <algorithm>

#include "bots/results/report.hpp"

namespace homing::bots {

std::string to_summary(const Results& results, std::span<const ThresholdResult> verdicts) {
  std::string text =
      fmt::format("\n{} against {}: {:.1f} s of play, seed {}\n\n", printable(results.scenario),
                  printable(results.server), results.seconds, results.seed);
  for (const FigureRow& row : rows_of(results)) {
    std::string line = fmt::format("  {:.<25}", printable(row.name) + " ");
    for (const auto& [label, value] : row.cells) {
      line += fmt::format(" {:<13} ", label.empty() ? value : fmt::format("{}={}", label, value));
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }

  text += verdicts.empty() ? "" : "\n";
  for (const ThresholdResult& verdict : verdicts) {
    text +=
        fmt::format("  {}  {}  ({})\n", verdict.passed ? "pass" : "FAIL", verdict.threshold.text,
                    verdict.figure.measured ? to_text(verdict.figure) : "not measured");
  }
  return text;
}

std::vector<std::string> warnings_of(const Results& results) {
  std::vector<std::string> warnings;
  for (const auto& [problem, times] : results.problems.counts()) {
    warnings.push_back(fmt::format("{} {} {}", times, times == 1 ? "bot" : "bots", problem));
  }
  if (!is_valid(results)) {
    const Histogram& lag = results.latencies.generator_lag;
    warnings.push_back(fmt::format(
        "The run is invalid: the bots themselves fell behind, by {:.0f} ms at p99 and {:.0f} ms at "
        "worst (at most {:.0f} and {:.0f}). Run fewer bots, or give them a core of their own.",
        lag.percentile_ms(0.99), lag.max_ms(), kMaxValidLagP99Ms, kMaxValidLagMs));
  }
  if (results.interrupted) {
    warnings.emplace_back("The run was interrupted, so missiles in flight count as open.");
  }
  return warnings;
}

int exit_code_of(const Results& results, std::span<const ThresholdResult> verdicts) {
  if (!results.problems.counts().empty()) {
    return 1;
  }
  return std::ranges::all_of(verdicts, &ThresholdResult::passed) ? 0 : 99;
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return safe;
}

std::vector<FigureRow> rows_of(const Results& results) {
  std::vector<FigureRow> rows;
  for (const Figure& figure : figures_of(results)) {
    const std::size_t dot = figure.key.find('.');
    const std::string name = figure.key.substr(0, dot);
    if (rows.empty() || rows.back().name != name) {
      rows.push_back({.name = name});
    }
    rows.back().cells.emplace_back(dot == std::string::npos ? "" : figure.key.substr(dot + 1),
                                   to_text(figure));
  }

  if (!results.shots.refusals.empty()) {
    FigureRow& row = *rows.insert(std::ranges::find(rows, "outcomes", &FigureRow::name),
                                  FigureRow{.name = "refusals"});
    for (const auto& [refusal, times] : results.shots.refusals) {
      row.cells.emplace_back(name_of(refusal), std::to_string(times));
    }
  }
  for (const auto& [name, counts] : results.shots.weapons) {
    FigureRow& row = rows.emplace_back(FigureRow{.name = "weapon " + name});
    for (const auto& [label, count] : counts.named()) {
      row.cells.emplace_back(label, std::to_string(count));
    }
  }
  return rows;
}

}  // namespace homing::bots
