#pragma once

#include "homing/server.hpp"
#include "settings/settings.hpp"

namespace homing {

/// Runs the server until a signal has drained it. It logs its own failures, and gives the exit
/// code.
int serve(const Settings& settings, RulesFactory make_rules);

}  // namespace homing
