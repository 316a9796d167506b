#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "settings/settings.hpp"

namespace homing {

/// While it lives, spdlog's default logger writes to standard error from a thread of its own. When
/// that falls behind, the oldest lines are dropped, so logging never waits. Make one at a time.
class LogWriter {
 public:
  explicit LogWriter(const LogSettings& settings);

  /// Writes what is queued, giving up after a second if standard error takes nothing.
  ~LogWriter();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Lines that the living LogWriter has dropped.
std::uint64_t dropped_log_lines();

/// A user's text for a log line: in double quotes, cut to 128 bytes, with quotes, control
/// characters and bytes that are not UTF-8 escaped.
std::string quote_for_log(std::string_view text);

}  // namespace homing
