#pragma once

#include "homing/server.hpp"
#include "program/command_line.hpp"

namespace homing {

/// Runs the server, of a game or a replay, until a signal has drained it, and gives the exit code.
/// It throws SettingsError for bad settings or scripts, and logs its later failures.
int serve(const Invocation& invocation, RulesFactory make_rules);

}  // namespace homing
