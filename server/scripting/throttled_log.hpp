#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "scripting/script.hpp"

namespace homing::script {

/// Keeps a script, or a player whose messages make it print or fail, from flooding the log. `now`
/// is the room's time in seconds.
class ThrottledLog {
 public:
  explicit ThrottledLog(ScriptLog log) : log_(std::move(log)) {}

  void print(std::string_view text, double now);

  /// Each place in the script has its own turn, so an error in every tick hides no other.
  void error(std::string_view text, double now);
  void stopped(std::string_view text) { write(ScriptLogKind::stopped, text, 0); }

 private:
  /// A token bucket of lines.
  struct Allowance {
    double full_at = 0;
    std::int64_t left_out = 0;

    bool take(double now, double seconds_per_line, int burst);
  };

  void write(ScriptLogKind kind, std::string_view text, std::int64_t left_out);

  ScriptLog log_;
  Allowance prints_;
  std::map<std::string, Allowance> errors_;  ///< By file and line.
};

}  // namespace homing::script
