#include <fmt/core.h>

#include <functional>

#include "bots/results/chart.hpp"
#include "bots/results/report.hpp"

namespace homing::bots {
namespace {

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --ink: #1b2230; --dim: #5d6677;
        --rule: #e1e4ea; --good: #16794a; --bad: #c22f35; --first: #2563d6; --second: #d46a0d; }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151c; --card: #1a202b; --ink: #e6e9ef; --dim: #98a1b3; --rule: #2c3442;
          --good: #4cc38a; --bad: #ff7479; --first: #6ba1ff; --second: #ffa654; }
}
body { max-width: 1120px; margin: 0 auto; padding: 24px; background: var(--page);
       color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 28px 0 10px; font-size: 17px; }
header p, small { color: var(--dim); }
table, figure, .warning { box-sizing: border-box; width: 100%; margin: 0; padding: 10px 14px;
                          background: var(--card); border: 1px solid var(--rule); border-radius: 8px; }
th, td { padding: 3px 0; text-align: left; font-variant-numeric: tabular-nums; }
th { width: 30%; font-weight: 600; }
td span { display: inline-block; min-width: 115px; margin-right: 10px; }
.warning { margin: 8px 0; border-left: 4px solid var(--bad); }
.pass { color: var(--good); }
.fail { color: var(--bad); }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)); gap: 14px; }
figcaption { font-weight: 600; }
figcaption span { margin-left: 14px; font-weight: 400; }
.series0 { color: var(--first); }
.series1 { color: var(--second); }
.line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round; }
.grid { stroke: var(--rule); }
text { fill: var(--dim); font-size: 11px; }
rect { fill: transparent; }
rect:hover { fill: #8883; }
</style>
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : printable(text)) {
    if (std::string_view("<>&\"'").find(c) == std::string_view::npos) {
      html += c;
    } else {
      html += fmt::format("&#{};", int{c});
    }
  }
  return html;
}

std::string page_header(const Results& results, std::span<const ThresholdResult> verdicts) {
  const bool failed = exit_code_of(results, verdicts) != 0;
  const bool valid = is_valid(results);
  std::string html = fmt::format(
      "<title>{0}: homing load test</title>\n"
      "<header><h1>{0}: <span class=\"{1}\">{2}</span></h1>\n"
      "<p>{3} bots against {4}, {5:.1f} s of play, seed {6}</p></header>\n",
      escaped(results.scenario), failed || !valid ? "fail" : "pass",
      failed ? "failed" : (valid ? "passed" : "invalid"), results.bots.requested,
      escaped(results.server), results.seconds, results.seed);
  for (const std::string& warning : warnings_of(results)) {
    html += "<p class=\"warning\">" + escaped(warning) + "</p>\n";
  }
  return html;
}

std::string threshold_table(std::span<const ThresholdResult> verdicts) {
  std::string rows;
  for (const ThresholdResult& verdict : verdicts) {
    rows += fmt::format("<tr><th>{0}<td><span class=\"{1}\">{1}</span><span>{2}</span>\n",
                        escaped(verdict.threshold.text), verdict.passed ? "pass" : "fail",
                        verdict.figure.measured ? to_text(verdict.figure) : "not measured");
  }
  return rows.empty() ? "" : "<h2>Thresholds</h2>\n<table>\n" + rows + "</table>\n";
}

std::string figure_table(const Results& results) {
  std::string html = "<h2>The whole run</h2>\n<table>\n";
  for (const FigureRow& row : rows_of(results)) {
    html += "<tr><th>" + escaped(row.name) + "<td>";
    for (const auto& [label, value] : row.cells) {
      html += fmt::format("<span><small>{}</small> {}</span>", label, value);
    }
    html += "\n";
  }
  return html + "</table>\n";
}

std::string charts_of(const std::vector<Moment>& moments) {
  std::vector<double> seconds;
  seconds.reserve(moments.size());
  for (const Moment& moment : moments) {
    seconds.push_back(moment.at_s);
  }
  const auto series = [&](const char* label, const auto& value_of) {
    Series line{.label = label};
    for (const Moment& moment : moments) {
      line.values.emplace_back(std::invoke(value_of, moment));
    }
    return line;
  };
  const auto spread_chart = [&](const char* title, Spread Moment::* spread) {
    return draw_chart(title, seconds,
                      {series("p50", [&](const Moment& moment) { return (moment.*spread).p50; }),
                       series("p99", [&](const Moment& moment) { return (moment.*spread).p99; })});
  };

  return "<h2>Over time</h2>\n<div class=\"charts\">\n" +
         draw_chart("Bots", seconds, {series("playing", &Moment::bots)}) +
         draw_chart(
             "Shots a second", seconds,
             {series("sent", &Moment::shots_per_s), series("refused", &Moment::refused_per_s)}) +
         spread_chart("From a shot to its answer, ms", &Moment::fire_ack_ms) +
         spread_chart("Round trip, ms", &Moment::rtt_ms) +
         spread_chart("Between snapshots, ms", &Moment::snapshot_gap_ms) +
         draw_chart("Bytes a second for each bot", seconds,
                    {series("received", &Moment::bytes_in_per_bot_per_s)}) +
         spread_chart("Lag of the bots themselves, ms", &Moment::generator_lag_ms) + "</div>\n";
}

}  // namespace

std::string to_html(const Results& results, std::span<const ThresholdResult> verdicts) {
  return std::string(kPageHead) + page_header(results, verdicts) + threshold_table(verdicts) +
         figure_table(results) + charts_of(results.timeline.moments()) + "</html>\n";
}

}  // namespace homing::bots
