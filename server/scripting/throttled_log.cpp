#include "scripting/throttled_log.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace homing::script {
namespace {

constexpr std::size_t kMaxLineBytes = 1024;
constexpr double kSecondsPerPrint = 0.05;
constexpr int kPrintBurst = 200;
constexpr double kSecondsPerError = 5;

/// Any further places share one turn.
constexpr std::size_t kMaxErrorPlaces = 32;

}  // namespace

bool ThrottledLog::Allowance::take(double now, double seconds_per_line, int burst) {
  constexpr double kRoundingError = 1e-6;
  if (full_at - now > (burst - 1) * seconds_per_line + kRoundingError) {
    ++left_out;
    return false;
  }
  full_at = std::max(full_at, now) + seconds_per_line;
  return true;
}

void ThrottledLog::print(std::string_view text, double now) {
  if (prints_.take(now, kSecondsPerPrint, kPrintBurst)) {
    write(ScriptLogKind::print, text, std::exchange(prints_.left_out, 0));
  }
}

void ThrottledLog::error(std::string_view text, double now) {
  const std::string place(text.substr(0, std::min(text.find(": "), kMaxLineBytes)));
  const bool has_own_turn = errors_.size() < kMaxErrorPlaces || errors_.contains(place);
  Allowance& allowance = errors_[has_own_turn ? place : ""];
  if (allowance.take(now, kSecondsPerError, 1)) {
    write(ScriptLogKind::error, text, std::exchange(allowance.left_out, 0));
  }
}

void ThrottledLog::write(ScriptLogKind kind, std::string_view text, std::int64_t left_out) {
  std::string line(text.substr(0, kMaxLineBytes));
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  line += text.size() > kMaxLineBytes ? "..." : "";
  line += left_out > 0 ? fmt::format(" ({} more before it were left out)", left_out) : "";
  log_(kind, line);
}

}  // namespace homing::script
