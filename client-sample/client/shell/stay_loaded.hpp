#pragma once

namespace homing {

/// Keeps the shared library that holds this code in memory until the process ends, even if the host
/// unloads it. A name look-up may outlive its client, and OpenSSL leaves code to run at exit.
void stay_loaded();

}  // namespace homing
