#pragma once

namespace homing {

/// Keeps the shared library that holds this code in memory until the process ends, even if the host
/// unloads it. Code that starts a thread and does not wait for it must call this first.
void stay_loaded();

}  // namespace homing
