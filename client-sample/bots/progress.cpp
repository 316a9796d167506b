#include "bots/progress.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "bots/process.hpp"
#include "bots/results/report.hpp"

namespace homing::bots {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";
constexpr int kSecondsPerLogLine = 5;

std::string p99_of(const Spread& spread) {
  return spread.p99 ? fmt::format("{:.0f}", *spread.p99) : "-";
}

}  // namespace

Progress::Progress() : on_terminal_(logs_to_terminal()) {}

Progress::~Progress() {
  std::fputs(on_terminal_ ? kClearLine : "", stderr);
}

void Progress::show(std::string_view activity, const Moment& moment, const Results& results) {
  std::string text = on_terminal_ ? kClearLine : "";
  for (const auto& [problem, times] : results.problems.counts()) {
    if (problems_shown_.insert(problem).second) {
      text += fmt::format("{:4.0f} s  a bot {}\n", moment.at_s, printable(problem));
    }
  }
  if (on_terminal_ || calls_++ % kSecondsPerLogLine == 0) {
    text += fmt::format(
        "{:4.0f} s  {:7}  {:.0f} bots  {:.0f} shots/s  p99 ms: ack {}, rtt {}, lag {}{}",
        moment.at_s, activity, moment.bots, moment.shots_per_s, p99_of(moment.fire_ack_ms),
        p99_of(moment.rtt_ms), p99_of(moment.generator_lag_ms), on_terminal_ ? "" : "\n");
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace homing::bots
