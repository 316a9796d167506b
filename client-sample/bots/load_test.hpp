#pragma once

#include <atomic>

#include "bots/plan.hpp"
#include "bots/results/results.hpp"

namespace homing::bots {

/// Plays the plan's stages, waits for the open shots to end, and shows progress on standard error.
/// `interrupts` counts Ctrl-C: after one it waits only for answers, and after two for nothing.
/// Throws ScriptError, and std::invalid_argument for client options that cannot work.
Results run_load_test(const Plan& plan, Interpreter& interpreter,
                      const std::atomic<int>& interrupts);

}  // namespace homing::bots
