#pragma once

#include <string_view>

#include "homing/client_types.hpp"

namespace homing {

/// Reads the value of `--net`, such as "latency=75,jitter=15,loss=5,duplicate=1,seed=7". Omitted
/// keys keep their defaults. Throws std::invalid_argument with a message that names the fault.
NetConditions parse_net_conditions(std::string_view text);

}  // namespace homing
