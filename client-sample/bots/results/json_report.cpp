#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "bots/results/report.hpp"

namespace homing::bots {
namespace {

using Json = nlohmann::ordered_json;

double to_thousandths(double value) {
  return std::round(value * 1000) / 1000;
}

Json json_of(const Figure& figure) {
  switch (figure.kind) {
    case Figure::Kind::flag:
      return figure.value != 0;
    case Figure::Kind::count:
      return std::llround(figure.value);
    case Figure::Kind::amount:
      break;
  }
  return figure.value;
}

Json json_of(const Spread& spread) {
  return spread.p50 ? Json{{"p50", *spread.p50}, {"p99", *spread.p99}} : Json();
}

Json json_of(const Moment& moment) {
  return {{"at_s", to_thousandths(moment.at_s)},
          {"bots", to_thousandths(moment.bots)},
          {"shots_per_s", to_thousandths(moment.shots_per_s)},
          {"refused_per_s", to_thousandths(moment.refused_per_s)},
          {"bytes_in_per_bot_per_s", std::llround(moment.bytes_in_per_bot_per_s)},
          {"fire_ack_ms", json_of(moment.fire_ack_ms)},
          {"rtt_ms", json_of(moment.rtt_ms)},
          {"snapshot_gap_ms", json_of(moment.snapshot_gap_ms)},
          {"generator_lag_ms", json_of(moment.generator_lag_ms)}};
}

}  // namespace

std::string to_json(const Results& results, std::span<const ThresholdResult> verdicts) {
  Json report;
  for (const Figure& figure : figures_of(results)) {
    std::string path = "/" + figure.key;
    std::ranges::replace(path, '.', '/');
    report[Json::json_pointer(path)] = json_of(figure);
  }

  report["refusals"] = Json::object();
  for (const auto& [refusal, times] : results.shots.refusals) {
    report["refusals"][std::string(name_of(refusal))] = times;
  }
  report["weapons"] = Json::object();
  for (const auto& [name, counts] : results.shots.weapons) {
    for (const auto& [label, count] : counts.named()) {
      report["weapons"][name][label] = count;
    }
  }
  report["thresholds"] = Json::array();
  for (const ThresholdResult& verdict : verdicts) {
    report["thresholds"].push_back(
        {{"threshold", verdict.threshold.text},
         {"value", verdict.figure.measured ? json_of(verdict.figure) : Json()},
         {"passed", verdict.passed}});
  }
  report["warnings"] = warnings_of(results);
  report["run"] = {{"scenario", results.scenario},
                   {"server", results.server},
                   {"seed", results.seed},
                   {"seconds", to_thousandths(results.seconds)},
                   {"interrupted", results.interrupted}};
  report["timeline"] = Json::array();
  for (const Moment& moment : results.timeline.moments()) {
    report["timeline"].push_back(json_of(moment));
  }
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace homing::bots
