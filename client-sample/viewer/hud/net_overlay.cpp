#include "viewer/hud/net_overlay.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "viewer/hud/panels.hpp"
#include "viewer/scene/palette.hpp"

namespace homing::viewer {
namespace {

constexpr std::size_t kReadings = 110;
constexpr std::size_t kReadingsPerSecond = 7;
constexpr Colour kBytesColour{0.3F, 0.5F, 0.95F};

/// The top of a graph's scale: `least`, doubled until `value` fits.
float graph_top(float value, float least) {
  return least * std::exp2(std::ceil(std::log2(std::max(value / least, 1.0F))));
}

}  // namespace

void NetOverlay::record(const ClientStats& stats, double seconds) {
  if (!readings_.empty() && seconds - readings_.back().seconds < 1.0 / kReadingsPerSecond) {
    return;
  }
  readings_.push_back({seconds, stats});
  if (readings_.size() > kReadings) {
    readings_.pop_front();
  }
}

double NetOverlay::per_second(std::uint64_t ClientStats::* counter) const {
  if (readings_.size() < 2) {
    return 0;
  }
  const Reading& from =
      readings_[readings_.size() - std::min(readings_.size(), kReadingsPerSecond + 1)];
  const Reading& to = readings_.back();
  return static_cast<double>(to.stats.*counter - from.stats.*counter) / (to.seconds - from.seconds);
}

void NetOverlay::draw(Pen& pen, const ClientStatus& status) const {
  if (readings_.empty()) {
    return;
  }
  struct Figure {
    const char* name;
    std::string value;
    Colour colour;
  };
  const ClientStats& stats = readings_.back().stats;
  const std::array<Figure, 7> figures{{
      {"transport",
       fmt::format("{}, {}", status.transport == Transport::udp ? "UDP" : "TCP",
                   status.encoding == Encoding::compact ? "compact" : "plain"),
       kPale},
      {"round trip", fmt::format("{:.0f} ± {:.0f} ms", stats.round_trip_ms, stats.jitter_ms),
       kGreen},
      {"delay", fmt::format("{:.0f} ms", stats.delay_ms), kAmber},
      {"loss", fmt::format("{:.1f} %", stats.loss_percent), kPale},
      {"received", fmt::format("{:.1f} kB/s", per_second(&ClientStats::bytes_received) / 1000),
       glm::mix(kBytesColour, kWhite, 0.3F)},
      {"sent", fmt::format("{:.1f} kB/s", per_second(&ClientStats::bytes_sent) / 1000), kPale},
      {"frames",
       fmt::format("{:.0f}/s, {:.0f} starved", per_second(&ClientStats::frames),
                   per_second(&ClientStats::starved_frames)),
       kPale},
  }};

  glm::vec2 at(kScreenMargin, 66);
  pen.panel(at, {244, 222});
  at += glm::vec2(12, 16);
  for (const Figure& figure : figures) {
    pen.text(at, figure.name, {kMuted, 11});
    pen.text(at + glm::vec2(220, 0), figure.value, {figure.colour, 11, Align::right, true});
    at.y += 16;
  }
  draw_graph(pen, at + glm::vec2(0, 14), {220, 68});
}

void NetOverlay::draw_graph(Pen& pen, glm::vec2 corner, glm::vec2 size) const {
  const auto kilobytes_per_second = [this](std::size_t i) {
    const Reading& from = readings_[i - 1];
    const Reading& to = readings_[i];
    return static_cast<float>(
        static_cast<double>(to.stats.bytes_received - from.stats.bytes_received) /
        (to.seconds - from.seconds) / 1000);
  };
  float top_ms = 50;
  float top_rate = 5;
  for (std::size_t i = 1; i < readings_.size(); ++i) {
    top_ms = graph_top(std::max(readings_[i].stats.last_round_trip_ms, readings_[i].stats.delay_ms),
                       top_ms);
    top_rate = graph_top(kilobytes_per_second(i), top_rate);
  }

  const float step = size.x / kReadings;
  const auto point = [&](std::size_t i, float share) {
    return corner + size -
           glm::vec2(step * static_cast<float>(readings_.size() - i),
                     size.y * std::min(share, 1.0F));
  };
  pen.box(corner, size, kWhite, 0.05F);
  for (std::size_t i = 1; i < readings_.size(); ++i) {
    const ClientStats& from = readings_[i - 1].stats;
    const ClientStats& to = readings_[i].stats;
    const float share = kilobytes_per_second(i) / top_rate;
    pen.box(point(i, share), {step, size.y * share}, kBytesColour, 0.4F);
    pen.line(point(i - 1, from.delay_ms / top_ms), point(i, to.delay_ms / top_ms), kAmber);
    pen.line(point(i - 1, from.last_round_trip_ms / top_ms),
             point(i, to.last_round_trip_ms / top_ms), kGreen);
  }
  pen.text(corner - glm::vec2(0, 8), fmt::format("{:.0f} ms", top_ms), {kMuted, 9});
  pen.text(corner + glm::vec2(size.x, -8), fmt::format("{:.0f} kB/s", top_rate),
           {kMuted, 9, Align::right});
}

}  // namespace homing::viewer
