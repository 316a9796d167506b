#include "bots/results/results.hpp"

#include <fmt/core.h>

#include <cmath>

namespace homing::bots {

void Latencies::merge(const Latencies& other) {
  fire_ack.merge(other.fire_ack);
  round_trip.merge(other.round_trip);
  snapshot_gap.merge(other.snapshot_gap);
  generator_lag.merge(other.generator_lag);
}

void Problems::add(const std::string& text) {
  constexpr std::size_t kMaxKinds = 16;
  const bool has_room = counts_.size() < kMaxKinds || counts_.contains(text);
  ++counts_[has_room ? text : "other reasons"];
}

bool is_valid(const Results& results) {
  const Histogram& lag = results.latencies.generator_lag;
  return lag.percentile_ms(0.99) <= kMaxValidLagP99Ms && lag.max_ms() <= kMaxValidLagMs;
}

std::vector<Figure> figures_of(const Results& results) {
  std::vector<Figure> figures{{"valid", Figure::Kind::flag, is_valid(results) ? 1.0 : 0.0}};
  const auto add_count = [&](const char* key, std::int64_t value) {
    figures.push_back({key, Figure::Kind::count, static_cast<double>(value)});
  };
  const auto add_percentiles = [&](const std::string& key, const Histogram& histogram) {
    const bool measured = histogram.count() > 0;
    figures.push_back({key + ".p50", Figure::Kind::amount, histogram.percentile_ms(0.5), measured});
    figures.push_back(
        {key + ".p99", Figure::Kind::amount, histogram.percentile_ms(0.99), measured});
    figures.push_back({key + ".max", Figure::Kind::amount, histogram.max_ms(), measured});
  };

  add_count("bots.requested", results.bots.requested);
  add_count("bots.connected", results.bots.connected);
  add_count("bots.dropped", results.bots.dropped);
  add_count("bots.on_udp", results.bots.on_udp);
  add_count("bots.on_tcp", results.bots.on_tcp);
  add_count("sessions.joined", results.sessions.joined);
  add_count("sessions.failed", results.sessions.failed);
  add_count("sessions.resumed", results.sessions.resumed);

  const ShotCounts& shots = results.shots;
  add_count("shots.sent", shots.sent);
  add_count("shots.accepted", shots.accepted);
  add_count("shots.refused", shots.refused);
  add_count("shots.unanswered", shots.sent - shots.accepted - shots.refused);
  add_count("shots.ended", shots.ended);
  add_count("shots.duplicated", shots.duplicated);
  add_count("outcomes.hit", shots.hit);
  add_count("outcomes.missed", shots.ended - shots.hit);
  add_count("outcomes.open", shots.accepted - shots.ended);

  add_percentiles("fire_ack_ms", results.latencies.fire_ack);
  add_percentiles("rtt_ms", results.latencies.round_trip);
  add_percentiles("snapshot_gap_ms", results.latencies.snapshot_gap);
  add_percentiles("generator_lag_ms", results.latencies.generator_lag);
  figures.push_back({"bytes_in_per_bot_per_s", Figure::Kind::count,
                     std::round(results.bytes_in_per_bot_per_s), results.bots.connected > 0});
  return figures;
}

std::string to_text(const Figure& figure) {
  if (!figure.measured) {
    return "-";
  }
  if (figure.kind == Figure::Kind::flag) {
    return figure.value != 0 ? "true" : "false";
  }
  return fmt::format("{:.{}f}", figure.value, figure.kind == Figure::Kind::amount ? 1 : 0);
}

}  // namespace homing::bots
