#pragma once

#include <string>

#include "ops/monitor.hpp"

namespace homing {

/// In Prometheus's text format, summed over rooms. Labels come from enums and never from clients,
/// so the set of series is the same in every scrape.
std::string metrics_text(const Monitor& monitor);

}  // namespace homing
